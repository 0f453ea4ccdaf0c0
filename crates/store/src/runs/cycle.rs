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

/// What the predictor last planned from, for the predictand that the settings name.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Cycle {
    pub snapshot: SnapshotId,
    pub method: Method,
    #[serde(deserialize_with = "stored::field::<stored::Settings, _, _>")]
    pub settings: Settings,
    /// Absent if the data cannot give it, and then the outlook's run says why.
    #[serde(deserialize_with = "stored::field::<Option<stored::ObservedIndex>, _, _>")]
    pub observed_index: Option<ObservedIndex>,
}

/// Every run that a cycle wants to exist.
#[derive(Debug, Clone)]
pub struct CyclePlans {
    pub cycle: Cycle,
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

pub(crate) async fn cycles(executor: impl PgExecutor<'_>) -> Result<Vec<Cycle>> {
    let query = "select predictand, format, to_json(cycle)::text from cycle";
    let rows: Vec<(String, i32, String)> = sqlx::query_as(query).fetch_all(executor).await?;
    let read = |(predictand, format, json): (String, i32, String)| {
        let cycle = Format::CYCLE.check(format).and_then(|()| Ok(serde_json::from_str(&json)?));
        unreadable::skip("cycle", predictand, cycle)
    };
    Ok(rows.into_iter().filter_map(read).collect())
}

impl Store {
    /// Has the predictor plan again, which adds only what is missing.
    pub async fn request_cycle(&self) -> Result<()> {
        request_cycle(&self.pool).await
    }

    pub async fn cycle(&self, predictand: Predictand) -> Result<Option<Cycle>> {
        let all = cycles(&self.pool).await?;
        Ok(all.into_iter().find(|_| Predictand::default() == predictand))
    }

    /// Adds the wanted runs that do not exist, and supersedes those no longer wanted.
    pub async fn plan_cycle(&self, plans: &CyclePlans) -> Result<()> {
        let CyclePlans { cycle, runs } = plans;
        let predictand = Predictand::default();
        let mut transaction = self.begin_exclusive().await?;
        let recorded = sqlx::query(
            "insert into cycle (snapshot, method, settings, observed_index, format, predictand)
             select $1, $2, $3, $4::json, $5, $6 where $1 = (select max(id) from snapshots)
             on conflict (predictand) do update
             set (snapshot, method, settings, observed_index, format) = ($1, $2, $3, $4::json, $5)",
        )
        .bind(cycle.snapshot)
        .bind(cycle.method.to_string())
        .bind(Json(stored::form::<stored::Settings, _>(&cycle.settings)))
        .bind(
            cycle
                .observed_index
                .as_ref()
                .map(stored::to_json::<stored::ObservedIndex, _>)
                .transpose()?,
        )
        .bind(Format::CYCLE.0)
        .bind(predictand.to_string())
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
            supersede_others(&mut transaction, predictand, backfill, &wanted).await?;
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
            "select id from runs where id = (select max(id) from runs where (purpose, predictand) = ($1, $5))
             and (snapshot, plan, method_version) = ($2, $3, $4) and state <> 'superseded'",
        )
        .bind(purpose.to_string())
        .bind(snapshot)
        .bind(Json(stored::form::<stored::Plan, _>(&run.plan)))
        .bind(METHOD_VERSION as i32)
        .bind(run.plan.main().to_string()),
    };
    match query.fetch_optional(&mut *connection).await? {
        Some(id) => Ok(id),
        None => {
            schedule::insert(connection, run.purpose, snapshot, &run.plan, Some(&run.edition)).await
        }
    }
}

/// Of the backfills, or else of the outlooks. Requests stand while this method version can run them.
async fn supersede_others(
    connection: &mut PgConnection,
    predictand: Predictand,
    backfill: bool,
    wanted: &[RunId],
) -> Result<()> {
    let unwanted: Vec<RunId> = sqlx::query_scalar(
        "select id from runs
         where state in ('waiting', 'running', 'parked') and (purpose = 'backfill') = $1
           and id <> all($2) and (purpose <> 'request' or method_version <> $3)
           and predictand = $4",
    )
    .bind(backfill)
    .bind(wanted)
    .bind(METHOD_VERSION as i32)
    .bind(predictand.to_string())
    .fetch_all(&mut *connection)
    .await?;
    for run in unwanted {
        schedule::end(connection, run, RunState::Superseded, None).await?;
    }
    Ok(())
}
