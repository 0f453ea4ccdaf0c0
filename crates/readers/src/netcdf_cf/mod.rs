//! NetCDF as the CF conventions describe it, and as providers bend them.

mod attributes;
mod axis;
mod cube;
mod dataset;
mod forecast_time;
mod select;
mod time;

pub(crate) use self::axis::Role;
pub(crate) use self::cube::{Cube, Slab};
pub(crate) use self::dataset::Dataset;
pub use self::dataset::on_netcdf_thread;
pub(crate) use self::forecast_time::ForecastAxes;
pub(crate) use self::select::Level;
