//! What is deleted, so that the database does not grow without bound.

use sqlx::PgConnection;

use crate::Result;

/// How long a requested run's results, and the folds of a run that may be retried, are kept.
const KEPT_DAYS: i32 = 30;

/// Deletes the folds, hindcasts and surveys of ended runs that are no longer served. Outlooks,
/// inputs and the runs' own records stay, so that every outlook can be computed again.
pub(super) async fn prune(connection: &mut PgConnection) -> Result<()> {
    sqlx::query(
        "with expired as (
             update runs set pruned = true
             where not pruned and id not in (select run from hindcast_sets) and case
                 when state in ('waiting', 'running', 'parked') then false
                 when state = 'superseded' or (state = 'done' and purpose <> 'request') then true
                 else finished_at < now() - make_interval(days => $1)
             end
             returning id
         ),
         folds as (delete from folds where run in (select id from expired)),
         starts as (delete from job_starts where run in (select id from expired)),
         surveys as (delete from surveys where run in (select id from expired))
         delete from hindcasts where run in (select id from expired)",
    )
    .bind(KEPT_DAYS)
    .execute(connection)
    .await?;
    Ok(())
}
