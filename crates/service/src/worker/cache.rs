use std::collections::VecDeque;
use std::sync::Arc;

use tokio::sync::Mutex;

/// The few values that were last used. Callers take turns, so that each value is made once.
#[derive(Debug)]
pub(super) struct Cache<T> {
    capacity: usize,
    entries: Mutex<VecDeque<(i64, Arc<T>)>>,
}

impl<T> Cache<T> {
    pub(super) fn new(capacity: usize) -> Self {
        Self { capacity, entries: Mutex::default() }
    }

    pub(super) async fn get_or(
        &self,
        id: i64,
        make: impl Future<Output = anyhow::Result<T>>,
    ) -> anyhow::Result<Arc<T>> {
        let mut entries = self.entries.lock().await;
        let held = entries.iter().position(|(own, _)| *own == id).and_then(|at| entries.remove(at));
        entries.truncate(self.capacity - 1);
        let value = match held {
            Some((_, value)) => value,
            None => Arc::new(make.await?),
        };
        entries.push_front((id, value.clone()));
        Ok(value)
    }
}
