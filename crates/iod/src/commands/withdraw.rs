use anyhow::{Context, ensure};
use climate::Month;
use pipeline::Method;

use crate::database::Database;

const LONGEST_REASON: usize = 500;

/// Mark a published outlook as wrong, for good. It keeps its address, and the one before is served
#[derive(clap::Args)]
pub struct Withdraw {
    /// The outlook's init, such as 2026-07
    init: Month,
    /// Why, in a sentence. Every reply and the feed show it
    #[arg(long, value_parser = reason)]
    reason: String,
    /// By default the last
    #[arg(long)]
    revision: Option<u32>,
    /// By default that of the monthly outlook
    #[arg(long)]
    method: Option<Method>,
    #[command(flatten)]
    database: Database,
}

fn reason(text: &str) -> anyhow::Result<String> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let length = text.chars().count();
    ensure!((1..=LONGEST_REASON).contains(&length), "must have 1 to {LONGEST_REASON} characters");
    ensure!(!text.contains(char::is_control), "must have no control characters");
    Ok(text)
}

impl Withdraw {
    pub fn run(self) -> anyhow::Result<()> {
        self.database.operate(async |store| {
            let found = store.outlook(self.method.as_ref(), self.init, self.revision).await?;
            let issue = found.context("the archive has no such outlook")?.issue;
            store.withdraw(&issue, &self.reason).await?;
            eprintln!(
                "Revision {} of {} by {} is withdrawn",
                issue.revision, issue.init, issue.method
            );
            if let Some(served) = store.newest_outlook().await?.map(|newest| newest.issue) {
                let mark = if served.withdrawn { ", marked as withdrawn" } else { "" };
                eprintln!("Revision {} of {} is served{mark}", served.revision, served.init);
            }
            Ok(())
        })
    }
}
