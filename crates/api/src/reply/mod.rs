//! What the command line prints and the gateway serves.

mod archive;
mod exceedance;
mod hindcasts;
mod index;
mod issued;
mod operations;
mod outlook;
mod pagination;
mod predictands;
mod predictors;
pub mod rain;
mod regions;
pub mod summary;
mod trigger;
mod verification;

pub use archive::{ArchiveEntry, ArchivePage};
pub use exceedance::Exceedance;
pub use hindcasts::{Hindcast, Hindcasts};
pub use index::IndexReply;
pub use issued::{IssuedRecord, IssuedScores};
pub use operations::{RunReply, Runs, Source, Sources, Task};
pub use outlook::{OutlookReply, TargetReply};
pub use pagination::Pagination;
pub use predictands::Predictands;
pub use predictors::Predictors;
pub use regions::RegionCollection;
pub use trigger::{Sweep, TriggerTest};
pub use verification::Verification;
