//! The predictor's steps of a run: naming the folds, and screening each.

use std::sync::Arc;

use graphile_worker::{IntoTaskHandlerResult, TaskHandler, WorkerContext};
use jobs::JobRunner;
use pipeline::Run;
use runtime::retry_during_outage;
use serde::{Deserialize, Serialize};
use store::{Job, Step};

#[derive(Serialize, Deserialize)]
pub(crate) struct PredictorJob(Job);

impl TaskHandler for PredictorJob {
    const IDENTIFIER: &'static str = Step::PREDICTOR;

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let runner = JobRunner::of(&context);
        runner.perform(self.0, |run| step(runner, self.0, run)).await
    }
}

async fn step(runner: &JobRunner, job: Job, run: Arc<Run>) -> anyhow::Result<()> {
    if let Step::Screen(init) = job.step {
        let screened = runner.compute(move || run.screen(init)).await?;
        return Ok(retry_during_outage(|| runner.store.save_screened(job.run, &screened)).await?);
    }
    retry_during_outage(|| runner.store.save_folds(job.run, run.folds())).await?;
    let (plan, folds) = (run.plan(), run.folds().len());
    tracing::info!(method = %plan.method, protocol = %plan.protocol, init = %plan.inits, folds, "Started a run");
    Ok(())
}
