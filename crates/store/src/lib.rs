//! Postgres: queries, jobs and the private local cluster.
//!
//! The services meet only here. Ingest writes `inputs`, the predictor and the trainers take `runs`
//! through their steps, and the gateway reads `results`.

mod changes;
mod cluster;
mod connection;
mod error;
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

pub use cluster::{Cluster, ClusterError};
pub use connection::Store;
pub use error::{Error, Result};
pub use inputs::*;
pub use results::*;
pub use roles::SERVICES;
pub use runs::*;
pub use sources::{Download, IngestTurn, SourceState, StoredFile};
pub use tasks::Task;
pub use unreadable::unreadable_rows;
