//! The state of the queue, for alerts. There is one predictor, so it is the one to report it.

use std::convert::Infallible;
use std::time::Duration;

use metrics::gauge;
use store::{RunState, Store};

const INTERVAL: Duration = Duration::from_secs(15);
const MOST_COUNTED: u32 = 100;

pub(crate) async fn report(store: &Store) -> Infallible {
    loop {
        gauge!("iod_database_up").set(u8::from(read(store).await.is_ok()));
        tokio::time::sleep(INTERVAL).await;
    }
}

async fn read(store: &Store) -> store::Result<()> {
    for queue in store.queue_depths().await? {
        gauge!("iod_queue_jobs", "worker" => queue.worker)
            .set((queue.waiting + queue.running) as f64);
    }
    let runs = store.ended_runs(MOST_COUNTED).await?;
    let parked = runs.iter().filter(|run| run.state == RunState::Parked);
    gauge!("iod_runs_parked").set(parked.count() as f64);
    let failed = store.outlook_run().await?.is_some_and(|run| run.state == RunState::Failed);
    gauge!("iod_outlook_run_failed").set(u8::from(failed));
    Ok(())
}
