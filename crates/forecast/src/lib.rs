//! Folds, model families, the blend and its calibration.
//!
//! A [`Fold`] is a copy of the inputs without the months that its forecast is scored on. It is split
//! again for nested cross-validation: the *outer* split forecasts the fold's own init, and each
//! *inner* split forecasts a block of other years. A model is fitted once per split, on
//! `TrainingData` that lack the split's hidden months. The inner errors set the blend's weights
//! and the width of the forecast.

mod calibration;
mod cross_validation;
mod error;
mod family;
mod fit;
mod fold;
mod math;
mod method;
mod model;
mod predictors;
mod priors;
mod protocol;
mod rain;
mod screen;
mod split;
mod sum;
#[cfg(test)]
mod tests;
mod warming;

pub use cross_validation::NetworkCount;
pub use error::Error;
pub use family::paper::{PaperNetwork, paper_networks};
pub use family::{FitSettings, Input};
pub use fit::{Fit, Prediction, Share, fit};
pub use fold::{Fold, MIN_TRAINING_YEARS};
pub use method::Method;
pub use model::Contribution;
pub use predictors::Predictors;
pub use protocol::Protocol;
pub use rain::{
    DRY_SEASON_MM, OceanFits, RainDriver, RainFold, RainModel, RainSeason, normal_years,
};
pub use screen::{FieldScreening, screen, screen_outer};
