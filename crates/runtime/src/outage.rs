//! Waiting for a database that is away or full.

use std::time::Duration;

use tokio::time::{sleep, timeout};

const RETRY_DELAY: Duration = Duration::from_secs(1);
/// A lasting outage is logged once in this many tries.
const TRIES_PER_LOG: u32 = 30;
/// A connection that was cut may never answer. Loading a large snapshot is the slowest call.
const CALL_TIMEOUT: Duration = Duration::from_secs(300);

/// Repeats a call for as long as the database is away or full, so that no work is thrown away.
pub async fn retry_during_outage<T, F>(call: impl Fn() -> F) -> store::Result<T>
where
    F: Future<Output = store::Result<T>>,
{
    let mut tries = 0;
    loop {
        let error = match timeout(CALL_TIMEOUT, call()).await {
            Ok(Err(error)) if error.is_outage() => error.to_string(),
            Ok(outcome) => return outcome,
            Err(_) => "the database does not answer".to_owned(),
        };
        metrics::counter!("iod_database_errors_total").increment(1);
        if tries % TRIES_PER_LOG == 0 {
            tracing::error!(error, "Waiting for the database");
        }
        tries += 1;
        sleep(RETRY_DELAY).await;
    }
}
