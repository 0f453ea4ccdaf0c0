//! Which month a value belongs to. Observations, forecasts and tables all ask here.
//!
//! A reader only collects the evidence, as [`TimeSteps`] or [`ForecastSteps`]. Where the evidence
//! disagrees or leaves doubt, the answer is a refusal that names the option to settle it.

mod cf_units;
mod date;
mod doubt;
mod file_name;
mod leads;
mod steps;

pub use cf_units::{TimeUnits, days_per_unit};
pub use date::Date;
pub use doubt::Doubt;
pub use file_name::months_in_name;
pub use leads::{ForecastSteps, Leads};
pub use steps::{Stamp, StepMonths, TimeSteps};
