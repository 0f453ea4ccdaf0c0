//! What stands before the routes. A reply that is ready costs no routing, parsing or encoding.

use std::hash::{BuildHasher, RandomState};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::body::Body;
use axum::http::{HeaderValue, Method, Request, StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper::body::Incoming;
use metrics::Counter;
use tower::ServiceExt;
use tracing::Instrument;

use super::Problem;
use super::limit::RateLimit;
use super::prepared::add_common_headers;
use super::turns::Client;
use crate::app::{App, OUTLOOK};

const ADDRESS_BYTES: usize = 2048;

pub struct Front {
    app: Arc<App>,
    router: Router,
    pub limit: RateLimit,
    from_cache: Counter,
}

impl Front {
    pub fn new(app: Arc<App>, router: Router) -> Self {
        let from_cache = metrics::counter!("iod_http_cached_total");
        Self { limit: RateLimit::new(&app.settings), app, router, from_cache }
    }

    pub async fn answer(&self, mut request: Request<Incoming>, peer: IpAddr) -> Response {
        let client = self.limit.client(peer, request.headers());
        // A busy neighbour behind the same address must not make the service look dead.
        let allowed = self.limit.allows(client) || request.uri().path() == "/healthz";
        match allowed.then(|| self.ready(&request)).flatten() {
            Some(response) => response,
            None => {
                request.extensions_mut().insert(Client(client));
                // Boxed, so that the common case moves only a small future.
                Box::pin(self.trace(request, allowed)).await
            }
        }
    }

    fn ready(&self, request: &Request<Incoming>) -> Option<Response> {
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            return None;
        }
        let edition = self.app.edition.load();
        let response = match request.uri().path_and_query()?.as_str() {
            OUTLOOK => edition.outlook.as_ref()?.respond(request.headers()),
            address => edition.replies.get(address)?.respond(request.headers()),
        };
        self.from_cache.increment(1);
        Some(response)
    }

    /// Gives the request an id, by which the caller who got an error and the log can be matched.
    async fn trace(&self, request: Request<Incoming>, allowed: bool) -> Response {
        // Each `RandomState` has keys of its own.
        let id = HeaderValue::from(RandomState::new().hash_one(()));
        let span =
            tracing::info_span!("request", id = id.to_str().ok(), path = request.uri().path());
        let mut response = self.route(request, allowed).instrument(span).await;
        if response.status() >= StatusCode::BAD_REQUEST {
            response.headers_mut().insert("x-request-id", id);
        }
        response
    }

    async fn route(&self, request: Request<Incoming>, allowed: bool) -> Response {
        let (start, method, uri) =
            (Instant::now(), request.method().clone(), request.uri().clone());
        let mut response = if !allowed && uri.path() == "/readyz" {
            // From memory, so that no flood of probes can take the database's connections.
            service::readiness(self.app.operations.load().sources.database_reachable)
                .into_response()
        } else if !allowed {
            let limit = self.app.settings.rate_limit;
            let detail = format!("One address may make {limit} requests a second.");
            Problem::new(StatusCode::TOO_MANY_REQUESTS, detail).retry_after(1).into_response()
        } else if uri.path_and_query().is_some_and(|address| address.as_str().len() > ADDRESS_BYTES)
        {
            let detail = format!("Path and query may have {ADDRESS_BYTES} bytes.");
            Problem::new(StatusCode::URI_TOO_LONG, detail).into_response()
        } else if method == Method::OPTIONS
            && request.headers().contains_key(header::ACCESS_CONTROL_REQUEST_METHOD)
        {
            preflight()
        } else {
            let Ok(response) = self.router.clone().oneshot(request.map(Body::new)).await;
            response
        };
        add_common_headers(response.headers_mut());
        let (status, seconds) = (response.status().as_u16(), start.elapsed().as_secs_f64());
        metrics::histogram!("iod_http_request_seconds", "status" => status.to_string())
            .record(seconds);
        tracing::debug!(%method, status, seconds, "Answered");
        response
    }
}

/// Any web page may read, and none may send a token.
fn preflight() -> Response {
    let headers = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, HEAD"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "if-none-match, cache-control"),
        (header::ACCESS_CONTROL_MAX_AGE, "86400"),
    ];
    (StatusCode::NO_CONTENT, headers).into_response()
}
