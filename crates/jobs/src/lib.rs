//! Takes the steps of runs from the queue, and computes them.

mod queue;
mod runner;

pub use runner::JobRunner;

/// What the predictor and the trainer have in common. None of it changes a forecast.
#[derive(Debug, Clone, Copy, clap::Args)]
pub struct WorkerSettings {
    /// Give a worker's jobs to others once it has been silent for this long
    #[arg(
        long,
        env = "IOD_LEASE",
        value_name = "SECONDS",
        default_value_t = Self::default().lease,
        value_parser = clap::value_parser!(u64).range(6..=3600)
    )]
    pub lease: u64,
}

impl Default for WorkerSettings {
    fn default() -> Self {
        Self { lease: 30 }
    }
}
