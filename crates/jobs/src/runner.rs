//! What surrounds each step of a run: its inputs, the thread pool, and the record of its outcome.

use std::convert::Infallible;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use climate::Inputs;
use graphile_worker::{WorkerContext, WorkerOptions};
use moka::future::Cache;
use moka::policy::EvictionPolicy;
use pipeline::Run;
use rayon::{ThreadPool, ThreadPoolBuilder};
use runtime::{Shutdown, Task, retry_during_outage};
use store::{Job, RunId, SnapshotId, Store};
use tracing::Instrument;

use crate::WorkerSettings;
use crate::queue::work;

/// A job spreads over the threads by itself. More jobs at once only fill its serial stretches.
const MAX_JOBS_AT_ONCE: usize = 8;
/// A new outlook's snapshot and run, beside those of the backfill.
const CACHED_SNAPSHOTS: u64 = 2;
const CACHED_RUNS: u64 = 3;
#[cfg(target_os = "linux")]
const NICENESS: i32 = 10;
const FORGET_WITHIN: Duration = Duration::from_secs(2);

/// As many as the global pool has, but apart from it, so that a gateway in the same process never
/// queues behind training.
static THREADS: LazyLock<ThreadPool> = LazyLock::new(|| {
    let pool = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    // Replies and the database go first. Only Linux keeps a priority per thread.
    #[cfg(target_os = "linux")]
    let pool = pool.start_handler(|_| _ = rustix::process::nice(NICENESS));
    pool.build().expect("threads can be started")
});

/// More jobs than threads, so that those do not idle while results are stored.
fn slots() -> usize {
    (2 * THREADS.current_num_threads()).min(MAX_JOBS_AT_ONCE)
}

pub struct JobRunner {
    pub store: Store,
    /// Tells this process's starts of a job from those of processes that have died.
    process: String,
    jobs_ended: AtomicUsize,
    snapshots: Cache<SnapshotId, Arc<Inputs>>,
    runs: Cache<RunId, Arc<Run>>,
}

impl std::fmt::Debug for JobRunner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("JobRunner").finish_non_exhaustive()
    }
}

impl JobRunner {
    /// Takes the jobs that `configure` defines until `shutdown`.
    pub async fn work(
        store: Store,
        name: &str,
        settings: WorkerSettings,
        shutdown: &Shutdown,
        configure: impl Fn(WorkerOptions) -> WorkerOptions,
    ) -> anyhow::Result<()> {
        let runner = Arc::new(Self {
            store,
            process: format!("{:016x}", rand::random::<u64>()),
            jobs_ended: AtomicUsize::new(0),
            snapshots: Cache::builder()
                .max_capacity(CACHED_SNAPSHOTS)
                .eviction_policy(EvictionPolicy::lru())
                .build(),
            runs: Cache::builder()
                .max_capacity(CACHED_RUNS)
                .eviction_policy(EvictionPolicy::lru())
                .build(),
        });
        let lease = Duration::from_secs(settings.lease);
        let task = Task::new(&runner.store, name);
        let working = work(&runner.store, &task, lease, shutdown, |options| {
            configure(options.concurrency(slots()).add_extension(runner.clone()))
        });
        tokio::select! {
            outcome = working => outcome?,
            never = runner.load_ahead() => match never {},
        }
        // If the database is away, these jobs count one lost worker more than they should.
        _ = tokio::time::timeout(FORGET_WITHIN, runner.store.forget_starts(&runner.process)).await;
        Ok(())
    }

    /// Loads each new snapshot as it comes, so that a trainer has it by the time of its first job.
    async fn load_ahead(&self) -> Infallible {
        let (mut changes, mut loaded) = (self.store.watch_changes(), None);
        loop {
            if let Ok(Some(newest)) = self.store.newest_snapshot().await
                && loaded.replace(newest.id) != Some(newest.id)
            {
                // The job that needs it reports any error.
                _ = self.snapshot(newest.id).await;
            }
            _ = changes.changed().await;
        }
    }

    /// The runner of the worker that has taken a job.
    pub fn of(context: &WorkerContext) -> &Self {
        context.get_ext::<Arc<Self>>().expect("jobs are defined through JobRunner::work")
    }

    /// Performs a job's step, unless its run has ended. A step is a pure function of the run, so an
    /// error would only come again: it ends that run, and no other.
    pub async fn perform<F>(&self, job: Job, step: impl FnOnce(Arc<Run>) -> F) -> store::Result<()>
    where
        F: Future<Output = anyhow::Result<()>>,
    {
        let performing = async {
            let began = Instant::now();
            let Some(record) =
                retry_during_outage(|| self.store.begin_job(job, &self.process)).await?
            else {
                return Ok(());
            };
            let prepare = async {
                let inputs = self.snapshot(record.snapshot).await?;
                self.compute(move || Run::new(&inputs, record.plan)).await
            };
            let outcome = async { step(cached(&self.runs, job.run, prepare).await?).await }.await;

            let (step, seconds) = (job.step.name(), began.elapsed().as_secs_f64());
            let label = if outcome.is_ok() { "done" } else { "failed" };
            metrics::counter!("iod_jobs_total", "step" => step, "outcome" => label).increment(1);
            metrics::histogram!("iod_job_duration_seconds", "step" => step).record(seconds);
            tracing::debug!(seconds, outcome = label, "Job ended");
            if let Err(error) = outcome.map_err(|error| error.to_string())
                && retry_during_outage(|| self.store.fail_run(job.run, &error)).await?
            {
                tracing::error!(error, "The run failed");
            }
            Ok(())
        };
        let span = tracing::info_span!("job", run = job.run, step = %job.step);
        let outcome = performing.instrument(span).await;
        // A NOTIFY makes every idle slot ask for a job, so one for every few jobs is enough. If it is
        // lost, the next poll finds the job.
        if self.jobs_ended.fetch_add(1, Ordering::Relaxed).is_multiple_of(slots() / 2) {
            _ = self.store.wake_workers().await;
        }
        outcome
    }

    pub async fn snapshot(&self, id: SnapshotId) -> anyhow::Result<Arc<Inputs>> {
        let load = async { Ok(retry_during_outage(|| self.store.load_snapshot(id)).await?) };
        cached(&self.snapshots, id, load).await
    }

    /// Computes away from the async threads, which carry the heartbeat. A panic becomes an error.
    pub async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, pipeline::Error> + Send + 'static,
    ) -> anyhow::Result<T> {
        let (sender, receiver) = tokio::sync::oneshot::channel();
        THREADS.spawn(move || {
            if !sender.is_closed() {
                _ = sender.send(catch_unwind(AssertUnwindSafe(work)));
            }
        });
        let outcome = receiver.await?.map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
            anyhow!("internal error: {}", text.unwrap_or("see the worker's log"))
        })?;
        Ok(outcome?)
    }
}

/// The value is made once, however many jobs ask for it at the same time.
async fn cached<K: Hash + Eq + Send + Sync + 'static, T: Send + Sync + 'static>(
    cache: &Cache<K, Arc<T>>,
    id: K,
    make: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<Arc<T>> {
    let value = cache.try_get_with(id, async { make.await.map(Arc::new) }).await;
    // Entries are large and come seldom, so one that is evicted is freed now.
    cache.run_pending_tasks().await;
    value.map_err(|error| anyhow!("{error}"))
}
