//! Fits each fold and publishes outlooks. Any number of trainers, on any hosts, share the work.

use std::sync::Arc;

use graphile_worker::{IntoTaskHandlerResult, TaskHandler, WorkerContext};
use jobs::{JobRunner, WorkerSettings};
use pipeline::{Fitted, Forecast, LeftOut, Method, Plan, Publication, Run};
use runtime::{Shutdown, retry_during_outage};
use serde::{Deserialize, Serialize};
use store::{Job, RunId, Step, Store};

pub async fn run(store: Store, settings: WorkerSettings, shutdown: Shutdown) -> anyhow::Result<()> {
    JobRunner::work(store, Step::TRAINER, settings, &shutdown, |options| {
        options.define_job::<TrainerJob>()
    })
    .await
}

#[derive(Serialize, Deserialize)]
struct TrainerJob(Job);

impl TaskHandler for TrainerJob {
    const IDENTIFIER: &'static str = Step::TRAINER;

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let runner = JobRunner::of(&context);
        runner.perform(self.0, |run| step(runner, self.0, run)).await
    }
}

async fn step(runner: &JobRunner, job: Job, run: Arc<Run>) -> anyhow::Result<()> {
    let Step::Fit(init) = job.step else { return publish(runner, job.run, run).await };
    if let Some(screened) = retry_during_outage(|| runner.store.fold_to_fit(job.run, init)).await? {
        let fitted = runner.compute(move || run.fit(&screened)).await?;
        retry_during_outage(|| runner.store.save_fitted(job.run, &fitted)).await?;
    }
    Ok(())
}

async fn publish(runner: &JobRunner, id: RunId, run: Arc<Run>) -> anyhow::Result<()> {
    let (screened, fitted) = retry_during_outage(|| runner.store.fitted_folds(id)).await?;
    let summarise = move || {
        let (publication, surveys) =
            rayon::join(|| publication(&run, &fitted), || run.survey(&screened));
        let publication = publication?;
        run.check_forecasts(&fitted)?;
        Ok((run, publication, fitted, surveys?))
    };
    let (run, publication, mut fitted, surveys) = runner.compute(summarise).await?;
    let plan = run.plan();
    for LeftOut { predictand, reason } in &publication.left_out {
        anyhow::ensure!(*predictand != plan.main(), "{reason}");
        if plan.issue.is_some() {
            tracing::warn!(%predictand, reason, "Left out of the outlook");
        }
    }
    for fold in &mut fitted {
        fold.forecasts.retain(|forecast| is_served(plan, forecast));
    }
    let revisions =
        retry_during_outage(|| runner.store.publish(id, &publication, &fitted, &surveys)).await?;
    match plan.issue.filter(|_| !revisions.is_empty()) {
        Some(init) => {
            let (revision, predictands) = (revisions.get(&plan.main()), revisions.len());
            tracing::info!(method = %plan.method, %init, revision, predictands, "Published an outlook");
        }
        None => tracing::info!("Finished a run"),
    }
    Ok(())
}

/// A run of hindcasts alone has no outlooks.
fn publication(run: &Run, fitted: &[Fitted]) -> Result<Publication, pipeline::Error> {
    match run.plan().issue {
        Some(_) => run.publish(fitted),
        None => Ok(Publication { outlooks: Vec::new(), left_out: run.left_out().to_vec() }),
    }
}

/// The gateway holds every hindcast in memory, so only the main predictand keeps those of each of the
/// blend's members.
fn is_served(plan: &Plan, forecast: &Forecast) -> bool {
    forecast.predictand == plan.main()
        || [&plan.method, &Method::PERSISTENCE, &Method::CLIMATOLOGY].contains(&&forecast.method)
}
