//! The `main` of a binary that runs one service.

use std::net::SocketAddr;
use std::num::NonZeroUsize;

use anyhow::Context;
use clap::{Args, CommandFactory, FromArgMatches, Parser};
use store::Store;
use tokio::net::TcpListener;

use crate::{Logging, Shutdown};

#[derive(Parser)]
#[command(version)]
struct Options<S: Args> {
    /// The Postgres database that the services share
    #[arg(long, env = "DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: String,
    /// Serve /healthz, /readyz and /metrics at this address
    #[arg(long, env = "IOD_OPERATIONS_LISTEN", value_name = "ADDRESS")]
    operations_listen: Option<SocketAddr>,
    /// How many threads compute; by default one per core
    #[arg(long, env = "IOD_THREADS")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    logging: Logging,
    #[command(flatten)]
    settings: S,
}

/// Parses the command line, connects, and runs `service` until a signal stops it.
pub fn main<S: Args, F: Future<Output = anyhow::Result<()>>>(
    name: &'static str,
    about: &'static str,
    service: impl FnOnce(Store, S, Shutdown) -> F,
) -> anyhow::Result<()> {
    let command = Options::<S>::command().name(name).about(about).long_about(None);
    let options = Options::<S>::from_arg_matches(&command.get_matches())?;
    rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads.map_or(0, usize::from))
        .build_global()?;
    options.logging.install();
    crate::run(async |shutdown| {
        let Some(store) = crate::connect(&options.database_url, &shutdown).await? else {
            return Ok(());
        };
        if let Some(address) = options.operations_listen {
            let listener = TcpListener::bind(address)
                .await
                .with_context(|| format!("cannot listen on {address}"))?;
            tracing::info!(address = %listener.local_addr()?, "Serving health and metrics");
            tokio::spawn(axum::serve(listener, crate::operations(store.clone())).into_future());
        }
        service(store, options.settings, shutdown).await
    })
}
