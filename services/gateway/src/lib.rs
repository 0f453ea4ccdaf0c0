//! Serves outlooks, hindcasts and their skill over HTTP.
//!
//! `loader` keeps everything that has been published in memory, as an `PublishedState`. The `routes`
//! render replies from it, and the `server` sends them within the `limits`. So no read waits for
//! Postgres, except those of a single run.

mod app;
mod catalogue;
mod limits;
mod loader;
mod pages;
mod request;
mod response;
mod routes;
mod server;
mod settings;

use std::sync::Arc;

use anyhow::Context;
use runtime::Shutdown;
use store::Store;
use tokio::net::TcpListener;

use crate::app::App;
use crate::loader::Loader;
pub use crate::settings::Settings;

pub async fn run(store: Store, settings: Settings, shutdown: Shutdown) -> anyhow::Result<()> {
    let listener = server::bind(settings.listen).with_context(|| {
        format!("cannot listen on {}; choose another --listen", settings.listen)
    })?;
    tracing::info!("Serving on http://{}", listener.local_addr()?);
    serve(listener, store, settings, shutdown).await
}

/// As [`run`], on a socket that is already bound.
pub async fn serve(
    listener: TcpListener,
    store: Store,
    settings: Settings,
    shutdown: Shutdown,
) -> anyhow::Result<()> {
    let app = Arc::new(App::new(store, settings)?);
    let mut loader = Loader::new(app.clone());
    // Early callers wait in the socket's queue, so that a restart shows them no gap.
    shutdown.run_until_cancelled(loader.refresh()).await;
    tokio::select! {
        served = server::serve(listener, app.clone(), routes::router(app), &shutdown) => Ok(served?),
        never = loader.follow() => match never {},
    }
}
