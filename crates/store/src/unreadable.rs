//! Rows that cannot be read. Each is skipped, so that it takes nothing else out of service.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Mutex;

use crate::Result;

/// The cause for each row, by its table and key.
static FOUND: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

/// The value of a row, or `None` once its error has been logged and counted.
pub(crate) fn skip<T>(table: &str, key: impl Display, read: Result<T>) -> Option<T> {
    let mut found = FOUND.lock().expect("nothing panics while it holds the lock");
    if read.is_ok() && found.is_empty() {
        return read.ok();
    }
    let row = format!("{table} {key}");
    match &read {
        Ok(_) => drop(found.remove(&row)),
        Err(error) if found.insert(row.clone(), error.to_string()).is_none() => {
            tracing::error!(row, %error, "Skipped a row of the database");
        }
        Err(_) => {}
    }
    metrics::gauge!("iod_unreadable_rows").set(found.len() as f64);
    read.ok()
}

/// The rows that this process has skipped, each with the cause.
pub fn unreadable_rows() -> Vec<String> {
    let found = FOUND.lock().expect("nothing panics while it holds the lock");
    found.iter().map(|(row, cause)| format!("{row}: {cause}")).collect()
}
