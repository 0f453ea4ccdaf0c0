//! Fits each fold and publishes outlooks. Any number of trainers, on any hosts, share the work.

use std::sync::Arc;

use graphile_worker::{IntoTaskHandlerResult, TaskHandler, WorkerContext};
use jobs::{JobRunner, WorkerSettings};
use pipeline::Run;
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
        let outlook =
            || run.plan().issue.map(|_| run.outlook(run.plan().main(), &fitted)).transpose();
        let (outlook, surveys) = rayon::join(outlook, || run.survey(&screened));
        let outlook = outlook?;
        run.check_forecasts(&fitted)?;
        Ok((outlook, fitted, surveys?))
    };
    let (outlook, fitted, surveys) = runner.compute(summarise).await?;
    let revision =
        retry_during_outage(|| runner.store.publish(id, outlook.as_ref(), &fitted, &surveys))
            .await?;
    match outlook.zip(revision) {
        Some((outlook, revision)) => {
            tracing::info!(method = %outlook.method, init = %outlook.init, revision, "Published an outlook");
        }
        None => tracing::info!("Finished a run"),
    }
    Ok(())
}
