//! Monthly maps from NetCDF and GRIB files, read a few at a time.

mod clean;
mod grib_maps;
mod joiner;
mod layout;
mod map_file;
mod mask;
mod netcdf_maps;
mod quantity;
mod record;
mod reduce;
mod regrid;
mod source;

pub(crate) use self::clean::MapCleaner;
pub use self::joiner::unfinished_month;
pub(crate) use self::joiner::{Joiner, open_file};
pub(crate) use self::layout::{Coordinates, Layout, box_weights};
pub(crate) use self::map_file::{Header, MapFile};
pub(crate) use self::mask::Mask;
pub use self::quantity::Quantity;
pub use self::record::Maps;
pub use self::source::{Extent, MapSource};
