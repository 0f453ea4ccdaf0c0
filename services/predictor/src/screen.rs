//! The predictor's steps of a run: naming the folds, and screening each.

use std::sync::Arc;

use graphile_worker::{IntoTaskHandlerResult, TaskHandler, WorkerContext};
use pipeline::Run;
use serde::{Deserialize, Serialize};
use service::{Workbench, persist};
use store::{Job, Step};

#[derive(Serialize, Deserialize)]
pub(crate) struct PredictorJob(Job);

impl TaskHandler for PredictorJob {
    const IDENTIFIER: &'static str = Step::PREDICTOR;

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let bench = Workbench::of(&context);
        bench.perform(self.0, |run| step(bench, self.0, run)).await
    }
}

async fn step(bench: &Workbench, job: Job, run: Arc<Run>) -> anyhow::Result<()> {
    if let Step::Screen(init) = job.step {
        let screened = bench.compute(move || run.screen(init)).await?;
        return Ok(persist(|| bench.store.save_screened(job.run, &screened)).await?);
    }
    persist(|| bench.store.save_folds(job.run, run.folds())).await?;
    let (plan, folds) = (run.plan(), run.folds().len());
    tracing::info!(method = %plan.method, protocol = %plan.protocol, init = %plan.inits, folds, "Started a run");
    Ok(())
}
