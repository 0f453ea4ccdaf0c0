//! A series with a row per year, as PSL and JMA publish them.

use climate::{CalendarMonth, Month};

use crate::cells::{Row, TableCell};
use crate::dates::year_of;
use crate::error::{Error, refuse};
use crate::other_layouts::check_split_year;
use crate::shape::{Body, YEAR_HEADINGS, month_columns};

/// Every month with its cell. `year` is the column of the years.
pub(crate) fn read<'a>(
    body: &Body<'a>,
    year: usize,
) -> Result<(Vec<Month>, Vec<TableCell<'a>>), Error> {
    let (rows, columns) = (&body.rows, columns_of_months(body, year)?);
    let newest = rows.iter().map(|row| row.text(year)).max();
    let short = |row: &&Row| body.spaced && row.width < year + 13 && Some(row.text(year)) != newest;
    if let Some(row) = rows.iter().find(short) {
        refuse!(
            "line {}: a year has fewer than twelve values; mark the missing ones with -999",
            row.line
        );
    }
    let cells = rows.iter().flat_map(|row| {
        let dated = |(at, month): &(usize, CalendarMonth)| {
            Some((month.of(year_of(row.text(year))?), row.cell(*at)))
        };
        columns.iter().filter_map(dated)
    });
    Ok(cells.unzip())
}

pub(crate) fn columns_of_months(
    body: &Body,
    year: usize,
) -> Result<Vec<(usize, CalendarMonth)>, Error> {
    if let Some((header, named)) = body.header.and_then(|row| Some((row, month_columns(row)?))) {
        check_split_year(header)?;
        // Blanks hide an empty heading above the years.
        let shift = usize::from(body.spaced && named[0].0 == year);
        return Ok(named.into_iter().map(|(at, month)| (at + shift, month)).collect());
    }
    if let Some(row) = body.rows.iter().find(|row| row.width > year + 13) {
        refuse!(
            "line {}: a year has more than twelve values, and no header names the months",
            row.line
        );
    }
    let columns: Vec<(usize, CalendarMonth)> = (year + 1..).zip(CalendarMonth::all()).collect();
    let is_aligned = |header: &Row| {
        let heads_years = YEAR_HEADINGS.iter().any(|heading| header.column(heading) == Some(year));
        header.width == year + 13 && (heads_years || !body.spaced)
    };
    match body.header.filter(is_aligned) {
        Some(header) if !may_be_months(header, &columns) => refuse!(
            "line {}: its headings are not the months from January; head them Jan to Dec, or 1 to 12",
            header.line
        ),
        _ => Ok(columns),
    }
}

/// Most languages begin most months with the letter that English does, and programs number them.
fn may_be_months(header: Row, columns: &[(usize, CalendarMonth)]) -> bool {
    let agrees = |(at, month): &&(usize, CalendarMonth)| {
        header.text(*at).to_uppercase().starts_with(&month.name()[..1])
    };
    let number = |(at, _): &(usize, CalendarMonth)| {
        header.text(*at).trim_matches(|c: char| !c.is_ascii_digit()).parse::<u32>().ok()
    };
    let numbers: Option<Vec<u32>> = columns.iter().map(number).collect();
    columns.iter().filter(agrees).count() >= 7
        || numbers.is_some_and(|numbers| numbers.is_sorted() && numbers[0] <= 2)
}
