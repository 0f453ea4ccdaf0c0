//! The replies of the command line and the gateway, in every format.

pub mod address;
mod error;
pub mod figure;
mod format;
mod provenance;
pub mod reply;
pub mod schema;
mod several;
pub mod table;
pub mod words;
pub mod write;

pub use error::Error;
pub use format::{Format, Reply};
pub use provenance::Provenance;
pub use several::Several;
