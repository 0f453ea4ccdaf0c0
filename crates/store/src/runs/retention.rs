//! What is deleted, so that the database does not grow without bound.

use pipeline::{METHOD_VERSION, Plan};
use sqlx::PgConnection;

use super::{CyclePlans, Purpose, record};
use crate::{Result, results};

/// How long a requested run's results, and the folds of a run that may be retried, are kept.
const KEPT_DAYS: i32 = 30;

/// Stops serving the hindcasts that no longer describe the forecast: those of other settings, and
/// those of another predictand, method, method version or list of inputs unless a planned run replaces them.
pub(super) async fn drop_outdated_hindcasts(
    connection: &mut PgConnection,
    plans: &CyclePlans,
) -> Result<()> {
    let mut sets = results::sets(&mut *connection).await?;
    sets.sort_by_key(|set| set.run);
    for sets in sets.chunk_by(|a, b| a.run == b.run) {
        let Some(run) = record::find(&mut *connection, sets[0].run).await? else { continue };
        let stays_right = run.method_version == METHOD_VERSION
            && !(run.purpose != Purpose::Backfill && had_late_inputs(connection, run.id).await?);
        for set in sets {
            let computes = |plan: &&Plan| {
                plan.protocol == set.protocol
                    && plan.predictands.contains(&set.predictand)
                    && plan.methods().contains(&set.method)
            };
            let planned = || plans.runs.iter().map(|run| &run.plan).filter(computes);
            let replaced = planned().any(|plan| plan.inits.contains(set.init_month));
            let kept = replaced || (stays_right && planned().next().is_some());
            if run.plan.settings != plans.cycle.settings || !kept {
                results::stop_serving(connection, set).await?;
            }
        }
    }
    Ok(())
}

/// An outlook's hindcasts leave out the inputs that its own init lacked.
async fn had_late_inputs(connection: &mut PgConnection, run: super::RunId) -> Result<bool> {
    let query = "select coalesce(edition -> 'late' <> '[]', false) from runs where id = $1";
    Ok(sqlx::query_scalar(query).bind(run).fetch_one(connection).await?)
}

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
