//! Postgres: what is stored, and the queries on it.
//!
//! The services meet only here. Ingest writes `inputs`, the predictor and the trainers take `runs`
//! through their steps, and the gateway reads `results`.

mod changes;
mod connection;
mod error;
mod ids;
mod inputs;
mod results;
mod roles;
mod runs;
mod sources;
mod stored;
mod tasks;
#[cfg(feature = "testing")]
pub mod testing;
mod unreadable;

pub use connection::Store;
pub use error::{Error, Result};
pub use ids::{RunId, SnapshotId};
pub use inputs::*;
pub use results::*;
pub use roles::SERVICES;
pub use runs::*;
pub use sources::{Download, IngestLock, SourceState, StoredFile, StoredRainFile};
pub use tasks::Task;
pub use unreadable::unreadable_rows;
