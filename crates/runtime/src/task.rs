//! Work that nobody watches. Each failure is logged, counted, and stored for `iod status`.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use store::Store;
use tokio::time::timeout;

/// The record of a failure must not hold up the next attempt.
const RECORD_WITHIN: Duration = Duration::from_secs(10);

/// When this process stops being ready, unless its scheduled task reports before.
static DEADLINE: Mutex<Option<Instant>> = Mutex::new(None);

pub(crate) fn set_deadline(deadline: Option<Instant>) {
    *DEADLINE.lock().expect("nothing panics while it holds the lock") = deadline;
}

pub(crate) fn is_overdue() -> bool {
    let deadline = *DEADLINE.lock().expect("nothing panics while it holds the lock");
    deadline.is_some_and(|deadline| deadline <= Instant::now())
}

#[derive(Debug, Clone)]
pub struct Task {
    store: Store,
    name: String,
}

impl Task {
    pub fn new(store: &Store, name: impl Into<String>) -> Self {
        let name = name.into();
        metrics::counter!("iod_task_failures_total", "task" => name.clone()).increment(0);
        Self { store: store.clone(), name }
    }

    /// Anyone may read `error`, so it holds no path, address or key.
    pub async fn failed(&self, error: &str) {
        tracing::error!(task = self.name, error, "A task failed");
        metrics::counter!("iod_task_failures_total", "task" => self.name.clone()).increment(1);
        record(self.store.report_task(&self.name, Some(error))).await;
    }

    pub async fn succeeded(&self) {
        record(self.store.report_task(&self.name, None)).await;
    }

    /// The task is overdue, and this process not ready, unless this is called again in time.
    pub async fn expect_within(&self, allowance: Duration) {
        set_deadline(Some(Instant::now() + allowance));
        record(self.store.expect_task(&self.name, allowance)).await;
    }
}

/// If the database is away, that has an alert of its own.
async fn record(write: impl Future<Output = store::Result<()>>) {
    if !matches!(timeout(RECORD_WITHIN, write).await, Ok(Ok(()))) {
        metrics::counter!("iod_database_errors_total").increment(1);
    }
}
