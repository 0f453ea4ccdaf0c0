//! Rainfall, as a second stage on a fold's forecasts of the poles and of ENSO.
//!
//! A [`RainFold`] is one place's record without the withheld months, and gives each season's
//! climatology. One [`RainModel`] per fold then serves every place.

mod climatology;
mod fold;
mod model;
mod ocean;
mod ridge;

pub use climatology::normal_years;
pub use fold::{DRY_SEASON_MM, RainFold, RainSeason};
pub use model::{RainDriver, RainModel};
pub use ocean::OceanFits;
