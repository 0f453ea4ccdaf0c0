//! A series with a row per month, as CPC publishes them and as most CSVs are.

use dating::{Date, check_not_long_mean};

use crate::cells::{Row, TableCell};
use crate::dates::{is_date, read_dates};
use crate::dialect::Dialect;
use crate::error::{Error, refuse};
use crate::numbers::{is_number, read_numbers};
use crate::shape::{Body, is_date_heading};

const START_HEADINGS: [&str; 4] = ["start", "from", "begin", "beginning"];
const END_HEADINGS: [&str; 6] = ["end", "to", "until", "stop", "ending", "ended"];

/// Whether a column's heading has one of these words, as `period_end` and `EndDate` do.
fn is_headed(body: &Body, column: usize, words: &[&str]) -> bool {
    let heading = body.header.map_or("", |header| header.text(column)).to_lowercase();
    let heading = heading.replace("date", " ").replace("period", " ");
    heading.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
}

pub(crate) fn is_headed_as_end(body: &Body, column: usize) -> bool {
    is_headed(body, column, &END_HEADINGS)
}

/// The columns that begin and end each row's span, where that of the dates is one of the two.
pub(crate) fn span_columns(body: &Body, column: usize) -> Option<[usize; 2]> {
    let has_dates =
        |at: &usize| *at != column && body.rows.iter().all(|row| is_date(row.text(*at)));
    let Some(header) = body.header else {
        let is_alike = |row: &Row| {
            row.width > column + 2
                && row.text(column).len().abs_diff(row.text(column + 1).len()) <= 1
        };
        return (has_dates(&(column + 1)) && body.rows.iter().all(is_alike))
            .then_some([column, column + 1]);
    };
    let other = |words| (0..header.width).filter(|at| is_headed(body, *at, words)).find(has_dates);
    match is_headed_as_end(body, column) {
        true => Some([other(&START_HEADINGS)?, column]),
        false => Some([column, other(&END_HEADINGS)?]),
    }
}

/// The span of each row. Empty if its ends cannot be read.
pub(crate) fn spans(
    body: &Body,
    starts: &[Date],
    ends: usize,
    dialect: Dialect,
) -> Vec<(Date, Date)> {
    let ends = read_dates(&cells(body, ends), dialect).unwrap_or_default();
    // A date without a day stands for its whole month.
    let has_days = starts.iter().chain(&ends).any(|date| *date != Date::middle_of(date.month));
    let span = |(from, to): (&Date, Date)| match has_days {
        true => (*from, to),
        false => (Date::gregorian(from.month, 0.0), Date::gregorian(to.month + 1, 0.0)),
    };
    starts.iter().zip(ends).map(span).collect()
}

pub(crate) fn cells<'a>(body: &Body<'a>, column: usize) -> Vec<TableCell<'a>> {
    body.rows.iter().map(|row| row.cell(column)).collect()
}

/// The column asked for; else the only one of values; else that called `name`.
pub(crate) fn value_column(
    body: &Body,
    date_columns: [usize; 2],
    asked: Option<&str>,
    name: &str,
) -> Result<usize, Error> {
    let (rows, spaced) = (&body.rows, body.spaced);
    let width = rows.iter().map(|row| row.width).max().unwrap_or(0);
    // Headings that do not line up with the cells would point at the wrong column.
    let header =
        body.header.filter(|header| header.width == width || !spaced && header.width > width);
    let has_gap = |row: &&Row| {
        spaced && (date_columns[0].max(date_columns[1]) + 2..width).contains(&row.width)
    };
    if let Some(row) = rows.iter().find(has_gap) {
        refuse!(
            "line {}: it has fewer values than others; mark the missing ones with -999",
            row.line
        );
    }
    let heading = |column: usize| header.map_or("", |header| header.text(column));
    let counts_rows =
        |at: usize| at < date_columns[0] && heading(at).is_empty() && header.is_some();
    let holds_values = |at: &usize| {
        !date_columns.contains(at)
            && !counts_rows(*at)
            && !is_date_heading(heading(*at))
            && rows.iter().any(|row| is_number(row.text(*at)))
    };
    let candidates: Vec<usize> = (0..width).filter(holds_values).collect();
    let wanted = asked.unwrap_or(name);
    let mut headed = header.map_or(Vec::new(), |header| header.columns(wanted));
    headed.retain(|at| candidates.contains(at));
    let numbered = candidates.iter().find(|at| asked == Some(&(*at + 1).to_string()));
    let label = |at: &usize| {
        if heading(*at).is_empty() { (at + 1).to_string() } else { heading(*at).to_owned() }
    };
    let listed = || candidates.iter().map(label).collect::<Vec<_>>().join(", ");
    let column = match (&headed[..], numbered, asked, &candidates[..]) {
        (.., []) => refuse!("has dates but no numbers"),
        ([only], ..) | ([], Some(only), ..) | ([], _, None, [only]) => *only,
        ([_, _, ..], ..) => {
            let with_neighbour =
                |at: &usize| format!("{} (after {})", at + 1, heading(at.saturating_sub(1)));
            let choices = headed.iter().map(with_neighbour).collect::<Vec<_>>().join(", ");
            refuse!("has several columns headed {wanted}: {choices}; choose one with PATH#NUMBER")
        }
        (_, _, Some(asked), _) => refuse!("has no column {asked}; it has {}", listed()),
        (.., [west, east, dmi])
            if name == "dmi" && is_difference([west, east, dmi].map(|at| cells(body, *at))) =>
        {
            *dmi
        }
        _ => refuse!("has the columns {}; choose one with PATH#COLUMN", listed()),
    };
    // Blanks split a heading of several words.
    let whole_header = body.header.filter(|_| header.is_none() && candidates.len() == 1);
    let words = whole_header.map_or(heading(column).to_owned(), |header| header.joined(" "));
    check_not_long_mean("heading", &words)?;
    Ok(column)
}

/// CPC's table of the DMI gives its two boxes and their difference, under headings that may change.
fn is_difference(columns: [Vec<TableCell>; 3]) -> bool {
    let [Ok(west), Ok(east), Ok(dmi)] =
        columns.map(|cells| read_numbers(&cells, Dialect::default(), &[]))
    else {
        return false;
    };
    !west.iter().zip(east).zip(dmi).any(|((west, east), dmi)| (west - east - dmi).abs() > 0.021)
}
