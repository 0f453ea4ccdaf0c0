//! Replies, charts and pages, for the command line and the gateway.

pub mod chart;
pub mod regions;
