//! One module per resource. A handler checks its request, makes a reply of `api`, and stops.

mod hindcasts;
mod observations;
mod openapi;
mod outlooks;
mod pages;
mod parameters;
pub mod runs;
mod triggers;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use utoipa_swagger_ui::{Config, SwaggerUi};

use crate::app::App;
use crate::response::Problem;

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
        .routes(routes!(observations::list_predictands))
        .routes(routes!(observations::list_sources))
        .routes(routes!(runs::list_runs, runs::start_run))
        .routes(routes!(runs::find_run))
        .routes(routes!(runs::run_outlook))
        .split_for_parts();
    // Its validator is a service elsewhere.
    let reference = Config::from("/openapi.json").validator_url("none").use_base_layout();
    api.merge(pages::router(&openapi::complete(description)))
        .merge(SwaggerUi::new("/docs").config(reference))
        .merge(runtime::operations(app.store.clone()))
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
        .with_state(app)
}
