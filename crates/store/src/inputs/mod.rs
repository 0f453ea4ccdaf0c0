//! Observations and other systems' forecasts, by revision, and the snapshots that runs start from.

mod byte_shuffle;
mod contents;
mod frames;
mod holds;
mod load;
mod rain;
mod series;
mod snapshots;

pub use climate::InputKey;
pub use contents::{Content, Contents};
pub use frames::PackedFrame;
pub use holds::Hold;
pub use series::IndexValues;
pub(crate) use snapshots::list_missing;
pub use snapshots::{Manifest, Snapshot};

/// The revision that holds what was given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Revision {
    pub id: i64,
    /// False if the newest revision already had the same values.
    pub added: bool,
}
