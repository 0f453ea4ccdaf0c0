//! The job engine, kept going through outages of the database.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use graphile_worker::{JobComplete, JobFail, JobPermanentlyFail, WorkerOptions};
use store::Store;
use tokio::time::sleep;

use runtime::{Shutdown, Task};

/// The same for all, because any worker may judge any other by its own lease.
const HEARTBEAT: Duration = Duration::from_secs(2);
const RETRY_DELAY: Duration = Duration::from_secs(1);
/// Jobs are short and can be repeated, so there is little point in waiting for them.
const JOB_GRACE: Duration = Duration::from_millis(500);
const HAND_BACK_WITHIN: Duration = Duration::from_secs(4);

/// Takes the jobs that `configure` defines until `shutdown`. The jobs of a worker that has been
/// silent for `lease` go back into the queue.
pub(super) async fn work(
    store: &Store,
    task: &Task,
    lease: Duration,
    shutdown: &Shutdown,
    configure: impl Fn(WorkerOptions) -> WorkerOptions,
) -> anyhow::Result<()> {
    let working = async {
        // The engine stops at the first failed query.
        while !shutdown.is_cancelled() {
            let options = WorkerOptions::default()
                .pg_pool(store.pool().clone())
                .job_flag_allowlist([store::method_flag()])
                .heartbeat_interval(HEARTBEAT)
                .sweep_interval(lease / 3)
                .sweep_threshold(lease)
                .recovery_delay(Duration::ZERO)
                .listen_os_shutdown_signals(false)
                .shutdown_signal(shutdown.clone().cancelled_owned())
                .shutdown_grace_period(JOB_GRACE)
                .shutdown_interrupted_job_retry_delay(Duration::ZERO);
            let worker = configure(report_jobs(options, task)).init();
            let running = async {
                let worker = worker.await?;
                task.succeeded().await;
                anyhow::Ok(worker.run().await?)
            };
            if let Err(error) = running.await {
                task.failed(&format!("cannot reach the job queue: {error}")).await;
                shutdown.run_until_cancelled(sleep(RETRY_DELAY)).await;
            }
        }
    };
    let overdue = async {
        shutdown.cancelled().await;
        sleep(HAND_BACK_WITHIN).await;
    };
    tokio::select! { () = working => {}, () = overdue => {} }
    Ok(())
}

/// Reports whatever makes a job fail, such as a payload that cannot be read or a panic, and the
/// first success after that.
fn report_jobs(options: WorkerOptions, task: &Task) -> WorkerOptions {
    let failing = Arc::new(AtomicBool::new(false));
    let task = task.clone();
    let report = move |error: Option<String>| {
        let (task, was_failing) = (task.clone(), failing.swap(error.is_some(), Ordering::Relaxed));
        async move {
            match error {
                Some(error) => task.failed(&format!("a job failed: {error}")).await,
                None if was_failing => task.succeeded().await,
                None => {}
            }
        }
    };
    let (on_retry, on_last_attempt) = (report.clone(), report.clone());
    options
        .on(JobFail, move |job| on_retry(Some(job.error)))
        .on(JobPermanentlyFail, move |job| on_last_attempt(Some(job.error)))
        .on(JobComplete, move |_| report(None))
}
