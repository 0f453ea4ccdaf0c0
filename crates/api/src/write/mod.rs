//! Results out: tables as CSV or text, and forecasts as CPT v10 or CF NetCDF.

mod cpt;
mod hindcasts;
mod netcdf;
mod table;

use pipeline::{Forecast, IndexDefinition};
use serde::Serialize;
use utoipa::ToSchema;

pub use self::hindcasts::hindcast_table;
pub use self::table::{Cell, Table};

/// What every result says about the data behind it.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Provenance {
    pub index: IndexDefinition,
    /// True for results from the bundled sample, which are a demonstration and no forecast.
    pub sample: bool,
}

impl Provenance {
    /// Adds the columns that name the index, and marks the sample.
    pub fn label(&self, table: Table) -> Table {
        self.mark_sample(self.name_index(table))
    }

    pub fn name_index(&self, table: Table) -> Table {
        (table.with("product", self.index.product.as_str()))
            .with("base", Cell::text(self.index.base))
            .with("detrended", self.index.detrended)
    }

    pub fn mark_sample(&self, table: Table) -> Table {
        if self.sample { table.with("status", "sample") } else { table }
    }
}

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
