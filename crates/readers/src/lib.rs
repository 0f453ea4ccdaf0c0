//! Reads NetCDF, GRIB2 and tables into the plain values of `climate`.
//!
//! The ways in are [`MapSource`] for monthly maps, [`read_series`] for a monthly series, [`read_coupled`]
//! for coupled systems' forecasts and [`read_rain`] for rainfall. All date their values by the rules of [`dating`].

mod coupled;
mod data_file;
mod error;
mod gridded;
pub mod limits;
mod listing;
mod location;
mod netcdf_cf;
mod notice;
mod product;
mod rain;
mod series;

pub use coupled::{Systems, read_coupled};
pub use data_file::{gridded_format, read_hindcast_text, read_text};
pub use dating::Stamp;
pub use error::{Defect, Error};
pub use gridded::{Extent, MapSource, Maps, Quantity, unfinished_month};
pub use location::{Location, NamedLocation, SystemLocation, is_name};
pub use netcdf_cf::on_netcdf_thread;
pub use notice::Notice;
pub use rain::{Rain, RainMaps, Region, built_in_regions, read_rain, read_regions};
pub use series::read_series;
pub use tables::{DateOrder, DecimalMark, Dialect};
