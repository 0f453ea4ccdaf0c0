//! Tables of text, as providers publish them and as spreadsheets save them.

mod cells;
mod dates;
mod dialect;
mod error;
mod forecast_table;
mod markers;
mod month_rows;
mod numbers;
mod other_layouts;
mod rain;
mod series;
mod shape;
mod year_rows;

pub use cells::{TableCell, decode};
pub use dates::read_months;
pub use dialect::{DateOrder, DecimalMark, Dialect};
pub use error::Error;
pub use forecast_table::ForecastTable;
pub use markers::blank_markers;
pub use numbers::read_numbers_as_written;
pub use rain::{PlaceValues, RainTable, RainUnits, rain_in};
pub use series::{Selection, series_in};
