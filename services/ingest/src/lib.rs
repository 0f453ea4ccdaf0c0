//! Fetches, validates and stores observations.
//!
//! A `feed` is a provider's data, described as a list of files. `retrieve` brings one of them to
//! disk through the one `download`er, and `decode` checks it and packs its `frames`. A `pass` does
//! that for whatever is due, reviews the result, and ends with a snapshot if anything changed.
//! `schedule` makes one pass after another.

mod commands;
mod decode;
mod download;
mod failure;
mod feed;
mod frames;
mod pass;
mod retrieve;
mod schedule;
mod secret;
mod settings;

pub use commands::check::{Finding, check};
pub use commands::fetch::{Fetched, fetch};
pub use download::RetryPolicy;
pub use pass::{Ingest, PassOutcome};
pub use schedule::run;
pub use settings::{FeedOptions, Settings};
