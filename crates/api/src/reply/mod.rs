//! What the command line prints and the gateway serves.

mod archive;
mod filter;
mod hindcasts;
mod index;
mod issue;
mod issued;
mod operations;
mod outlook;
mod portion;
mod predictors;
mod regions;
pub mod skill;
pub mod summary;
mod threshold;
mod trigger;
pub mod verification;

pub use archive::{Archive, ArchiveEntry, ArchivePage};
pub use filter::{Filter, List, System};
pub use hindcasts::{Hindcast, Hindcasts};
pub use index::IndexReply;
pub use issue::{Clock, DEFAULT_GRACE_DAYS, Issue, Status, Withdrawal};
pub use issued::{IssuedRecord, IssuedScores, TrackRecords};
pub use operations::{RunReply, Runs, Source, Sources, Task};
pub use outlook::{OutlookReply, TargetReply};
pub use portion::Portion;
pub use predictors::Predictors;
pub use regions::RegionCollection;
pub use threshold::{Bounded, Probability, Threshold};
pub use trigger::Occasion;
pub use trigger::{Rule, Sweep, TriggerTest};
pub use verification::{CellScores, PairedTest, SystemScores, Verification};

/// A list that a backfill is still adding to says so in CSV too.
fn mark_incomplete(table: crate::write::Table, complete: bool) -> crate::write::Table {
    if complete { table } else { table.with("complete", false) }
}
