//! Rainfall's part of a run: its places, their forecasts in each fold, and their outlooks.

mod details;
mod events;
mod outlook;
mod place;
mod run;

pub use details::{Place, RainBasis, RainDetails};
pub use events::AfterEvents;
pub(crate) use run::RainRun;
