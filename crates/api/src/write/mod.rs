//! Forecasts as files: the hindcast CSV, CPT v10 and CF NetCDF.

mod cpt;
mod cpt_terciles;
mod hindcasts;
mod netcdf;

use climate::{Position, Target};
use pipeline::Forecast;

pub use self::hindcasts::hindcast_table;
pub(crate) use self::hindcasts::{forecasts_and_outcomes, with_exceedance};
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
    /// Where a place of rainfall is.
    pub position: Option<Position>,
    /// The targets for which only a dry season's climatology is given.
    pub dry_seasons: Vec<Target>,
}

impl ForecastFile {
    /// The tercile probabilities of rainfall, or the means of any other predictands.
    pub fn cpt(files: &[Self]) -> Result<Vec<u8>, Error> {
        match files.iter().filter(|file| file.provenance.predictand().place().is_some()).count() {
            0 => Self::cpt_means(files),
            places if places == files.len() => cpt_terciles::write(files),
            _ => Err(Error::MixedCpt),
        }
    }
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
    #[error("a CPT file holds either rainfall or other predictands; ask for them separately")]
    MixedCpt,
    #[error("cannot write NetCDF: {0}")]
    Netcdf(#[from] ::netcdf::Error),
    #[error("cannot use a temporary file: {0}")]
    Temporary(#[from] std::io::Error),
}
