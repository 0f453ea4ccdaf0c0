//! How the rows of a series are dated, and which rows those are.

use std::collections::BTreeSet;

use climate::{CalendarMonth, Month};

use crate::cells::Row;
use crate::dates::{is_date, is_year, whole_number, year_of};
use crate::error::{Error, refuse};
use crate::numbers::{is_number, is_value};

/// A row's date is looked for in this many columns.
const DATE_COLUMNS: usize = 16;
pub(crate) const YEAR_HEADINGS: [&str; 4] = ["year", "yr", "yyyy", "years"];
pub(crate) const MONTH_HEADINGS: [&str; 5] = ["month", "mon", "mo", "mm", "mth"];
const OTHER_DATE_HEADINGS: [&str; 3] = ["date", "time", "day"];

/// How a row is dated, and in which column that begins.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Shape {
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

    /// Whether a row could belong to a series.
    pub fn any_fits(row: Row) -> bool {
        month_columns(row).is_some()
            || Self::headed(row).is_some()
            || Self::all().any(|shape| shape.fits(row))
    }

    /// The shape that the headings name; else that which gives the most rows a date of their own.
    pub fn of(rows: &[Row]) -> Option<Self> {
        let months_named = rows.iter().any(|row| month_columns(*row).is_some());
        let dates = |shape: &Self| {
            let fits = |row: &&Row| match months_named {
                true => matches!(shape, Self::YearOfMonths(_)) && shape.dates(**row),
                false => shape.fits(**row),
            };
            let dates = rows.iter().filter(fits).map(|row| shape.columns().map(|at| row.text(at)));
            dates.collect::<BTreeSet<_>>().len()
        };
        let headed =
            rows.iter().filter_map(|row| Self::headed(*row)).find(|shape| dates(shape) > 0);
        headed.or_else(|| Self::all().rev().max_by_key(dates).filter(|shape| dates(shape) > 0))
    }

    fn headed(row: Row) -> Option<Self> {
        let column = |headings: &[&str]| headings.iter().find_map(|heading| row.column(heading));
        match (column(&YEAR_HEADINGS), column(&MONTH_HEADINGS)) {
            (Some(year), Some(month)) => Some(Self::YearAndMonth { year, month }),
            (_, month) => column(&["date", "time"]).or(month).map(Self::Date),
        }
    }

    fn dates(self, row: Row) -> bool {
        match self {
            Self::YearOfMonths(year) => {
                let mut others = row.texts().enumerate().filter(|(at, _)| *at != year);
                is_year(row.text(year)) && others.any(|(_, cell)| is_value(cell))
            }
            Self::YearAndMonth { year, month } => year_and_month(row, year, month).is_some(),
            Self::Date(column) => is_date(row.text(column)),
        }
    }

    pub fn columns(self) -> [usize; 2] {
        match self {
            Self::YearOfMonths(column) | Self::Date(column) => [column; 2],
            Self::YearAndMonth { year, month } => [year, month],
        }
    }

    /// Whether a row is dated and has something to date.
    fn fits(self, row: Row) -> bool {
        let values = row.texts().enumerate().filter(|(at, _)| !self.columns().contains(at));
        let fewest = if matches!(self, Self::YearOfMonths(_)) { 12 } else { 1 };
        self.dates(row) && values.filter(|(_, cell)| is_value(cell)).nth(fewest - 1).is_some()
    }
}

pub(crate) fn is_date_heading(text: &str) -> bool {
    let mut headings = YEAR_HEADINGS.iter().chain(&MONTH_HEADINGS).chain(&OTHER_DATE_HEADINGS);
    headings.any(|heading| heading.eq_ignore_ascii_case(text))
}

/// The column of each month, if this is a header that names or numbers all twelve.
pub(crate) fn month_columns(row: Row) -> Option<Vec<(usize, CalendarMonth)>> {
    let all_twelve = |month_of: fn(&str) -> Option<CalendarMonth>| {
        let columns = row.texts().enumerate().filter_map(|(at, text)| Some((at, month_of(text)?)));
        let columns: Vec<_> = columns.take(13).collect();
        let months: BTreeSet<CalendarMonth> = columns.iter().map(|(_, month)| *month).collect();
        (columns.len() == 12 && months.len() == 12).then_some(columns)
    };
    all_twelve(|text| text.trim_end_matches('.').parse().ok().filter(|_| !is_number(text)))
        .or_else(|| all_twelve(calendar_month).filter(|_| !row.texts().any(is_year)))
}

fn calendar_month(text: &str) -> Option<CalendarMonth> {
    whole_number(text).map_or_else(|| text.parse().ok(), |number| CalendarMonth::new(number as u32))
}

pub(crate) fn year_and_month(row: Row, year: usize, month: usize) -> Option<Month> {
    let year = year_of(row.text(year))?;
    Some(calendar_month(row.text(month))?.of(year))
}

/// A table without its titles and footnotes.
pub(crate) struct Body<'a> {
    pub header: Option<Row<'a>>,
    pub rows: Vec<Row<'a>>,
    /// PSL follows its last year with a line that holds only its marker for missing values.
    pub footer: Option<Row<'a>>,
    pub spaced: bool,
}

impl<'a> Body<'a> {
    pub fn among(mut rows: Vec<Row<'a>>, shape: Shape, spaced: bool) -> Result<Self, Error> {
        // PSL's first line is its first and last year.
        let is_span = |row: Row| row.width == 2 && row.texts().all(is_year);
        let is_data = |row: &Row| {
            shape.dates(*row) && !(matches!(shape, Shape::YearOfMonths(_)) && is_span(*row))
        };
        let first = rows.iter().position(is_data).unwrap_or(0);
        let last = rows.iter().rposition(is_data).unwrap_or(0);
        let width = rows[first..=last].iter().map(|row| row.width).max().unwrap_or(0);
        let header = header_among(&rows[..first]);
        for (at, row) in rows.iter().enumerate().filter(|(_, row)| !is_data(row)) {
            let is_header = header.is_some_and(|header| header.texts().eq(row.texts()));
            // Beside the table, only a row that looks like one of its own is a mistake.
            let mistaken = if (first..last).contains(&at) {
                row.texts().any(is_number)
            } else {
                row.width == width
                    && row.text(shape.columns()[0]).starts_with(|c: char| c.is_ascii_digit())
                    && is_number(row.text(width - 1))
            };
            if mistaken && !is_header {
                refuse!(
                    "line {}: \"{}\" has no date like the other rows",
                    row.line,
                    row.joined(" ")
                );
            }
        }
        let footer = rows.get(last + 1).copied().filter(|row| row.width == 1);
        rows.retain(is_data);
        Ok(Self { header, rows, footer, spaced })
    }
}

/// The last row of words, or the one before it if a row of units follows the headings.
fn header_among<'a>(above: &[Row<'a>]) -> Option<Row<'a>> {
    let worded =
        |row: &Row| row.texts().any(|cell| !is_value(cell)) || month_columns(*row).is_some();
    let mut nearest = above.iter().rev().copied().filter(worded).take(2);
    let names_dates = |row: &Row| row.texts().any(is_date_heading) || month_columns(*row).is_some();
    nearest.clone().find(names_dates).or(nearest.next())
}
