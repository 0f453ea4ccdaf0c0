//! The replies of the command line and the gateway, in every format.

mod catalogue;
mod error;
pub mod figure;
mod format;
pub mod reply;
pub mod words;
pub mod write;

pub use catalogue::{AnomalyMap, Catalogue};
pub use error::Error;
pub use format::{Format, Reply};
