//! What every service needs: options, logs, health, metrics and shutdown.

mod binary;
mod logging;
mod operations;
mod options;
mod outage;
mod process;
mod task;

pub use binary::{main, serve_operations};
pub use logging::Logging;
pub use operations::{operations, readiness};
pub use options::{ForecastArgs, IndexArgs};
pub use outage::retry_during_outage;
pub use process::{connect, run};
pub use task::Task;

/// Every binary links this crate. Folds take and free megabytes, which the system's allocator
/// would hand back to the kernel and fault in again each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Cancelled when the process is asked to stop.
pub type Shutdown = tokio_util::sync::CancellationToken;
