//! Judges forecasts: compares methods on their hindcasts, back-tests triggers, and keeps the record
//! of the outlooks that were issued.

mod cells;
mod error;
mod filter;
mod issued;
mod scorecard;
mod threshold;
mod trigger;

pub use cells::{Cell, Cells, TargetKind, keep_shared};
pub use error::Error;
pub use filter::{Filter, ForecastSystem, List};
pub use issued::*;
pub use scorecard::{CellScores, PairedTest, Scorecard, SystemScores, networks_behind};
pub use threshold::{Probability, Side, Threshold};
pub use trigger::{BackTest, Rule, SweepStep, TriggerYear};
