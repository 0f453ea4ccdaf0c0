//! What every service needs: settings, tracing, health, metrics, shutdown, and a way to
//! take jobs from the queue.

mod binary;
mod logging;
mod operations;
mod process;
mod worker;

pub use binary::main;
pub use logging::Logging;
pub use operations::{operations, readiness, render_metrics};
pub use process::{connect, run};
pub use worker::{Workbench, WorkerSettings, persist, work};

/// Cancelled when the process is asked to stop.
pub type Shutdown = tokio_util::sync::CancellationToken;
