//! A table of forecasts: a header that names the columns, and rows with an init and a target.

use super::{Cell, Row, Table};
use crate::Problem;
use crate::error::{problem, refuse};

pub(crate) struct Columns<'a> {
    header: Row<'a>,
    pub rows: Vec<Row<'a>>,
}

impl<'a> Columns<'a> {
    /// `None` if no row has all the `headings`.
    pub fn of(table: &'a Table, headings: [&str; 3]) -> Result<Option<Self>, Problem> {
        let mut rows = table.rows();
        let Some(header) = rows.find(|row| row.has_all(headings)) else { return Ok(None) };
        // Footnotes, totals and repeated headers have neither date.
        let dates: Vec<usize> =
            ["init", "target"].iter().filter_map(|name| header.column(name)).collect();
        let dated = |row: &Row| {
            dates.iter().any(|at| row.cell(*at).text.contains(|c: char| c.is_ascii_digit()))
        };
        let rows: Vec<Row> = rows.filter(dated).collect();
        if let Some(row) = rows.iter().find(|row| row.width > header.width) {
            refuse!("line {}: there are more cells than headings", row.line);
        }
        Ok(Some(Self { header, rows }))
    }

    /// A spreadsheet's user may have written a space for an underscore.
    pub fn cells(&self, name: &str) -> Result<Vec<Cell<'a>>, Problem> {
        let at = self.header.column(name).or_else(|| self.header.column(&name.replace('_', " ")));
        let at = at.ok_or_else(|| problem!("lacks the column {name}"))?;
        Ok(self.rows.iter().map(|row| row.cell(at)).collect())
    }
}
