use anyhow::ensure;

use crate::archived::Archived;
use crate::database::Database;

const LONGEST_REASON: usize = 500;

/// Mark a published outlook as wrong, for good. It keeps its address, and the one before is served
#[derive(clap::Args)]
pub struct Withdraw {
    #[command(flatten)]
    outlook: Archived,
    /// Why, in a sentence. Every reply and the feed show it
    #[arg(long, value_parser = reason)]
    reason: String,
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
            let issue = self.outlook.find(store).await?.issue;
            let all_predictands = self.outlook.predictand.is_none();
            let others = store.withdraw(&issue, &self.reason, all_predictands).await?;
            eprintln!(
                "Revision {} of {} by {} is withdrawn",
                issue.revision, issue.init, issue.method
            );
            if others > 0 {
                eprintln!("So are {others} outlooks of other predictands that came with it");
            }
            if let Some(served) =
                store.newest_outlook(issue.predictand).await?.map(|newest| newest.issue)
            {
                let mark = if served.withdrawn { ", marked as withdrawn" } else { "" };
                eprintln!("Revision {} of {} is served{mark}", served.revision, served.init);
            }
            Ok(())
        })
    }
}
