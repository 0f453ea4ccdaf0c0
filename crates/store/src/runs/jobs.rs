//! The steps of a run as jobs of the queue.

use std::fmt;

use climate::Month;
use pipeline::METHOD_VERSION;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

use super::{RunId, RunRecord};
use crate::{Result, Store};

/// A job carries only keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub run: RunId,
    pub step: Step,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    /// Names the folds.
    Split,
    Screen(Month),
    Fit(Month),
    Publish,
}

impl Step {
    /// The queue's name for the steps that the predictor takes.
    pub const PREDICTOR: &str = "predictor";
    /// The queue's name for the steps that trainers take.
    pub const TRAINER: &str = "trainer";

    fn worker(self) -> &'static str {
        match self {
            Self::Split | Self::Screen(_) => Self::PREDICTOR,
            Self::Fit(_) | Self::Publish => Self::TRAINER,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Split => "split",
            Self::Screen(_) => "screen",
            Self::Fit(_) => "fit",
            Self::Publish => "publish",
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Screen(init) | Self::Fit(init) => write!(f, "{} {init}", self.name()),
            Self::Split | Self::Publish => f.write_str(self.name()),
        }
    }
}

/// The flag on a run's jobs, by which a worker takes only those of its own method version.
pub fn method_flag() -> String {
    flag(METHOD_VERSION)
}

fn flag(method_version: u32) -> String {
    format!("method-{method_version}")
}

pub(super) async fn enqueue(
    connection: &mut PgConnection,
    run: &RunRecord,
    step: Step,
) -> Result<()> {
    // Lower goes first. A run that lacks only its last step goes before others of its kind.
    let priority = 2 * run.purpose as i32 + i32::from(step != Step::Publish);
    sqlx::query(
        "select graphile_worker.add_job(
             $1, $2::json, job_key => $3, priority => $4, flags => array[$5]
         )::text",
    )
    .bind(step.worker())
    .bind(serde_json::to_string(&Job { run: run.id, step })?)
    .bind(format!("{}/{step}", run.id))
    .bind(priority)
    .bind(flag(run.method_version))
    .execute(connection)
    .await?;
    Ok(())
}

/// Jobs that are under way finish, and their results are discarded.
pub(super) async fn remove_queued(connection: &mut PgConnection, run: RunId) -> Result<()> {
    sqlx::query(
        "select count(graphile_worker.remove_job(key)) from graphile_worker.jobs
         where starts_with(key, $1 || '/') and locked_at is null",
    )
    .bind(run.to_string())
    .execute(connection)
    .await?;
    Ok(())
}

/// The jobs that are due for one kind of worker.
#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub struct QueueDepth {
    pub worker: String,
    pub waiting: i64,
    pub running: i64,
}

impl Store {
    pub async fn queue_depths(&self) -> Result<Vec<QueueDepth>> {
        let query = sqlx::query_as(
            "select worker, count(id) - count(locked_at) as waiting, count(locked_at) as running
             from unnest($1) worker left join graphile_worker.jobs on task_identifier = worker
                 and (attempts < max_attempts or locked_at is not null)
             group by worker order by worker",
        );
        Ok(query.bind([Step::PREDICTOR, Step::TRAINER]).fetch_all(&self.pool).await?)
    }

    /// An idle slot looks for work only at a poll or a notice, which is too seldom for short jobs.
    pub async fn wake_workers(&self) -> Result<()> {
        sqlx::query("select pg_notify('jobs:insert', '')").execute(&self.pool).await?;
        Ok(())
    }
}
