//! Which month a value belongs to. Observations, forecasts and tables all ask here.
//!
//! A reader only collects the evidence, as [`TimeSteps`] or [`ForecastSteps`]. Where the evidence
//! disagrees or leaves doubt, the answer is a refusal that names the option to settle it.

mod cf_units;
mod date;
mod file_name;
mod leads;
mod steps;

pub(crate) use self::cf_units::{TimeUnits, days_per_unit};
pub(crate) use self::date::Date;
pub(crate) use self::file_name::months_in_name;
pub(crate) use self::leads::{ForecastSteps, Leads};
pub use self::steps::Stamp;
pub(crate) use self::steps::{StepMonths, TimeSteps};
