//! The formats that replies are written in, by the command line and the gateway alike.

use formats::write::{self, ForecastFile, Table};
use serde::Serialize;

use crate::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Aligned text for readers.
    Table,
    Csv,
    Json,
    Netcdf,
    Cpt,
}

impl Format {
    pub const ALL: &[Self] = &[Self::Table, Self::Csv, Self::Json, Self::Netcdf, Self::Cpt];
    /// What a reply that holds no forecasts can be written in.
    pub const TABULAR: &[Self] = &[Self::Table, Self::Csv, Self::Json];

    /// The name, the usual file ending and the media type.
    const fn spellings(self) -> [&'static str; 3] {
        match self {
            Self::Table => ["table", "txt", "text/plain; charset=utf-8"],
            Self::Csv => ["csv", "csv", "text/csv; charset=utf-8"],
            Self::Json => ["json", "json", "application/json"],
            Self::Netcdf => ["netcdf", "nc", "application/x-netcdf"],
            Self::Cpt => ["cpt", "tsv", "text/tab-separated-values; charset=utf-8"],
        }
    }

    pub const fn name(self) -> &'static str {
        self.spellings()[0]
    }

    pub const fn ending(self) -> &'static str {
        self.spellings()[1]
    }

    pub const fn media_type(self) -> &'static str {
        self.spellings()[2]
    }

    /// Takes the name or the file ending of one of the `allowed` formats.
    pub fn among(text: &str, allowed: &[Self]) -> Result<Self, Error> {
        let named = |format: &Self| {
            [format.name(), format.ending()].iter().any(|name| name.eq_ignore_ascii_case(text))
        };
        allowed.iter().copied().find(named).ok_or_else(|| unknown(text, allowed))
    }
}

fn unknown(given: &str, allowed: &[Format]) -> Error {
    let allowed: Vec<&str> = allowed.iter().map(|format| format.name()).collect();
    Error::Format { given: given.to_owned(), allowed: allowed.join(", ") }
}

/// A result that can be written in several formats.
pub trait Reply: Serialize {
    const FORMATS: &[Format] = Format::TABULAR;

    /// The rows of the CSV.
    fn table(&self) -> Table;

    /// What readers get.
    fn text(&self) -> String {
        self.table().text()
    }

    /// The contents of the NetCDF and CPT files, for a reply that holds forecasts.
    fn forecast_file(&self) -> Option<ForecastFile> {
        None
    }

    fn encode(&self, format: Format) -> Result<Vec<u8>, Error> {
        let file = || self.forecast_file().ok_or_else(|| unknown(format.name(), Self::FORMATS));
        let written: Result<_, write::Error> = match format {
            Format::Table => Ok(self.text().into_bytes()),
            Format::Csv => Ok(self.table().csv()),
            Format::Json => Ok((serde_json::to_string(self)? + "\n").into_bytes()),
            Format::Netcdf => file()?.netcdf(),
            Format::Cpt => file()?.cpt(),
        };
        Ok(written?)
    }
}
