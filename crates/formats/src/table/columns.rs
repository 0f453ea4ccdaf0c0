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

    pub fn cells(&self, name: &str) -> Result<Vec<Cell<'a>>, Problem> {
        self.optional(&[name])?.ok_or_else(|| problem!("lacks the column {name}"))
    }

    /// The column with the first of these headings that any has.
    pub fn optional(&self, names: &[&str]) -> Result<Option<Vec<Cell<'a>>>, Problem> {
        // A spreadsheet's user may have written a space for an underscore.
        for name in names.iter().flat_map(|name| [(*name).to_owned(), name.replace('_', " ")]) {
            match self.header.columns(&name)[..] {
                [] => {}
                [at] => return Ok(Some(self.rows.iter().map(|row| row.cell(at)).collect())),
                [first, second, ..] => refuse!(
                    "line {}: columns {} and {} are both headed {name}; rename one",
                    self.header.line,
                    first + 1,
                    second + 1
                ),
            }
        }
        Ok(None)
    }
}
