//! Replies, charts and pages, for the command line and the gateway.

mod catalogue;
mod chart;
mod error;
mod figure;
mod format;
pub mod page;
pub mod regions;
pub mod reply;
pub mod reproduce;
mod words;

pub use catalogue::{AnomalyMap, Catalogue};
pub use chart::{Chart, SAMPLE_STAMP};
pub use error::Error;
pub use format::{Format, Reply};
pub use words::{legal_xml, number};
