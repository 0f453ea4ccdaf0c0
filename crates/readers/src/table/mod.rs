//! Tables of text, as providers publish them and as spreadsheets save them.

mod cells;
mod dates;
mod dialect;
mod forecast_table;
mod markers;
mod month_rows;
mod numbers;
mod other_layouts;
mod series;
mod shape;
mod year_rows;

pub use self::cells::TableCell;
pub(crate) use self::cells::text_of;
pub use self::dates::read_months;
pub use self::dialect::{DateOrder, DecimalMark, Dialect};
pub use self::forecast_table::ForecastTable;
pub(crate) use self::markers::blank_markers;
pub use self::numbers::read_numbers_as_written;
pub(crate) use self::series::series_in;
