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
    let (predictand, given) = (Predictand::default(), settings.forecast.settings());
    given.check()?;
    let describe = |index: IndexOptions| match index.detrend {
        true => "--detrend".to_owned(),
        false => format!("--base {}", index.base),
    };
    let published = retry_during_outage(|| store.newest_outlook(predictand)).await?.is_some();
    if let Some(cycle) =
        retry_during_outage(|| store.cycle(predictand)).await?.filter(|_| published)
    {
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
    // One from before the gate may hold a spoilt month. Ingest's first pass replaces it.
    let snapshot =
        retry_during_outage(|| runner.store.newest_snapshot()).await?.filter(|own| own.gated);
    let Some(snapshot) = snapshot else { return Ok(()) };
    let withdrawals = retry_during_outage(|| runner.store.withdrawals()).await?.len();
    let inputs = runner.snapshot(snapshot.id).await?;
    let own = settings.forecast.settings();
    let observed_index = ObservedIndex::new(&inputs, Predictand::default(), own.index).ok();
    let cycle = Cycle {
        snapshot: snapshot.id,
        method: settings.method.clone(),
        settings: own,
        observed_index,
    };
    let plans = CyclePlans { cycle, runs: plans::wanted(&inputs, settings, withdrawals) };
    retry_during_outage(|| runner.store.plan_cycle(&plans)).await?;
    Ok(())
}
