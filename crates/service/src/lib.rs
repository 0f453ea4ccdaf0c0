//! What every service needs: settings, tracing, health, metrics and shutdown.

mod binary;
mod logging;
mod operations;
mod process;

pub use binary::main;
pub use logging::Logging;
pub use operations::{operations, render_metrics};
pub use process::{connect, run};

/// Cancelled when the process is asked to stop.
pub type Shutdown = tokio_util::sync::CancellationToken;
