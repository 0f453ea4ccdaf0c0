//! Starting, stopping and retrying runs by hand.

use pipeline::{METHOD_VERSION, Plan};
use sqlx::types::Json;

use super::{Purpose, RunId, RunState, cycle, record, schedule};
use crate::stored;
use crate::{Error, Result, SnapshotId, Store, changes};

const MAX_UNFINISHED_REQUESTS: i64 = 8;

impl Store {
    /// Runs `plan` on the newest snapshot. Asking again gives the same run, while that one stands.
    pub async fn request_run(&self, plan: &Plan) -> Result<RunId> {
        let mut transaction = self.begin_exclusive().await?;
        let (snapshot, same, unfinished): (Option<SnapshotId>, Option<RunId>, i64) =
            sqlx::query_as(
                "with newest as (select max(id) as id from snapshots)
             select (select id from newest),
                 max(id) filter (where (snapshot, plan, method_version)
                     = ((select id from newest), $1, $2)),
                 count(*) filter (where state <> 'done')
             from runs
             where purpose = 'request' and state in ('waiting', 'running', 'done') and not pruned",
            )
            .bind(Json(stored::form::<stored::Plan, _>(plan)))
            .bind(METHOD_VERSION as i32)
            .fetch_one(&mut *transaction)
            .await?;
        if let Some(run) = same {
            return Ok(run);
        }
        if unfinished >= MAX_UNFINISHED_REQUESTS {
            return Err(Error::TooManyRuns(unfinished));
        }
        let snapshot = snapshot.ok_or(Error::NoSnapshot)?;
        let run =
            schedule::insert(&mut transaction, Purpose::Request, snapshot, plan, None).await?;
        // The predictor starts it, so that the gateway needs no rights on the queue.
        cycle::request_cycle(&mut *transaction).await?;
        changes::announce(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(run)
    }

    pub async fn cancel_run(&self, run: RunId) -> Result<()> {
        let mut transaction = self.begin_exclusive().await?;
        let state = record::find(&mut *transaction, run).await?.ok_or(Error::NoRun(run))?.state;
        if !state.is_unfinished() && state != RunState::Parked {
            return Err(Error::WrongState { run, state: state.to_string(), action: "cancelled" });
        }
        schedule::end(&mut transaction, run, RunState::Cancelled, None).await?;
        schedule::advance(transaction).await
    }

    /// Resumes a parked, failed or cancelled run from the folds that it has finished.
    pub async fn retry_run(&self, run: RunId) -> Result<()> {
        let mut transaction = self.begin_exclusive().await?;
        let found = record::find(&mut *transaction, run).await?.ok_or(Error::NoRun(run))?;
        if found.method_version != METHOD_VERSION {
            return Err(Error::OtherMethodVersion { run, version: found.method_version });
        }
        let replaced: bool = sqlx::query_scalar(
            "select exists (
                 select from runs r, runs later
                 where r.id = $1 and later.id > r.id and later.purpose = r.purpose
                   and (r.purpose in ('outlook', 'companion') or later.edition = r.edition)
             )",
        )
        .bind(run)
        .fetch_one(&mut *transaction)
        .await?;
        let state = if replaced { RunState::Superseded } else { found.state };
        if !matches!(state, RunState::Parked | RunState::Failed | RunState::Cancelled) {
            return Err(Error::WrongState { run, state: state.to_string(), action: "retried" });
        }
        sqlx::query(
            "with starts as (delete from job_starts where run = $1)
             update runs set state = 'waiting', error = null, finished_at = null, pruned = false
             where id = $1",
        )
        .bind(run)
        .execute(&mut *transaction)
        .await?;
        schedule::advance(transaction).await
    }
}
