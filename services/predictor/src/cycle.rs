//! The job that plans from the newest snapshot.

use climate::Predictand;
use graphile_worker::{IntoTaskHandlerResult, TaskHandler, WorkerContext};
use jobs::JobRunner;
use pipeline::{IndexOptions, ObservedIndex};
use runtime::retry_during_outage;
use serde::{Deserialize, Serialize};
use store::{Cycle, CyclePlans, Store};

use crate::{Settings, plans};

/// Refuses a second definition of the index, and plans again in case a setting has changed.
pub(crate) async fn resume(store: &Store, settings: &Settings) -> anyhow::Result<()> {
    let given = settings.forecast.settings();
    given.check()?;
    let describe = |index: IndexOptions| match index.detrend {
        true => "--detrend".to_owned(),
        false => format!("--base {}", index.base),
    };
    let published = retry_during_outage(|| store.newest_outlook(Predictand::DMI)).await?.is_some();
    if let Some(cycle) = retry_during_outage(|| store.cycle()).await?.filter(|_| published) {
        let (held, given) = (describe(cycle.settings.index), describe(given.index));
        if held != given {
            return Err(store::Error::SecondIndex { held, given }.into());
        }
    }
    Ok(retry_during_outage(|| store.request_cycle()).await?)
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CycleJob {}

impl TaskHandler for CycleJob {
    const IDENTIFIER: &'static str = store::CYCLE_JOB;

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let settings = context.get_ext().expect("the predictor adds its settings");
        plan(JobRunner::of(&context), settings)
            .await
            .map_err(|error| format!("cannot plan: {error}"))
    }
}

async fn plan(runner: &JobRunner, settings: &Settings) -> anyhow::Result<()> {
    // A snapshot that an earlier release stored unchecked may hold a spoilt month. Ingest's first
    // pass checks the months and replaces it.
    let snapshot =
        retry_during_outage(|| runner.store.newest_snapshot()).await?.filter(|own| own.gated);
    let Some(snapshot) = snapshot else { return Ok(()) };
    let withdrawals = retry_during_outage(|| runner.store.withdrawals()).await?.len();
    let inputs = runner.snapshot(snapshot.id).await?;
    let (predictands, own) = (plans::predictands(&inputs, settings), settings.forecast.settings());
    let record = |predictand: &Predictand| ObservedIndex::new(&inputs, *predictand, own.index).ok();
    let observed = predictands.iter().filter_map(record).collect();
    let cycle = Cycle {
        snapshot: snapshot.id,
        predictands,
        method: settings.method.clone(),
        settings: own,
    };
    let plans = CyclePlans { cycle, observed, runs: plans::wanted(&inputs, settings, withdrawals) };
    retry_during_outage(|| runner.store.plan_cycle(&plans)).await?;
    Ok(())
}
