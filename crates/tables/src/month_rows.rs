//! A series with a row per month, as CPC publishes them and as most CSVs are.

use dating::Date;

use crate::cells::{Row, TableCell};
use crate::dates::{is_date, read_dates};
use crate::dialect::Dialect;
use crate::error::{Error, refuse};
use crate::numbers::{is_number, read_numbers};
use crate::shape::{Body, is_date_heading};

const END_HEADINGS: [&str; 4] = ["end", "to", "until", "stop"];

/// The span of each row, where a second column of dates gives the end of what the first begins.
pub(crate) fn spans(
    body: &Body,
    column: usize,
    starts: &[Date],
    dialect: Dialect,
) -> Vec<(Date, Date)> {
    let heading = body.header.map(|header| header.text(column + 1).to_lowercase());
    let names_end = |heading: String| {
        heading.split(|c: char| !c.is_alphabetic()).any(|word| END_HEADINGS.contains(&word))
    };
    let is_alike = |row: &Row| row.text(column).len().abs_diff(row.text(column + 1).len()) <= 1;
    let has_ends =
        |row: &Row| is_date(row.text(column + 1)) && is_alike(row) && row.width > column + 2;
    if !heading.is_none_or(names_end) || !body.rows.iter().all(has_ends) {
        return Vec::new();
    }
    let ends = read_dates(&cells(body, column + 1), dialect).unwrap_or_default();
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
    match (&headed[..], numbered, asked, &candidates[..]) {
        (.., []) => refuse!("has dates but no numbers"),
        ([only], ..) | ([], Some(only), ..) | ([], _, None, [only]) => Ok(*only),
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
            Ok(*dmi)
        }
        _ => refuse!("has the columns {}; choose one with PATH#COLUMN", listed()),
    }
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
