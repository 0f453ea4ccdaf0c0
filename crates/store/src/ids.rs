//! The keys of runs and snapshots.

/// As users see it.
pub type RunId = i64;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, sqlx::Type,
)]
#[sqlx(transparent)]
pub struct SnapshotId(pub i64);
