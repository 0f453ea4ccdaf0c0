//! Decides which calendar month each value of a file belongs to, from its time stamps, bounds, leads
//! and names. It decodes CF time units, and refuses steps that are not months.
//!
//! The readers of maps, series and forecasts only collect that evidence, as [`TimeSteps`] or
//! [`ForecastSteps`]. Where it disagrees or leaves doubt, the answer is a refusal that names the
//! option to settle it.

mod cf_units;
mod date;
mod doubt;
mod file_name;
mod leads;
mod long_means;
mod steps;

pub use cf_units::{TimeUnits, days_per_unit};
pub use date::Date;
pub use doubt::Doubt;
pub use file_name::months_in_name;
pub use leads::{ForecastSteps, Leads, StartMonth, table_months};
pub use long_means::check_not_long_mean;
pub use steps::{Stamp, StepMonths, TimeSteps};
