//! A table of forecasts: a header that names the columns, and rows with an init and a target.

use climate::Month;
use dating::{Stamp, check_not_long_mean, table_months};

use crate::cells::{Row, Table, TableCell};
use crate::dates::{read_dates, read_months};
use crate::dialect::Dialect;
use crate::error::{Error, invalid, refuse};
use crate::markers::declared_markers;
use crate::numbers::read_numbers;

pub struct ForecastTable {
    table: Table,
    header_line: u64,
    /// The columns of the init and the target.
    dates: [usize; 2],
    markers: Vec<f64>,
    pub dialect: Dialect,
}

impl ForecastTable {
    /// `value_heading` is the column that the header must have beside `init` and `target`.
    pub fn parse(text: &str, value_heading: &str, dialect: Dialect) -> Result<Self, Error> {
        let headings = ["init", "target", value_heading];
        let lacking = |row: Row| -> Vec<&str> {
            headings.into_iter().filter(|heading| row.column(heading).is_none()).collect()
        };
        let is_near_header = |row: Row| row.width > 1 && lacking(row).len() < headings.len();
        let table = Table::read(text, is_near_header)?;
        let Some(header) = table.rows().find(|row| lacking(*row).is_empty()) else {
            let near = table.rows().filter(|row| is_near_header(*row));
            return Err(match near.min_by_key(|row| lacking(*row).len()) {
                Some(row) => invalid!(
                    "line {}: its header has no column {}; it has {}",
                    row.line,
                    lacking(row).join(" or "),
                    row.joined(", ")
                ),
                None => invalid!("has no header with the columns {}", headings.join(", ")),
            });
        };
        let dates = ["init", "target"].map(|heading| header.column(heading).unwrap_or_default());
        check_not_long_mean(
            "heading",
            header.text(header.column(value_heading).unwrap_or_default()),
        )?;
        let (header_line, width) = (header.line, header.width);
        let found = Self { table, header_line, dates, markers: declared_markers(text), dialect };
        if let Some(row) = found.rows().find(|row| row.width > width) {
            refuse!("line {}: there are more cells than headings", row.line);
        }
        if found.rows().next().is_none() {
            refuse!("holds no forecast: no row under its header has a date");
        }
        Ok(found)
    }

    /// Whether blanks separate the cells, so that an empty cell leaves no trace.
    pub fn is_spaced(&self) -> bool {
        self.table.spaced
    }

    /// Footnotes, totals and repeated headers have neither date.
    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
        self.table.rows().filter(move |row| {
            row.line > self.header_line && self.dates.iter().any(|at| has_digit(row.text(*at)))
        })
    }

    pub fn lines(&self) -> Vec<u64> {
        self.rows().map(|row| row.line).collect()
    }

    pub fn cells(&self, heading: &str) -> Result<Vec<TableCell<'_>>, Error> {
        self.optional(&[heading])?.ok_or_else(|| invalid!("lacks the column {heading}"))
    }

    pub fn months(&self, heading: &str) -> Result<Vec<Month>, Error> {
        read_months(&self.cells(heading)?, self.dialect)
    }

    /// For forecasts of single months. `stamp` is what the user says that their dates mean.
    pub fn inits_and_targets(&self, stamp: Option<Stamp>) -> Result<[Vec<Month>; 2], Error> {
        let dates = |heading| read_dates(&self.cells(heading)?, self.dialect);
        Ok(table_months(&dates("init")?, &dates("target")?, stamp)?)
    }

    /// NaN stands for a missing value.
    pub fn numbers(&self, heading: &str) -> Result<Vec<f64>, Error> {
        read_numbers(&self.cells(heading)?, self.dialect, &self.markers)
    }

    /// The column with the first of these headings that any has.
    pub fn optional(&self, headings: &[&str]) -> Result<Option<Vec<TableCell<'_>>>, Error> {
        let header = self.table.rows().find(|row| row.line == self.header_line);
        // A spreadsheet's user may have written a space for an underscore.
        for heading in headings.iter().flat_map(|name| [(*name).to_owned(), name.replace('_', " ")])
        {
            match header.map(|header| header.columns(&heading)).unwrap_or_default()[..] {
                [] => {}
                [at] => return Ok(Some(self.rows().map(|row| row.cell(at)).collect())),
                [first, second, ..] => refuse!(
                    "line {}: columns {} and {} are both headed {heading}; rename one",
                    self.header_line,
                    first + 1,
                    second + 1
                ),
            }
        }
        Ok(None)
    }
}
