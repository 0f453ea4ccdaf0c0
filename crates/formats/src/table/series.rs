//! Finds a monthly series in a table: a row per year (PSL, JMA) or a row per month (CPC, CSV).

use std::collections::{BTreeMap, BTreeSet};

use climate::{CalendarMonth, Month, Series};

use super::dates::{is_date, is_year, year_of};
use super::numbers::{is_number, is_value};
use super::{Cell, Row, Spelling, TRIAL_ROWS, Table, read_months, read_numbers, text_of};
use crate::container::Container;
use crate::error::{problem, refuse};
use crate::{Problem, limits};

/// A row's date is looked for in this many columns.
const DATE_COLUMNS: usize = 16;
const DATE_HEADINGS: [&str; 5] = ["date", "time", "year", "month", "day"];

/// How a row is dated, and in which column that begins.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Shape {
    YearOfMonths(usize),
    YearAndMonth { year: usize, month: usize },
    Date(usize),
}

impl Shape {
    /// Where several fit a table equally well, the first is meant.
    fn all() -> impl DoubleEndedIterator<Item = Self> {
        let pairs = |at| {
            [(at, at + 1), (at + 1, at)].map(|(year, month)| Self::YearAndMonth { year, month })
        };
        (0..DATE_COLUMNS)
            .map(Self::YearOfMonths)
            .chain((0..DATE_COLUMNS).flat_map(pairs))
            .chain((0..DATE_COLUMNS).map(Self::Date))
    }

    /// The shape that gives the most rows a date of their own.
    fn of(rows: &[Row]) -> Option<Self> {
        let months_named = rows.iter().any(|row| month_columns(row).is_some());
        let dates = |shape: &Self| {
            let fits = |row: &&Row| match months_named {
                true => matches!(shape, Self::YearOfMonths(_)) && shape.dates(row),
                false => shape.fits(row),
            };
            let dates =
                rows.iter().filter(fits).map(|row| shape.columns().map(|at| row.cell(at).text));
            dates.collect::<BTreeSet<_>>().len()
        };
        Self::all().rev().max_by_key(dates).filter(|shape| dates(shape) > 0)
    }

    fn dates(self, row: &Row) -> bool {
        match self {
            Self::YearOfMonths(year) => {
                let mut others = row.texts().enumerate().filter(|(at, _)| *at != year);
                is_year(row.cell(year).text) && others.any(|(_, cell)| is_value(cell))
            }
            Self::YearAndMonth { year, month } => year_and_month(row, year, month).is_some(),
            Self::Date(column) => is_date(row.cell(column).text),
        }
    }

    fn columns(self) -> [usize; 2] {
        match self {
            Self::YearOfMonths(column) | Self::Date(column) => [column; 2],
            Self::YearAndMonth { year, month } => [year, month],
        }
    }

    /// Whether a row is dated and has something to date.
    fn fits(self, row: &Row) -> bool {
        let values = row.texts().enumerate().filter(|(at, _)| !self.columns().contains(at));
        let fewest = if matches!(self, Self::YearOfMonths(_)) { 12 } else { 1 };
        self.dates(row) && values.filter(|(_, cell)| is_value(cell)).count() >= fewest
    }
}

/// The column of each month, if this is a header that names all twelve.
fn month_columns(row: &Row) -> Option<Vec<(usize, CalendarMonth)>> {
    let named = row.texts().enumerate().filter(|(_, text)| !is_number(text));
    let columns: Vec<_> = named.filter_map(|(at, text)| Some((at, text.parse().ok()?))).collect();
    (columns.len() == 12).then_some(columns)
}

fn year_and_month(row: &Row, year: usize, month: usize) -> Option<Month> {
    let month = row.cell(month).text;
    let month: CalendarMonth = month.strip_suffix(".0").unwrap_or(month).parse().ok()?;
    Some(month.of(year_of(row.cell(year).text)?))
}

/// The series in the column asked for; else in the only one; else in that called `name`.
pub(crate) fn series_in(
    container: &Container,
    asked: Option<&str>,
    name: &str,
    spelling: Spelling,
) -> Result<Series, Problem> {
    let meaningful =
        |row: Row| month_columns(&row).is_some() || Shape::all().any(|shape| shape.fits(&row));
    let text = text_of(container)?;
    let table = Table::read(&text, meaningful)?;
    let Some(shape) = Shape::of(&table.rows().take(TRIAL_ROWS).collect::<Vec<_>>()) else {
        refuse!(
            "holds no monthly series: expected rows of a date and a value, of a year, a month and \
             a value, or of a year and twelve values"
        );
    };
    let (header, rows) = body(&table, shape)?;
    if rows.len() > limits::AXIS {
        refuse!(
            "has {} dated rows; the limit for a monthly series is {}",
            rows.len(),
            limits::AXIS
        );
    }
    let values = || by_month(header, &rows, shape, table.spaced, asked, name);
    let (months, cells) = match shape {
        Shape::YearOfMonths(year) => by_year(header, &rows, year, table.spaced)?,
        Shape::YearAndMonth { year, month } => {
            let months = rows.iter().filter_map(|row| year_and_month(row, year, month)).collect();
            (months, values()?)
        }
        Shape::Date(column) => {
            let dates: Vec<Cell> = rows.iter().map(|row| row.cell(column)).collect();
            (read_months(&dates, spelling)?, values()?)
        }
    };
    let mut series: BTreeMap<Month, (u64, f64)> = BTreeMap::new();
    for ((month, cell), value) in
        months.into_iter().zip(&cells).zip(read_numbers(&cells, spelling)?)
    {
        if let Some((line, _)) = series
            .insert(month, (cell.line, value))
            .filter(|(_, earlier)| earlier.to_bits() != value.to_bits())
        {
            refuse!("is not monthly means: lines {line} and {} are both in {month}", cell.line);
        }
    }
    Ok(series.into_iter().map(|(month, (_, value))| (month, value)).collect())
}

/// The header, if there is one, and the dated rows, without titles and footnotes.
fn body<'a>(table: &'a Table, shape: Shape) -> Result<(Option<Row<'a>>, Vec<Row<'a>>), Problem> {
    let rows: Vec<Row> = table.rows().collect();
    // PSL's first line is its first and last year.
    let is_span = |row: &Row| row.width == 2 && row.texts().all(is_year);
    let is_data =
        |row: &Row| shape.dates(row) && !(matches!(shape, Shape::YearOfMonths(_)) && is_span(row));
    let first = rows.iter().position(is_data).unwrap_or(0);
    let last = rows.iter().rposition(is_data).unwrap_or(0);
    let width = rows[first..=last].iter().map(|row| row.width).max().unwrap_or(0);
    let worded = |row: &&Row| row.texts().any(|cell| !is_value(cell));
    // A row of units may follow the headings.
    let above: Vec<Row> = rows[..first].iter().rev().filter(worded).take(2).copied().collect();
    let names_dates = |row: &Row| DATE_HEADINGS.iter().any(|heading| row.column(heading).is_some());
    let header = above
        .iter()
        .copied()
        .find(|row| names_dates(row) || month_columns(row).is_some())
        .or(above.first().copied());
    for (at, row) in rows.iter().enumerate().filter(|(_, row)| !is_data(row)) {
        let date = row.cell(shape.columns()[0]).text;
        let numbers = row.texts().filter(|cell| is_number(cell)).count();
        // Beside the table, only a row that looks like one of its own is a mistake.
        let mistaken = if (first..last).contains(&at) {
            numbers > 0 && header.is_none_or(|header| !header.texts().eq(row.texts()))
        } else {
            row.width == width
                && date.starts_with(|c: char| c.is_ascii_digit())
                && is_number(row.cell(width - 1).text)
        };
        if mistaken {
            refuse!("line {}: \"{}\" has no date like the other rows", row.line, row.joined(" "));
        }
    }
    Ok((header, rows.into_iter().filter(is_data).collect()))
}

fn by_year<'a>(
    header: Option<Row>,
    rows: &[Row<'a>],
    year: usize,
    spaced: bool,
) -> Result<(Vec<Month>, Vec<Cell<'a>>), Problem> {
    if header.is_some_and(|header| header.column("djf").is_some()) {
        refuse!("is not monthly means: its columns are seasons");
    }
    let columns: Vec<(usize, CalendarMonth)> =
        if let Some(named) = header.as_ref().and_then(month_columns) {
            // Blanks hide an empty heading above the years.
            let shift = usize::from(spaced && named[0].0 == year);
            named.into_iter().map(|(at, month)| (at + shift, month)).collect()
        } else if let Some(row) = rows.iter().find(|row| row.width > year + 13) {
            refuse!(
                "line {}: a year has more than twelve values, and no header names the months",
                row.line
            );
        } else {
            (year + 1..).zip(CalendarMonth::all()).collect()
        };
    let newest = rows.iter().map(|row| row.cell(year).text).max();
    let short = |row: &&Row| spaced && row.width < year + 13 && Some(row.cell(year).text) != newest;
    if let Some(row) = rows.iter().find(short) {
        refuse!(
            "line {}: a year has fewer than twelve values; mark the missing ones with -999",
            row.line
        );
    }
    let cells = rows.iter().flat_map(|row| {
        let dated = |(at, month): &(usize, CalendarMonth)| {
            Some((month.of(year_of(row.cell(year).text)?), row.cell(*at)))
        };
        columns.iter().filter_map(dated)
    });
    Ok(cells.unzip())
}

fn by_month<'a>(
    header: Option<Row>,
    rows: &[Row<'a>],
    shape: Shape,
    spaced: bool,
    asked: Option<&str>,
    name: &str,
) -> Result<Vec<Cell<'a>>, Problem> {
    let width = rows.iter().map(|row| row.width).max().unwrap_or(0);
    // Headings that do not line up with the cells would point at the wrong column.
    let header = header.filter(|header| header.width == width || !spaced && header.width > width);
    let has_gap = |row: &&Row| {
        spaced && (shape.columns()[0].max(shape.columns()[1]) + 2..width).contains(&row.width)
    };
    if let Some(row) = rows.iter().find(has_gap) {
        refuse!(
            "line {}: it has fewer values than others; mark the missing ones with -999",
            row.line
        );
    }
    let cells = |column: usize| rows.iter().map(|row| row.cell(column)).collect::<Vec<_>>();
    let heading = |column: usize| header.map_or("", |header| header.cell(column).text);
    let counts_rows =
        |at: usize| at < shape.columns()[0] && heading(at).is_empty() && header.is_some();
    let holds_values = |at: &usize| {
        !shape.columns().contains(at)
            && !counts_rows(*at)
            && !DATE_HEADINGS.iter().any(|date| date.eq_ignore_ascii_case(heading(*at)))
            && rows.iter().any(|row| is_number(row.cell(*at).text))
    };
    let candidates: Vec<usize> = (0..width).filter(holds_values).collect();
    let headed = |wanted: &str| header?.column(wanted).filter(|at| candidates.contains(at));
    let label = |at: &usize| {
        if heading(*at).is_empty() { (at + 1).to_string() } else { heading(*at).to_owned() }
    };
    let listed = || candidates.iter().map(label).collect::<Vec<_>>().join(", ");
    let column = match (asked, candidates.as_slice()) {
        (_, []) => refuse!("has dates but no numbers"),
        (Some(asked), _) => headed(asked)
            .or_else(|| candidates.iter().copied().find(|at| (at + 1).to_string() == asked))
            .ok_or_else(|| problem!("has no column {asked}; it has {}", listed()))?,
        (None, [only]) => *only,
        (None, [west, east, dmi])
            if name == "dmi" && is_difference([west, east, dmi].map(|at| cells(*at))) =>
        {
            *dmi
        }
        (None, _) => headed(name)
            .ok_or_else(|| problem!("has the columns {}; choose one with PATH#COLUMN", listed()))?,
    };
    Ok(cells(column))
}

/// CPC's table gives the west, the east and their difference, under headings that may change.
fn is_difference(columns: [Vec<Cell>; 3]) -> bool {
    let [Ok(west), Ok(east), Ok(dmi)] =
        columns.map(|cells| read_numbers(&cells, Spelling::default()))
    else {
        return false;
    };
    !west.iter().zip(east).zip(dmi).any(|((west, east), dmi)| (west - east - dmi).abs() > 0.021)
}
