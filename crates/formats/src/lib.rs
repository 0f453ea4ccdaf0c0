//! Reads NetCDF, GRIB2 and tables into the plain values of `climate`.
//!
//! [`DataFiles`] loads everything that a run needs. Underneath, [`MapSource`] streams one gridded
//! variable month by month, so that no file has to fit in memory.

mod container;
mod coupled;
mod data_files;
mod data_options;
mod error;
mod gridded;
mod hindcasts;
pub mod limits;
mod listing;
mod location;
mod nc;
mod notice;
mod product;
mod sample;
mod series;
mod table;
mod time;

pub use container::gridded_format;
pub use coupled::{Systems, read_coupled};
pub use data_files::{DataFiles, check_years};
pub use error::{Error, Problem};
pub use gridded::{Frame, Frames, MapSource, Quantity, unfinished_month};
pub use hindcasts::read_hindcasts;
pub use location::{External, Location, Named, is_name};
pub use nc::on_netcdf_thread;
pub use notice::Notice;
pub use sample::{SAMPLE_PRODUCT, sample};
pub use series::read_series;
pub use table::{DateOrder, DecimalMark, Spelling};
pub use time::Stamp;
