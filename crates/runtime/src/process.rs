//! The life of a process: runtime, signals and the first connection.

use std::time::Duration;

use store::Store;
use tokio::signal::unix::{SignalKind, signal};

use crate::operations::METRICS;
use crate::{Shutdown, retry_during_outage};

const METRICS_UPKEEP: Duration = Duration::from_secs(5);
/// Under the ten seconds after which Docker kills a container.
const STOP_WITHIN: Duration = Duration::from_secs(8);

/// Runs `work` to its end, asking it to stop on SIGINT or SIGTERM.
pub fn run<F>(work: impl FnOnce(Shutdown) -> F) -> anyhow::Result<()>
where
    F: Future<Output = anyhow::Result<()>>,
{
    let metrics = &*METRICS;
    metrics::gauge!("iod_build_info", "version" => env!("CARGO_PKG_VERSION")).set(1);
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(async {
        let shutdown = Shutdown::new();
        for kind in [SignalKind::interrupt(), SignalKind::terminate()] {
            let (mut signal, shutdown) = (signal(kind)?, shutdown.clone());
            tokio::spawn(async move {
                signal.recv().await;
                tracing::info!("Stopping");
                shutdown.cancel();
            });
        }
        tokio::spawn(async {
            loop {
                tokio::time::sleep(METRICS_UPKEEP).await;
                metrics.run_upkeep();
            }
        });
        let overdue = async {
            shutdown.cancelled().await;
            tokio::time::sleep(STOP_WITHIN).await;
        };
        tokio::select! {
            outcome = work(shutdown.clone()) => outcome,
            () = overdue => Err(anyhow::anyhow!("did not stop within {STOP_WITHIN:?}")),
        }
    });
    // Training cannot be interrupted, and its job is already back in the queue.
    runtime.shutdown_background();
    outcome
}

/// Waits until the database answers, and brings its schema up to date. `None` if asked to stop.
pub async fn connect(url: &str, shutdown: &Shutdown) -> anyhow::Result<Option<Store>> {
    let store = Store::connect(url)?;
    let migrated = shutdown.run_until_cancelled(retry_during_outage(|| store.migrate())).await;
    Ok(migrated.transpose()?.map(|()| store))
}
