//! Turning the newest snapshot into runs.

use climate::Predictand;
use pipeline::{METHOD_VERSION, Method, ObservedIndex, Plan, Settings};
use serde::Deserialize;
use sqlx::types::Json;
use sqlx::{PgConnection, PgExecutor};

use super::{Purpose, RunId, RunState, retention, schedule};
use crate::stored::{self, Format};
use crate::{Result, SnapshotId, Store, unreadable};

/// The queue's name for the job that plans from the newest snapshot. The schema names it too.
pub const CYCLE_JOB: &str = "cycle";

/// What the predictor last planned from.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Cycle {
    pub snapshot: SnapshotId,
    pub predictands: Vec<Predictand>,
    pub method: Method,
    #[serde(deserialize_with = "stored::field::<stored::Settings, _, _>")]
    pub settings: Settings,
}

/// Every run that a cycle wants to exist.
#[derive(Debug, Clone)]
pub struct CyclePlans {
    pub cycle: Cycle,
    /// The record of each predictand that the data give. The outlook's run says why any is missing.
    pub observed: Vec<ObservedIndex>,
    pub runs: Vec<PlannedRun>,
}

#[derive(Debug, Clone)]
pub struct PlannedRun {
    pub purpose: Purpose,
    pub plan: Plan,
    /// A backfill is not repeated while a run of the same edition stands.
    pub edition: serde_json::Value,
}

pub(crate) async fn request_cycle(executor: impl PgExecutor<'_>) -> Result<()> {
    sqlx::query("select request_cycle()").execute(executor).await?;
    Ok(())
}

pub(crate) async fn last_cycle(executor: impl PgExecutor<'_>) -> Result<Option<Cycle>> {
    let query = "select format, to_json(own)::text
        from cycle, lateral (select snapshot, predictands, method, settings) own";
    read_cycle(executor, query, |json| Ok(serde_json::from_str(json)?)).await
}

async fn read_cycle<T>(
    executor: impl PgExecutor<'_>,
    query: &'static str,
    decode: fn(&str) -> Result<T>,
) -> Result<Option<T>> {
    let row: Option<(i32, String)> = sqlx::query_as(query).fetch_optional(executor).await?;
    Ok(row.and_then(|(format, json)| {
        unreadable::skip("cycle", 1, Format::CYCLE.check(format).and_then(|()| decode(&json)))
    }))
}

impl Store {
    /// Has the predictor plan again, which adds only what is missing.
    pub async fn request_cycle(&self) -> Result<()> {
        request_cycle(&self.pool).await
    }

    pub async fn cycle(&self) -> Result<Option<Cycle>> {
        last_cycle(&self.pool).await
    }

    /// The records of the last cycle's predictands. They change only with [`Store::cycle`].
    pub async fn observed_indices(&self) -> Result<Vec<ObservedIndex>> {
        let decode = stored::from_json::<Vec<stored::ObservedIndex>, _>;
        let query = "select format, observed::text from cycle";
        Ok(read_cycle(&self.pool, query, decode).await?.unwrap_or_default())
    }

    /// Adds the wanted runs that do not exist, and supersedes those no longer wanted.
    pub async fn plan_cycle(&self, plans: &CyclePlans) -> Result<()> {
        let CyclePlans { cycle, observed, runs } = plans;
        let observed = stored::to_json::<Vec<stored::ObservedIndex>, _>(observed)?;
        let mut transaction = self.begin_exclusive().await?;
        let recorded = sqlx::query(
            "insert into cycle (snapshot, predictands, method, settings, observed, format)
             select $1, $2, $3, $4, $5::json, $6 where $1 = (select max(id) from snapshots)
             on conflict (only_row) do update
             set (snapshot, predictands, method, settings, observed, format)
                 = ($1, $2, $3, $4, excluded.observed, $6)",
        )
        .bind(cycle.snapshot)
        .bind(Vec::from_iter(cycle.predictands.iter().map(Predictand::to_string)))
        .bind(cycle.method.to_string())
        .bind(Json(stored::form::<stored::Settings, _>(&cycle.settings)))
        .bind(observed)
        .bind(Format::CYCLE.0)
        .execute(&mut *transaction)
        .await?;
        if recorded.rows_affected() == 0 {
            // A newer snapshot has come, with a job of its own.
            return Ok(());
        }

        let (backfills, outlooks): (Vec<_>, Vec<_>) =
            runs.iter().partition(|run| run.purpose == Purpose::Backfill);
        for (planned, backfill) in [(outlooks, false), (backfills, true)] {
            let mut wanted = Vec::new();
            for run in planned {
                wanted.push(find_or_insert(&mut transaction, cycle.snapshot, run).await?);
            }
            supersede_others(&mut transaction, backfill, &wanted).await?;
        }
        retention::drop_outdated_hindcasts(&mut transaction, plans).await?;
        retention::prune(&mut transaction).await?;
        schedule::advance(transaction).await
    }
}

async fn find_or_insert(
    connection: &mut PgConnection,
    snapshot: SnapshotId,
    run: &PlannedRun,
) -> Result<RunId> {
    let query = match run.purpose {
        // One that failed, was stopped or has been displaced gets another try on newer data.
        Purpose::Backfill => sqlx::query_scalar(
            "select id from runs where edition = $1 and state <> 'superseded' and (
                 state in ('waiting', 'running', 'parked')
                 or (state = 'done' and not pruned)
                 or (state <> 'done' and snapshot = $2)
             ) order by id desc limit 1",
        )
        .bind(&run.edition)
        .bind(snapshot),
        // Only the last counts, so that going back to earlier settings publishes again.
        purpose => sqlx::query_scalar(
            "select id from runs where id = (select max(id) from runs where purpose = $1)
             and (snapshot, plan, method_version) = ($2, $3, $4) and state <> 'superseded'",
        )
        .bind(purpose.to_string())
        .bind(snapshot)
        .bind(Json(stored::form::<stored::Plan, _>(&run.plan)))
        .bind(METHOD_VERSION as i32),
    };
    match query.fetch_optional(&mut *connection).await? {
        Some(id) => Ok(id),
        None => {
            schedule::insert(connection, run.purpose, snapshot, &run.plan, Some(&run.edition)).await
        }
    }
}

/// Ends the unfinished runs that are not `wanted`: backfills if `backfill`, and otherwise the rest.
/// A requested run is ended only if it is of another method version.
async fn supersede_others(
    connection: &mut PgConnection,
    backfill: bool,
    wanted: &[RunId],
) -> Result<()> {
    let unwanted: Vec<RunId> = sqlx::query_scalar(
        "select id from runs
         where state in ('waiting', 'running', 'parked') and (purpose = 'backfill') = $1
           and id <> all($2) and (purpose <> 'request' or method_version <> $3)",
    )
    .bind(backfill)
    .bind(wanted)
    .bind(METHOD_VERSION as i32)
    .fetch_all(&mut *connection)
    .await?;
    for run in unwanted {
        schedule::end(connection, run, RunState::Superseded, None).await?;
    }
    Ok(())
}
