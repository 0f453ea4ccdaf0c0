use std::io::{IsTerminal, stderr};

use tracing_subscriber::EnvFilter;

/// The job engine and the driver narrate every job and notice, and repeat the errors that
/// `Task` logs.
const DEFAULT_FILTER: &str = "info,graphile_worker=off,graphile_worker_recovery=warn,sqlx=error";

/// How a process writes its log, which goes to standard error.
#[derive(Debug, Clone, clap::Args)]
pub struct Logging {
    /// How to write the log; RUST_LOG chooses what is written
    #[arg(long, env = "IOD_LOG_FORMAT", value_enum, default_value_t = Format::Text)]
    log_format: Format,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Logging {
    pub fn install(&self) {
        let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| DEFAULT_FILTER.into());
        let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(stderr);
        // Complaining of a closed pipe on that same pipe would panic in whatever task is logging.
        let log = log.log_internal_errors(false);
        match self.log_format {
            Format::Text => log.with_target(false).with_ansi(stderr().is_terminal()).init(),
            Format::Json => log.json().flatten_event(true).with_span_list(false).init(),
        }
    }
}
