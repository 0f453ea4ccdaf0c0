//! Which runs go ahead, and what happens when one ends.

use std::ops::DerefMut;

use pipeline::{METHOD_VERSION, Plan};
use sqlx::types::Json;
use sqlx::{PgConnection, Postgres, Transaction};

use super::jobs::{self, Step};
use super::{Purpose, RunId, RunState, record};
use crate::stored::{self, Format};
use crate::{Result, SnapshotId, Store, changes, tasks};

/// With two runs under way, trainers have work while one of them is split or published.
const RUNS_AT_ONCE: usize = 2;

impl Store {
    /// Changes to runs take turns. They last milliseconds, so one lock costs little and rules out
    /// races.
    pub(crate) async fn begin_exclusive(&self) -> Result<Transaction<'static, Postgres>> {
        let begin = "begin; select pg_advisory_xact_lock(hashtext('iod runs'))";
        Ok(self.pool.begin_with(begin).await?)
    }
}

pub(super) async fn insert(
    connection: &mut PgConnection,
    purpose: Purpose,
    snapshot: SnapshotId,
    plan: &Plan,
    edition: Option<&serde_json::Value>,
) -> Result<RunId> {
    let query = sqlx::query_scalar(
        "insert into runs (purpose, snapshot, plan, method_version, release, edition, format)
         values ($1, $2, $3, $4, $5, $6, $7) returning id",
    )
    .bind(purpose.to_string())
    .bind(snapshot)
    .bind(Json(stored::form::<stored::Plan, _>(plan)))
    .bind(METHOD_VERSION as i32)
    .bind(env!("CARGO_PKG_VERSION"))
    .bind(edition)
    .bind(Format::RUN.0);
    Ok(query.fetch_one(connection).await?)
}

/// Takes a run out of the queue. Its folds are kept only where a retry can use them.
pub(super) async fn end(
    connection: &mut PgConnection,
    run: RunId,
    state: RunState,
    error: Option<&str>,
) -> Result<()> {
    let purpose: String = sqlx::query_scalar(
        "with starts as (delete from job_starts where run = $1),
              folds as (delete from folds where run = $1 and $2 in ('done', 'superseded'))
         update runs set state = $2, error = $3, finished_at = now() where id = $1
         returning purpose",
    )
    .bind(run)
    .bind(state.to_string())
    .bind(error)
    .fetch_one(&mut *connection)
    .await?;
    // A request fails on what its caller asked for, and is theirs to look at.
    if purpose != Purpose::Request.to_string() && (error.is_some() || state == RunState::Done) {
        report_outcome(connection, run, &purpose, error).await?;
    }
    jobs::remove_queued(connection, run).await
}

/// A success does not hide another run of the same snapshot that still needs an operator.
async fn report_outcome(
    connection: &mut PgConnection,
    run: RunId,
    purpose: &str,
    error: Option<&str>,
) -> Result<()> {
    let another_is_stuck: bool = sqlx::query_scalar(
        "select exists (
             select from runs this, runs other
             where this.id = $1 and (other.purpose, other.snapshot) = (this.purpose, this.snapshot)
               and other.state in ('failed', 'parked') and not exists (
                   select from runs later where later.id > other.id and later.purpose = other.purpose
                     and (later.purpose <> 'backfill' or later.plan -> 'settings' <> other.plan -> 'settings')
               )
         )",
    )
    .bind(run)
    .fetch_one(&mut *connection)
    .await?;
    if error.is_none() && another_is_stuck {
        return Ok(());
    }
    let error = error.map(|error| format!("run {run}: {error}"));
    tasks::report(connection, &format!("{purpose} run"), error.as_deref()).await
}

/// Starts the runs whose turn has come, tells readers, and commits.
pub(super) async fn advance(mut transaction: Transaction<'_, Postgres>) -> Result<()> {
    let connection = transaction.deref_mut();
    let mut runs = record::unfinished(&mut *connection).await?;
    runs.sort_by_key(|run| (run.purpose, run.id));
    let outlook_due = runs.iter().any(|run| run.purpose == Purpose::Outlook);
    let turns = if outlook_due { 1 } else { RUNS_AT_ONCE };
    for run in runs.iter().take(turns).filter(|run| run.state == RunState::Waiting) {
        sqlx::query("update runs set state = 'running', started_at = now() where id = $1")
            .bind(run.id)
            .execute(&mut *connection)
            .await?;
        jobs::enqueue(connection, run, Step::Split).await?;
    }
    changes::announce(connection).await?;
    Ok(transaction.commit().await?)
}
