//! Forecasts as files: the hindcast CSV, CPT v10 and CF NetCDF.

mod cpt;
mod hindcasts;
mod netcdf;

use pipeline::Forecast;

pub(crate) use self::hindcasts::forecasts_and_outcomes;
pub use self::hindcasts::hindcast_table;
use crate::Provenance;

/// Forecasts on their way into a CPT or NetCDF file.
#[derive(Debug, Clone)]
pub struct ForecastFile {
    pub provenance: Provenance,
    pub forecasts: Vec<Forecast>,
    /// Global attributes of the NetCDF file.
    pub attributes: Vec<(&'static str, String)>,
    /// Further variables of the NetCDF file.
    pub variables: Vec<Variable>,
}

/// As the units of a [`Variable`], it stands for those of the predictand.
pub const INDEX_UNITS: &str = "";

/// One value per forecast.
#[derive(Debug, Clone)]
pub struct Variable {
    pub name: &'static str,
    pub long_name: &'static str,
    pub units: &'static str,
    pub values: Vec<Option<f64>>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no forecast to write")]
    Empty,
    #[error("cannot write NetCDF: {0}")]
    Netcdf(#[from] ::netcdf::Error),
    #[error("cannot use a temporary file: {0}")]
    Temporary(#[from] std::io::Error),
}
