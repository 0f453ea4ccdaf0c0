//! Observations and other systems' forecasts, by revision, and the snapshots that runs start from.

mod cells;
mod frames;
mod key;
mod load;
mod series;
mod snapshots;

pub use frames::{FrameBatch, NewFrame};
pub use key::InputKey;
pub use snapshots::{Manifest, Snapshot, SnapshotId};

/// The revision that holds what was given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stored {
    pub id: i64,
    /// False if the newest revision already had the same values.
    pub added: bool,
}
