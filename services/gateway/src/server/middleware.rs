//! The layers around the routes, outermost first.

use std::convert::Infallible;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router};
use tower::util::BoxCloneSyncService;
use tower::{Service as _, ServiceBuilder};
use tower_http::cors::{Any, CorsLayer};
use tower_http::propagate_header::PropagateHeaderLayer;
use tower_http::set_header::{SetRequestHeaderLayer, SetResponseHeaderLayer};
use tower_http::trace::TraceLayer;

use crate::app::App;
use crate::limits::{Client, Connection};
use crate::response::Problem;

const ADDRESS_BYTES: usize = 2048;
const TIME_LIMIT: Duration = Duration::from_secs(60);
/// Each reply and its lines in the log carry the same id.
const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

pub type Service = BoxCloneSyncService<Request, Response, Infallible>;

pub fn wrap(routes: Router, app: Arc<App>) -> Service {
    // A new `RandomState` has random keys, so this is a random number.
    let new_id = |_: &Request| Some(HeaderValue::from(RandomState::new().hash_one(())));
    let span = |request: &Request| {
        let id = request.headers()[REQUEST_ID].to_str().ok();
        tracing::info_span!("request", id, path = request.uri().path())
    };
    let routes = routes.layer(
        ServiceBuilder::new()
            .layer(SetRequestHeaderLayer::overriding(REQUEST_ID, new_id))
            .layer(PropagateHeaderLayer::new(REQUEST_ID))
            // `Problem` logs the failures that matter, with their cause.
            .layer(TraceLayer::new_for_http().make_span_with(span).on_failure(()))
            .layer(from_fn(record_duration))
            .layer(from_fn_with_state(app.clone(), limit_rate))
            .layer(from_fn(limit_address_length))
            .layer(from_fn_with_state(app.clone(), hide_metrics))
            .layer(from_fn_with_state(app.clone(), limit_bytes_in_flight))
            .layer(from_fn(limit_time)),
    );
    // Any web page may read, and none may send a token.
    let cors = CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([Method::GET, Method::HEAD])
        .allow_headers([header::IF_NONE_MATCH, header::CACHE_CONTROL])
        .expose_headers([header::ETAG, header::LINK, header::RETRY_AFTER, REQUEST_ID])
        .max_age(Duration::from_secs(86_400))
        .vary([]);
    let nosniff = HeaderValue::from_static("nosniff");
    let service = ServiceBuilder::new()
        .layer(cors)
        .layer(SetResponseHeaderLayer::overriding(header::X_CONTENT_TYPE_OPTIONS, nosniff))
        .service_fn(move |request: Request| {
            let outcome =
                polled_outlook(&app, &request).ok_or_else(|| routes.clone().call(request));
            async move {
                match outcome {
                    Ok(outlook) => Ok(outlook),
                    Err(routing) => routing.await,
                }
            }
        });
    BoxCloneSyncService::new(service)
}

/// The one reply that agencies poll is ready in advance, and skips the router and its layers.
fn polled_outlook(app: &App, request: &Request) -> Option<Response> {
    if request.method() != Method::GET || request.uri().path_and_query()? != "/v1/outlook" {
        return None;
    }
    let published = app.published.load();
    let (outlook, client) = (published.outlook.as_ref()?, request.extensions().get()?);
    app.rate_limiter.allows(*client).then(|| {
        metrics::counter!("iod_http_cached_total").increment(1);
        outlook.respond(request.headers())
    })
}

async fn record_duration(request: Request, next: Next) -> Response {
    let start = Instant::now();
    let response = next.run(request).await;
    let status = response.status().as_str().to_owned();
    metrics::histogram!("iod_http_request_seconds", "status" => status).record(start.elapsed());
    response
}

async fn limit_rate(
    State(app): State<Arc<App>>,
    Extension(client): Extension<Client>,
    request: Request,
    next: Next,
) -> Response {
    match (app.rate_limiter.allows(client), request.uri().path()) {
        // A busy neighbour behind the same address must not make the service look dead.
        (true, _) | (false, "/healthz") => next.run(request).await,
        // From memory, so that no flood of probes can take the database's connections.
        (false, "/readyz") => {
            runtime::readiness(app.operations.load().sources.database_reachable).into_response()
        }
        (false, _) => {
            let limit = app.settings.rate_limit;
            let detail = format!("One address may make {limit} requests a second.");
            Problem::new(StatusCode::TOO_MANY_REQUESTS, detail).retry_after(1).into_response()
        }
    }
}

async fn limit_address_length(request: Request, next: Next) -> Result<Response, Problem> {
    if request.uri().path_and_query().is_some_and(|path| path.as_str().len() > ADDRESS_BYTES) {
        let detail = format!("Path and query may have {ADDRESS_BYTES} bytes.");
        return Err(Problem::new(StatusCode::URI_TOO_LONG, detail));
    }
    Ok(next.run(request).await)
}

async fn hide_metrics(
    State(app): State<Arc<App>>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    if request.uri().path() == "/metrics" && !(app.settings.local_metrics && is_local(&request)) {
        return Err(Problem::not_found(
            "Metrics are served at the address of --operations-listen.",
        ));
    }
    Ok(next.run(request).await)
}

/// Whether it comes from this machine, and not through a proxy there.
fn is_local(request: &Request) -> bool {
    let connection = request.extensions().get::<Arc<Connection>>();
    let proxy_headers = ["forwarded", "x-forwarded-for", "x-real-ip", "via"];
    connection.is_some_and(|connection| connection.peer.to_canonical().is_loopback())
        && !proxy_headers.iter().any(|name| request.headers().contains_key(*name))
}

async fn limit_bytes_in_flight(
    State(app): State<Arc<App>>,
    Extension(client): Extension<Client>,
    Extension(connection): Extension<Arc<Connection>>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    app.in_flight_limiter.admit(next.run(request).await, client, connection).await
}

async fn limit_time(request: Request, next: Next) -> Result<Response, Problem> {
    let late = |_| Problem::unavailable(format!("The request took more than {TIME_LIMIT:?}."));
    tokio::time::timeout(TIME_LIMIT, next.run(request)).await.map_err(late)
}
