use anyhow::ensure;
use chrono::Utc;
use ingest::{FeedOptions, Finding};

use crate::output::deliver;

/// Look at the providers' feeds
#[derive(clap::Args)]
pub struct Sources {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Try each feed with the smallest request, and print what was found
    Check(FeedOptions),
}

impl Sources {
    pub fn run(self) -> anyhow::Result<()> {
        let Action::Check(options) = self.action;
        let findings =
            tokio::runtime::Runtime::new()?.block_on(ingest::check(&options, Utc::now()))?;
        deliver(None, findings.iter().map(describe).collect::<String>().as_bytes())?;
        let failing: Vec<&Finding> =
            findings.iter().filter(|finding| finding.outcome.is_err()).collect();
        let consequence = match failing.iter().any(|finding| finding.required) {
            true => "no new outlook can be made without the SST",
            false => "outlooks are made without them",
        };
        ensure!(
            failing.is_empty(),
            "{} of {} feeds are failing; {consequence}",
            failing.len(),
            findings.len()
        );
        Ok(())
    }
}

fn describe(Finding { feed, address, outcome, .. }: &Finding) -> String {
    let (verdict, text) = match outcome {
        Ok(found) => ("ok", found),
        Err(cause) => ("FAILING", cause),
    };
    format!("{feed:<11}{verdict:<9}{text}\n{:20}{address}\n", "")
}
