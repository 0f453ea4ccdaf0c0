//! An operator's word on a month, which overrules the gate's.

use anyhow::{Context, bail, ensure};
use chrono::Utc;
use climate::{InputKey, Month, SST};
use store::Hold;

use crate::database::Database;

#[derive(clap::Args)]
pub struct Decision {
    /// Such as 2026-07
    month: Month,
    /// Which input, such as ssh [default: the only one that is held back; for reject, sst]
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
                hold.month == month && input.as_ref().is_none_or(|name| name == hold.input.name())
            });
            // What the gate holds back now goes before an earlier version that was rejected.
            holds.sort_by_key(|hold| (hold.accepted_at, hold.rejected_at));
            let Some(first) = holds.first().cloned() else {
                bail!("nothing of {month} is held back; `iod status` lists what is");
            };
            let names: Vec<&str> = holds.iter().map(|hold| hold.input.name()).collect();
            ensure!(
                holds.iter().all(|hold| hold.input == first.input),
                "{month} is held back of {}; choose one with --input",
                names.join(" and ")
            );
            let accepted = Hold { accepted_at: Some(Utc::now()), rejected_at: None, ..first };
            store.decide(&accepted).await?;
            eprintln!("Accepted: {}. A running ingest acts on it now.", accepted.reason);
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
                (input.name() == name).then_some((input, change))
            };
            let found = inputs.into_iter().find_map(in_use);
            let (input, change) =
                found.with_context(|| format!("no {name} of {month} is in use"))?;
            let reason = format!("{name} of {month} is held back: it was rejected by an operator");
            let (accepted_at, rejected_at) = (None, Some(Utc::now()));
            store.decide(&Hold { input, month, change, reason, accepted_at, rejected_at }).await?;
            eprintln!("The {name} of {month} is left out until its source corrects it.");
            Ok(())
        })
    }
}
