//! The `main` of a binary that runs one service.

use std::error::Error;
use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::error::ContextKind;
use clap::{ArgMatches, Args, FromArgMatches};
use store::Store;
use tokio::net::TcpListener;

use crate::{Logging, Shutdown, Task, task};

/// What stopped a service, such as a file that is not there yet, may be put right from outside.
const START_AGAIN_AFTER: Duration = Duration::from_secs(15);

#[derive(Args)]
struct Options {
    /// The Postgres database that the services share
    #[arg(long, env = "DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: String,
    /// Serve /healthz, /readyz and /metrics at this address. A service that cannot work then stays
    /// up, not ready, in place of exiting
    #[arg(long, env = "IOD_OPERATIONS_LISTEN", value_name = "ADDRESS")]
    operations_listen: Option<SocketAddr>,
    #[command(flatten)]
    logging: Logging,
}

#[derive(Args)]
struct Settings<S: Args> {
    /// How many threads compute; by default one per core
    #[arg(long, env = "IOD_THREADS")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    service: S,
}

/// Parses the command line, connects, and runs `service` until a signal stops it.
pub fn main<S: Args + Clone, F: Future<Output = anyhow::Result<()>>>(
    name: &'static str,
    about: &'static str,
    service: impl Fn(Store, S, Shutdown) -> F,
) -> anyhow::Result<()> {
    let (options, settings) = parse::<S>(name, about)?;
    let threads = settings.as_ref().ok().and_then(|settings| settings.threads);
    rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build_global()?;
    options.logging.install();
    crate::run(async |shutdown| {
        let Some(store) = crate::connect(&options.database_url, &shutdown).await? else {
            return Ok(());
        };
        if let Some(address) = options.operations_listen {
            serve_operations(address, &store).await?;
        }
        let task = Task::new(&store, format!("{} settings", name.trim_start_matches("iod-")));
        let settings = match settings {
            Ok(settings) => settings.service,
            Err(refusal) => {
                task.failed(&refusal).await;
                task::set_deadline(Some(Instant::now()));
                shutdown.cancelled().await;
                return Ok(());
            }
        };
        task.succeeded().await;
        loop {
            // An orchestrator would only restart it in a loop, and hide the cause.
            match service(store.clone(), settings.clone(), shutdown.clone()).await {
                Err(error) if options.operations_listen.is_some() => {
                    tracing::error!(
                        error = format!("{error:#}"),
                        "Cannot work, and will try again"
                    );
                }
                outcome => return outcome,
            }
            task::set_deadline(Some(Instant::now()));
            if shutdown.run_until_cancelled(tokio::time::sleep(START_AGAIN_AFTER)).await.is_none() {
                return Ok(());
            }
            task::set_deadline(None);
        }
    })
}

/// Exits on a mistake, unless it is in a setting and there is somewhere to report it.
fn parse<S: Args>(
    name: &'static str,
    about: &'static str,
) -> anyhow::Result<(Options, Result<Settings<S>, String>)> {
    let common = Options::augment_args(clap::Command::new(name).version(env!("CARGO_PKG_VERSION")));
    let whole = Settings::<S>::augment_args(common.clone()).about(about).long_about(None);
    let mistake = match whole.try_get_matches() {
        Ok(given) => {
            return Ok((
                Options::from_arg_matches(&given)?,
                Ok(Settings::from_arg_matches(&given)?),
            ));
        }
        Err(mistake) => mistake,
    };
    let options = |given: ArgMatches| Options::from_arg_matches(&given).ok();
    let options = common.ignore_errors(true).try_get_matches().ok().and_then(options);
    let options =
        options.filter(|options| options.operations_listen.is_some() && mistake.use_stderr());
    let Some(options) = options else { mistake.exit() };
    // Not clap's own message, which quotes the value.
    let option = mistake.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let cause = mistake.source().map_or_else(|| mistake.kind().to_string(), ToString::to_string);
    Ok((options, Err(format!("{option} is refused: {cause}"))))
}

pub async fn serve_operations(address: SocketAddr, store: &Store) -> anyhow::Result<()> {
    let listener =
        TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
    tracing::info!(address = %listener.local_addr()?, "Serving health and metrics");
    tokio::spawn(axum::serve(listener, crate::operations(store.clone())).into_future());
    Ok(())
}
