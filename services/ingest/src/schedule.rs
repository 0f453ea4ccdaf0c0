//! The service: a pass at the start, and then one every hour.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use chrono::Utc;
use graphile_worker::{Cron, IntoTaskHandlerResult, TaskHandler, WorkerContext};
use serde::{Deserialize, Serialize};
use service::{Shutdown, WorkerSettings};
use store::Store;

use crate::{Ingest, Patience, Settings};

/// Off the hour, when everybody else asks.
const MINUTE: u32 = 37;
const FIRST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(3600);
/// A connection that was cut may never answer, and the next pass waits for this one.
const LONGEST_PASS: Duration = Duration::from_secs(12 * 3600);

/// Fails only for what waiting cannot cure: bad settings, or files that are bad from the start.
pub async fn run(store: Store, settings: Settings, shutdown: Shutdown) -> anyhow::Result<()> {
    let ingest = Shared(Arc::new(Ingest::new(store.clone(), &settings, Patience::default())?));
    let Some(()) = shutdown.run_until_cancelled(catch_up(&ingest.0)).await.transpose()? else {
        return Ok(());
    };
    // The next hour's pass is the retry, and the key keeps passes from piling up.
    let hourly =
        Cron::hourly_at::<PassJob>(MINUTE)?.job_key(PassJob::IDENTIFIER).max_attempts(1).build();
    service::work(
        &store,
        Duration::from_secs(WorkerSettings::LONGEST_LEASE),
        &shutdown,
        |options| {
            options
                .add_extension(ingest.clone())
                .define_job::<PassJob>()
                .with_crons([hourly.clone()])
        },
    )
    .await
}

/// A first start often comes before the network or the mirror, so it does not wait an hour.
async fn catch_up(ingest: &Ingest) -> anyhow::Result<()> {
    let mut wait = FIRST_WAIT;
    loop {
        match ingest.pass(Utc::now()).await {
            Ok(true) => return Ok(()),
            Ok(false) => wait = (wait * 2).min(LONGEST_WAIT),
            Err(error) if error.downcast_ref().is_some_and(store::Error::is_outage) => {
                tracing::warn!(%error, "Waiting for the database");
            }
            Err(error) => return Err(error),
        }
        tokio::time::sleep(wait).await;
    }
}

#[derive(Clone)]
struct Shared(Arc<Ingest>);

impl fmt::Debug for Shared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Ingest")
    }
}

#[derive(Serialize, Deserialize)]
struct PassJob {}

impl TaskHandler for PassJob {
    const IDENTIFIER: &'static str = "ingest";

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let Shared(ingest) = context.get_ext().expect("the service adds itself");
        let outcome = tokio::time::timeout(LONGEST_PASS, ingest.pass(Utc::now())).await;
        if let Err(error) = outcome.unwrap_or_else(|elapsed| Err(elapsed.into())) {
            tracing::error!(%error, "The pass failed, and is made again in an hour");
        }
    }
}
