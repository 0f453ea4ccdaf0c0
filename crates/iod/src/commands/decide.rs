//! An operator's word on a month, which overrules the gate's.

use anyhow::{bail, ensure};
use chrono::Utc;
use climate::{InputKey, Month, SST};
use store::Hold;

use crate::database::Database;

#[derive(clap::Args)]
pub struct Decision {
    /// Such as 2026-07
    month: Month,
    /// Which input, such as ssh, rain or rain:PLACE [default: the only one that is held back; for reject, sst]
    #[arg(long)]
    input: Option<String>,
    #[command(flatten)]
    database: Database,
}

impl Decision {
    pub fn accept(self) -> anyhow::Result<()> {
        let Self { month, input, database } = self;
        database.operate(async |store| {
            let mut holds = store.holds().await?;
            holds.retain(|hold| {
                hold.month == month
                    && input.as_ref().is_none_or(|name| is_called(&hold.input, name))
            });
            // What the gate holds back now goes before an earlier version that was rejected.
            holds.sort_by_key(|hold| (hold.input.clone(), hold.accepted_at, hold.rejected_at));
            holds.dedup_by_key(|hold| hold.input.clone());
            let Some(first) = holds.first().cloned() else {
                bail!("nothing of {month} is held back; `iod status` lists what is");
            };
            let mut names: Vec<&str> = holds.iter().map(|hold| hold.input.name()).collect();
            names.dedup();
            ensure!(
                names.len() == 1,
                "{month} is held back of {}; choose one with --input",
                names.join(" and ")
            );
            let others = match holds.len() - 1 {
                0 => String::new(),
                count => format!(" (and {count} more places)"),
            };
            let accept = |hold| Hold { accepted_at: Some(Utc::now()), rejected_at: None, ..hold };
            store.decide(&Vec::from_iter(holds.into_iter().map(accept))).await?;
            eprintln!("Accepted: {}{others}. A running ingest acts on it now.", first.reason);
            Ok(())
        })
    }

    pub fn reject(self) -> anyhow::Result<()> {
        let (month, name) = (self.month, self.input.as_deref().unwrap_or(SST));
        self.database.operate(async |store| {
            let snapshot = store.newest_snapshot().await?.ok_or(store::Error::NoSnapshot)?;
            let inputs = store.contents(&store.manifest(snapshot.id).await?).await?;
            let in_use = |(input, contents): (InputKey, store::Contents)| {
                let change = contents.months.get(&month)?.to_string();
                let reason = format!(
                    "{} of {month} is held back: it was rejected by an operator",
                    input.label()
                );
                let (accepted_at, rejected_at) = (None, Some(Utc::now()));
                is_called(&input, name).then_some(Hold {
                    input,
                    month,
                    change,
                    reason,
                    accepted_at,
                    rejected_at,
                })
            };
            let holds: Vec<Hold> = inputs.into_iter().filter_map(in_use).collect();
            ensure!(!holds.is_empty(), "no {name} of {month} is in use");
            store.decide(&holds).await?;
            eprintln!("The {name} of {month} is left out until its source corrects it.");
            Ok(())
        })
    }
}

fn is_called(input: &InputKey, name: &str) -> bool {
    input.name() == name || input.to_string() == name
}
