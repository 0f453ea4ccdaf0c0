//! The formats that replies are written in, by the command line and the gateway alike.

use charts::Chart;
use serde::Serialize;

use crate::Error;
use crate::table::Table;
use crate::write::ForecastFile;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Aligned text for readers.
    Table,
    Csv,
    Json,
    Netcdf,
    Cpt,
    Svg,
}

impl Format {
    pub const TABULAR: &[Self] = &[Self::Table, Self::Csv, Self::Json];
    pub const WITH_CHART: &[Self] = &[Self::Table, Self::Csv, Self::Json, Self::Svg];
    pub const FORECASTS: &[Self] = &[Self::Table, Self::Csv, Self::Json, Self::Netcdf, Self::Cpt];
    pub const ALL: &[Self] =
        &[Self::Table, Self::Csv, Self::Json, Self::Netcdf, Self::Cpt, Self::Svg];

    /// The name, the usual file ending and the media type.
    const fn spellings(self) -> [&'static str; 3] {
        match self {
            Self::Table => ["table", "txt", "text/plain; charset=utf-8"],
            Self::Csv => ["csv", "csv", "text/csv; charset=utf-8"],
            Self::Json => ["json", "json", "application/json"],
            Self::Netcdf => ["netcdf", "nc", "application/x-netcdf"],
            Self::Cpt => ["cpt", "tsv", "text/tab-separated-values; charset=utf-8"],
            Self::Svg => ["svg", "svg", "image/svg+xml"],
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
pub trait Reply: Serialize + Sized {
    const FORMATS: &[Format] = Format::TABULAR;

    /// The rows of the CSV.
    fn table(&self) -> Table;

    fn csv(&self) -> Vec<u8> {
        self.table().csv()
    }

    /// The `table` format, for people to read.
    fn text(&self) -> String {
        self.table().text()
    }

    /// The rows of several predictands' replies.
    fn table_of_several(replies: &[Self]) -> Table {
        Table::stacked(replies.iter().map(Self::table))
    }

    fn text_of_several(replies: &[Self]) -> String {
        Vec::from_iter(replies.iter().map(Self::text)).join("\n")
    }

    /// The contents of the NetCDF and CPT files, for a reply that holds forecasts.
    fn forecast_file(&self) -> Option<ForecastFile> {
        None
    }

    fn chart(&self) -> Option<Chart> {
        None
    }

    fn encode(&self, format: Format) -> Result<Vec<u8>, Error> {
        let lacking = || unknown(format.name(), Self::FORMATS);
        Ok(match format {
            Format::Table => self.text().into_bytes(),
            Format::Csv => self.csv(),
            Format::Json => (serde_json::to_string(self)? + "\n").into_bytes(),
            Format::Netcdf => {
                ForecastFile::netcdf(vec![self.forecast_file().ok_or_else(lacking)?])?
            }
            Format::Cpt => ForecastFile::cpt(&[self.forecast_file().ok_or_else(lacking)?])?,
            Format::Svg => self.chart().ok_or_else(lacking)?.into_string().into_bytes(),
        })
    }
}
