//! Folds, model families, the blend and its calibration.
//!
//! A [`Fold`] holds a copy of the inputs from which the withheld months have been removed, and
//! fitting code receives nothing else. Each family forecasts the fold's own init and, for weights
//! and spread, the years of its inner blocks.

mod algebra;
mod calibration;
mod family;
mod fit;
mod fold;
mod method;
mod predictors;
mod protocol;
mod screen;
mod split;
mod trial;

pub use family::paper::{PaperNetwork, paper_networks};
pub use fit::{Fit, FitSettings, Prediction, fit};
pub use fold::{Fold, MIN_TRAINING_YEARS};
pub use method::{Input, Method};
pub use predictors::Predictors;
pub use protocol::Protocol;
pub use screen::{FieldScreening, screen, survey};
pub use trial::{Driver, NetworkCount, Share};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("\"{given}\" is not a {kind}; choose from {allowed}")]
    Unknown { kind: &'static str, given: String, allowed: String },
    #[error(transparent)]
    Network(#[from] ann::Error),
}
