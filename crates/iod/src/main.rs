//! The `iod` command.

mod archived;
mod commands;
mod database;
mod exceedance;
mod output;
mod progress;
mod source;

use std::io::Write;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::Parser;

/// Indian Ocean Dipole forecasts, with skill measured out of sample
#[derive(Parser)]
#[command(name = "iod", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// How many threads compute; by default one per core. The results are the same for any number
    #[arg(long, global = true, env = "IOD_THREADS")]
    threads: Option<NonZeroUsize>,
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // Standard error may be a pipe that has closed.
            _ = writeln!(std::io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(cli.threads.map_or(0, usize::from))
        .build_global()?;
    cli.command.run()
}
