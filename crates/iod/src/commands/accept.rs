use anyhow::{bail, ensure};
use climate::Month;

use crate::database::Database;

/// Let in a month that was held back, or confirm that a source has dropped months from that one on
#[derive(clap::Args)]
pub struct Accept {
    /// As `iod status` names it, such as 2026-07
    month: Month,
    /// Which input, such as sst or ssh, if that month of several is held back
    #[arg(long)]
    input: Option<String>,
    #[command(flatten)]
    database: Database,
}

impl Accept {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { month, input, database } = self;
        database.operate(async |store| {
            let mut holds = store.holds().await?;
            holds.retain(|hold| {
                hold.month == month && input.as_ref().is_none_or(|name| name == hold.input.name())
            });
            let Some(first) = holds.first() else {
                bail!("nothing of {month} is held back; `iod status` lists what is");
            };
            let names: Vec<&str> = holds.iter().map(|hold| hold.input.name()).collect();
            ensure!(
                holds.iter().all(|hold| hold.input == first.input),
                "{month} is held back of {}; choose one with --input",
                names.join(" and ")
            );
            store.accept_hold(first).await?;
            eprintln!("Accepted: {}. A running ingest acts on it now.", first.reason);
            Ok(())
        })
    }
}
