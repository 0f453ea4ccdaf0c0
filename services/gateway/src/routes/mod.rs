//! One module per resource. A handler checks its request, makes a reply of `report`, and stops.

mod hindcasts;
mod observations;
mod outlooks;
mod pages;
mod parameters;
pub mod runs;
mod triggers;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::Response;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::app::App;
use crate::http::Problem;
use crate::openapi;

const TIME_LIMIT: Duration = Duration::from_secs(60);

pub fn router(app: Arc<App>) -> Router {
    let (api, description) = OpenApiRouter::new()
        .routes(routes!(outlooks::newest_outlook))
        .routes(routes!(outlooks::list_outlooks))
        .routes(routes!(outlooks::last_revision))
        .routes(routes!(outlooks::one_revision))
        .routes(routes!(observations::observed_index))
        .routes(routes!(hindcasts::list_hindcasts))
        .routes(routes!(hindcasts::verify_hindcasts))
        .routes(routes!(hindcasts::verify_issued))
        .routes(routes!(hindcasts::list_predictors))
        .routes(routes!(triggers::test_trigger))
        .routes(routes!(triggers::sweep_trigger))
        .routes(routes!(observations::list_sources))
        .routes(routes!(runs::list_runs, runs::start_run))
        .routes(routes!(runs::find_run))
        .routes(routes!(runs::run_outlook))
        .split_for_parts();
    api.merge(pages::router(&openapi::complete(description)))
        .merge(service::operations(app.store.clone()))
        .fallback(async || {
            Problem::not_found("There is nothing at this address; /docs lists what there is.")
        })
        .method_not_allowed_fallback(async || {
            Problem::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "The Allow header lists the methods of this address.",
            )
        })
        .layer(DefaultBodyLimit::max(runs::BODY_BYTES))
        .layer(middleware::from_fn(within_time))
        .with_state(app)
}

async fn within_time(request: Request, next: Next) -> Result<Response, Problem> {
    let late = |_| Problem::unavailable(format!("The request took more than {TIME_LIMIT:?}."));
    tokio::time::timeout(TIME_LIMIT, next.run(request)).await.map_err(late)
}
