//! Tables of text, as providers publish them and as spreadsheets save them.

mod columns;
mod dates;
mod numbers;
mod series;

use std::borrow::Cow;
use std::fs;

pub(crate) use self::columns::Columns;
pub use self::dates::DateOrder;
pub(crate) use self::dates::read_months;
pub use self::numbers::DecimalMark;
pub(crate) use self::numbers::{blank_markers, read_numbers, read_unmarked};
pub(crate) use self::series::series_in;
use crate::container::Container;
use crate::error::{problem, refuse};
use crate::{Problem, limits};

/// Enough rows to get past any title, in which to look for the separator.
const TRIAL_ROWS: usize = 200;
/// A space stands for any run of blanks.
const SEPARATORS: [u8; 5] = [b'\t', b';', b'|', b',', b' '];

/// Settles what a table's own text leaves open.
#[derive(Debug, Clone, Copy, Default, PartialEq, clap::Args)]
pub struct Spelling {
    /// How tables write a date such as 01/02/2020
    #[arg(long, env = "IOD_DATE_ORDER", value_name = "ORDER")]
    pub date_order: Option<DateOrder>,
    /// The earliest year that a table's two-digit years can mean
    #[arg(long, env = "IOD_TWO_DIGIT_YEARS_FROM", value_name = "YEAR",
          value_parser = clap::value_parser!(i32).range(1000..=2900))]
    pub two_digit_years_from: Option<i32>,
    /// The decimal mark of tables, for numbers such as 1,234
    #[arg(long, env = "IOD_DECIMAL_MARK", value_name = "MARK")]
    pub decimal_mark: Option<DecimalMark>,
}

/// A line that is neither blank nor a comment.
#[derive(Debug, Clone)]
pub(crate) struct Row<'a> {
    pub line: u64,
    /// Trimmed, and without the empty ones at the end.
    pub cells: Vec<Cow<'a, str>>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Cell<'a> {
    pub line: u64,
    pub text: &'a str,
}

impl Row<'_> {
    pub fn cell(&self, column: usize) -> Cell<'_> {
        Cell { line: self.line, text: self.cells.get(column).map_or("", |cell| cell) }
    }

    pub fn has_all(&self, headings: [&str; 3]) -> bool {
        headings.iter().all(|heading| self.column(heading).is_some())
    }

    /// The column with this heading, in any case and with any units after it.
    pub fn column(&self, heading: &str) -> Option<usize> {
        let exact = self.cells.iter().position(|cell| cell.eq_ignore_ascii_case(heading));
        let bare = |cell: &Cow<str>| {
            cell.split(['(', '[']).next().unwrap_or("").trim().eq_ignore_ascii_case(heading)
        };
        exact.or_else(|| self.cells.iter().position(bare))
    }
}

/// A file's text, with every line ending in a line feed. A [`Table`] borrows its cells from it.
pub(crate) fn text_of(container: &Container) -> Result<String, Problem> {
    if container.bytes > limits::TABLE_BYTES {
        refuse!("is larger than the limit of {} MB for a table", limits::TABLE_BYTES / 1_000_000);
    }
    let text = encoding_rs::UTF_8.decode(&fs::read(container.path())?).0.into_owned();
    Ok(if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    })
}

pub(crate) struct Table<'a> {
    pub rows: Vec<Row<'a>>,
    /// Whether blanks separate the cells, so that an empty cell leaves no trace.
    pub spaced: bool,
}

impl<'a> Table<'a> {
    /// Splits a text at the separator that gives the most rows that are `meaningful`.
    pub fn read(text: &'a str, meaningful: impl Fn(&Row) -> bool) -> Result<Self, Problem> {
        let score = |separator: &u8| {
            split(text, *separator).take(TRIAL_ROWS).flatten().filter(&meaningful).count()
        };
        let separator = SEPARATORS.into_iter().rev().max_by_key(score).unwrap_or(b',');
        Ok(Self {
            rows: split(text, separator).collect::<Result<_, _>>()?,
            spaced: separator == b' ',
        })
    }

    /// Why no row has all of `headings`: what the nearest thing to a header lacks.
    pub fn lack_of(text: &str, headings: [&str; 3]) -> Problem {
        let lacking = |row: &Row| -> Vec<&str> {
            headings.into_iter().filter(|heading| row.column(heading).is_none()).collect()
        };
        let is_near = |row: &Row| row.cells.len() > 1 && lacking(row).len() < headings.len();
        let rows = Table::read(text, is_near).map(|table| table.rows).unwrap_or_default();
        match rows.iter().filter(|row| is_near(row)).min_by_key(|row| lacking(row).len()) {
            Some(row) => problem!(
                "line {}: its header has no column {}; it has {}",
                row.line,
                lacking(row).join(" or "),
                row.cells.join(", ")
            ),
            None => problem!("has no header with the columns {}", headings.join(", ")),
        }
    }
}

fn split(text: &str, separator: u8) -> impl Iterator<Item = Result<Row<'_>, Problem>> {
    // One line is one row, so that a stray quote in a title cannot swallow the table.
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).buffer_capacity(256);
    let lines =
        pieces(text, b'\n').zip(1..).filter(|(line, _)| !line.trim_start().starts_with(['#', '%']));
    let mut width = 0;
    lines.filter_map(move |(text, line)| {
        let mut cells: Vec<Cow<str>> = if separator == b' ' {
            text.split_whitespace().flat_map(run_together).map(tidy).collect()
        } else if memchr::memchr(b'"', text.as_bytes()).is_some() {
            match builder.from_reader(text.as_bytes()).into_records().next()? {
                Ok(record) if record.len() > 2 && text.matches('"').count() % 2 == 1 => {
                    return Some(Err(problem!("line {line}: a cell runs over more than one line")));
                }
                Ok(record) => record.iter().map(|cell| tidy(cell).into_owned().into()).collect(),
                Err(error) => return Some(Err(error.into())),
            }
        } else {
            let mut cells = Vec::with_capacity(width);
            cells.extend(pieces(text, separator).map(tidy));
            cells
        };
        width = cells.len();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        Some(Ok(Row { line, cells }))
    })
}

/// As [`str::split`] at an ASCII character, which is several times slower.
fn pieces(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr_iter(separator, text.as_bytes()).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]))
}

/// Without the blanks and quotes around it.
fn tidy(cell: &str) -> Cow<'_, str> {
    // Blanks and quotes all come before the bracket in ASCII.
    let bare = |byte: Option<&u8>| byte.is_some_and(|byte| (b'('..=b'~').contains(byte));
    match bare(cell.as_bytes().first()) && bare(cell.as_bytes().last()) {
        true => cell.into(),
        false => cell.trim().trim_matches(['"', '\'']).trim().into(),
    }
}

/// In columns of fixed width a long negative number touches its neighbour: `0.31-99.99`.
fn run_together(word: &str) -> Vec<&str> {
    let mut starts = vec![0];
    if word.contains('.') {
        let after_digit = |at: &usize| word[..*at].ends_with(|c: char| c.is_ascii_digit());
        let decimal = |at: &usize| {
            word[at + 1..]
                .split('-')
                .next()
                .is_some_and(|n| n.contains('.') && n.parse::<f64>().is_ok())
        };
        starts
            .extend(word.match_indices('-').map(|(at, _)| at).filter(after_digit).filter(decimal));
    }
    starts.push(word.len());
    starts.windows(2).map(|span| &word[span[0]..span[1]]).collect()
}
