//! How the work that nobody watches is faring, so that none of it can fail unseen.

use std::time::Duration;

use chrono::{DateTime, Utc};
use sqlx::PgExecutor;

use crate::{Result, Store};

/// Such as ingest's pass. Its texts are fit for anyone to read: they hold no path, address or key.
#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub struct Task {
    pub name: String,
    /// Whether its last attempt failed.
    pub failing: bool,
    /// Whether it has a schedule, and has fallen behind it.
    pub overdue: bool,
    pub failures: i64,
    pub last_error: Option<String>,
    pub last_failure: Option<DateTime<Utc>>,
    pub last_success: Option<DateTime<Utc>>,
}

impl Task {
    /// `working`, `failing` or `overdue`.
    pub fn state(&self) -> &'static str {
        match (self.failing, self.overdue) {
            (true, _) => "failing",
            (_, true) => "overdue",
            _ => "working",
        }
    }
}

pub(crate) async fn report(
    executor: impl PgExecutor<'_>,
    task: &str,
    error: Option<&str>,
) -> Result<()> {
    sqlx::query("select report_task($1, $2)").bind(task).bind(error).execute(executor).await?;
    Ok(())
}

impl Store {
    pub async fn tasks(&self) -> Result<Vec<Task>> {
        let query =
            "select *, coalesce(deadline < now(), false) as overdue from tasks order by name";
        Ok(sqlx::query_as(query).fetch_all(&self.pool).await?)
    }

    /// Records a failure, or without an error a success.
    pub async fn report_task(&self, task: &str, error: Option<&str>) -> Result<()> {
        report(&self.pool, task, error).await
    }

    /// The task is overdue unless this is called again in time.
    pub async fn expect_task(&self, task: &str, within: Duration) -> Result<()> {
        let query = sqlx::query("select expect_task($1, make_interval(secs => $2))");
        query.bind(task).bind(within.as_secs_f64()).execute(&self.pool).await?;
        Ok(())
    }
}
