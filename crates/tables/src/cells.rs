//! Splits a file's text into rows and cells.

use std::ops::Range;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::StringRecord;

use crate::error::{Error, refuse};

/// With these limits a table of 32 MB takes at most 0.5 GB of memory.
const MOST_LINES: u64 = 2_000_000;
const MOST_LINE_BYTES: usize = 1_000_000;
const MOST_COLUMNS: usize = 24_000;
const MOST_CELLS: usize = 10_000_000;
/// Enough rows to get past any title, in which to look for the separator.
pub(crate) const TRIAL_ROWS: usize = 200;
/// A spreadsheet writes a cell of several lines in quotes. More lines than this are a stray quote.
const MOST_LINE_BREAKS: u64 = 12;
/// A space stands for any run of blanks.
const SEPARATORS: [u8; 5] = *b"\t;|, ";

/// A line that is neither blank nor a comment.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub line: u64,
    /// The number of cells, without the empty ones at the end.
    pub width: usize,
    table_cells: &'a StringRecord,
    first_cell: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct TableCell<'a> {
    pub line: u64,
    pub text: &'a str,
}

impl<'a> Row<'a> {
    /// The text of a cell, which is empty past the end of the row.
    pub fn text(self, column: usize) -> &'a str {
        if column < self.width { &self.table_cells[self.first_cell + column] } else { "" }
    }

    pub fn texts(self) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.width).map(move |column| self.text(column))
    }

    pub fn cell(self, column: usize) -> TableCell<'a> {
        TableCell { line: self.line, text: self.text(column) }
    }

    pub fn joined(self, separator: &str) -> String {
        self.texts().collect::<Vec<_>>().join(separator)
    }

    pub fn column(self, heading: &str) -> Option<usize> {
        self.columns(heading).first().copied()
    }

    /// The columns with this heading in any case; else those that have it before their units.
    pub fn columns(self, heading: &str) -> Vec<usize> {
        let lower = |text: &'a str| text.chars().flat_map(char::to_lowercase);
        let heading = heading.to_lowercase();
        let headed = |cut: fn(&'a str) -> &'a str| -> Vec<usize> {
            (0..self.width).filter(|at| lower(cut(self.text(*at))).eq(heading.chars())).collect()
        };
        Some(headed(|cell| cell)).filter(|exact| !exact.is_empty()).unwrap_or_else(|| {
            headed(|cell| cell.split(['(', '[', '\n']).next().unwrap_or("").trim())
        })
    }
}

/// A file's text, with every line ending in a line feed.
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.push('\n');
    for (line, number) in text.lines().zip(1..) {
        if line.len() > MOST_LINE_BYTES {
            refuse!("line {number} is longer than the limit of {} bytes", MOST_LINE_BYTES);
        }
        if number > MOST_LINES {
            refuse!("has more than the limit of {} lines for a table", MOST_LINES);
        }
    }
    Ok(text)
}

pub(crate) struct Table {
    /// The cells of all rows, end to end, without the blanks and quotes around them.
    cells: StringRecord,
    /// Each row's line, and its place in `cells`.
    rows: Vec<(u64, Range<usize>)>,
    /// Whether blanks separate the cells, so that an empty cell leaves no trace.
    pub spaced: bool,
}

impl Table {
    /// Splits a text at the separator that gives the most rows that are `meaningful`.
    pub fn read(text: &str, meaningful: impl Fn(Row) -> bool) -> Result<Self, Error> {
        let trial_lines = text.split_inclusive('\n').filter(|line| !line.trim().is_empty());
        let trial: String = trial_lines.filter(|line| !is_comment(line)).take(TRIAL_ROWS).collect();
        let score = |separator: &u8| {
            let mut table = Self::empty(*separator);
            let failed = table.fill(&trial, *separator).is_err();
            let rows = table.rows().filter(|row| meaningful(*row)).count();
            // Where no separator gives a row, a failure says most about why.
            (rows, failed && rows == 0)
        };
        let separator = SEPARATORS.into_iter().rev().max_by_key(score).unwrap_or(b',');
        let mut table = Self::empty(separator);
        table.fill(text, separator)?;
        Ok(table)
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        self.rows.iter().map(|(line, place)| Row {
            line: *line,
            width: place.len(),
            table_cells: &self.cells,
            first_cell: place.start,
        })
    }

    fn empty(separator: u8) -> Self {
        Self { cells: StringRecord::new(), rows: Vec::new(), spaced: separator == b' ' }
    }

    fn fill(&mut self, text: &str, separator: u8) -> Result<(), Error> {
        if self.spaced {
            return text.lines().zip(1..).try_for_each(|(text, line)| {
                self.push_row(line, text.split_whitespace().flat_map(split_touching_numbers))
            });
        }
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .comment(Some(b'#'))
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let mut record = StringRecord::new();
        while reader.read_record(&mut record)? {
            let line_breaks = record.as_slice().matches('\n').count() as u64;
            let line = reader.position().line().saturating_sub(1 + line_breaks).max(1);
            if line_breaks > MOST_LINE_BREAKS {
                refuse!("near line {line}: a quote is opened and not closed");
            }
            self.push_row(line, record.iter())?;
        }
        Ok(())
    }

    fn push_row<'c>(
        &mut self,
        line: u64,
        cells: impl Iterator<Item = &'c str>,
    ) -> Result<(), Error> {
        let mut cells = cells.peekable();
        if cells.peek().is_some_and(|first| is_comment(first)) {
            return Ok(());
        }
        let mut place = self.cells.len()..self.cells.len();
        for (column, cell) in cells.enumerate() {
            if column >= MOST_COLUMNS {
                refuse!("line {line} has more than the limit of {} cells", MOST_COLUMNS);
            }
            let cell = cell.trim().trim_matches(['"', '\'']).trim();
            self.cells.push_field(cell);
            if !cell.is_empty() {
                place.end = self.cells.len();
            }
        }
        self.cells.truncate(place.end);
        if place.end > MOST_CELLS {
            refuse!("has more than the limit of {} cells", MOST_CELLS);
        }
        if !place.is_empty() {
            self.rows.push((line, place));
        }
        Ok(())
    }
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', '%'])
}

/// In columns of fixed width a long negative number touches its neighbour: `0.31-99.99`.
fn split_touching_numbers(word: &str) -> Vec<&str> {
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
