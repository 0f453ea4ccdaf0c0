//! The endpoints that orchestrators and Prometheus call.

use std::sync::LazyLock;

use axum::Router;
use axum::http::{StatusCode, header};
use axum::routing::get;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use store::Store;

/// From a cached reply to a long job.
const BUCKETS_SECONDS: [f64; 10] = [0.001, 0.005, 0.025, 0.1, 0.5, 2.0, 10.0, 30.0, 120.0, 600.0];

/// One recorder per process, however many services it runs.
pub(crate) static METRICS: LazyLock<PrometheusHandle> = LazyLock::new(|| {
    PrometheusBuilder::new()
        .set_buckets(&BUCKETS_SECONDS)
        .and_then(PrometheusBuilder::install_recorder)
        .expect("no other recorder is installed")
});

/// `/healthz` (the process answers), `/readyz` (so does its database, and its work is on time) and `/metrics`.
pub fn operations<S: Clone + Send + Sync + 'static>(store: Store) -> Router<S> {
    let metrics =
        async || ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], METRICS.render());
    Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(async move || readiness(store.ping().await.is_ok())))
        .route("/metrics", get(metrics))
}

/// The reply of `/readyz`.
pub fn readiness(database_answers: bool) -> (StatusCode, &'static str) {
    match (database_answers, crate::task::is_overdue()) {
        (false, _) => (StatusCode::SERVICE_UNAVAILABLE, "the database does not answer\n"),
        (_, true) => (StatusCode::SERVICE_UNAVAILABLE, "its work is overdue; see `iod status`\n"),
        _ => (StatusCode::OK, "ready\n"),
    }
}
