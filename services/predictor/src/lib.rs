//! Plans the runs that each snapshot calls for, and screens predictor regions inside their folds.

mod cycle;
mod gauges;
mod plans;
mod screen;

use climate::PredictandList;
use jobs::{JobRunner, WorkerSettings};
use pipeline::Method;
use runtime::{ForecastArgs, Shutdown, Task};
use store::{Step, Store};

#[derive(Debug, Clone, clap::Args)]
#[group(id = "predictor")]
pub struct Settings {
    /// What is forecast besides the DMI, such as `nino34,rain` [default: every index, and the rain of every place]
    #[arg(long, env = "IOD_PREDICTAND", value_name = "NAME,…")]
    pub predictand: Option<PredictandList>,
    /// The method of the monthly outlook
    #[arg(long, env = "IOD_METHOD", default_value_t)]
    pub method: Method,
    #[command(flatten)]
    pub forecast: ForecastArgs,
    /// Compute only the monthly outlook: no other init months, and not the paper's method
    #[arg(long, env = "IOD_NO_BACKFILL")]
    pub no_backfill: bool,
    #[command(flatten)]
    pub worker: WorkerSettings,
}

pub async fn run(store: Store, settings: Settings, shutdown: Shutdown) -> anyhow::Result<()> {
    match shutdown.run_until_cancelled(cycle::resume(&store, &settings)).await {
        None => return Ok(()),
        Some(Ok(())) => {}
        Some(Err(refusal)) => {
            Task::new(&store, Step::PREDICTOR).failed(&refusal.to_string()).await;
            return Err(refusal);
        }
    }
    let working =
        JobRunner::work(store.clone(), Step::PREDICTOR, settings.worker, &shutdown, |options| {
            options
                .add_extension(settings.clone())
                .define_job::<cycle::CycleJob>()
                .define_job::<screen::PredictorJob>()
        });
    tokio::select! {
        outcome = working => outcome,
        never = gauges::report(&store) => match never {},
    }
}
