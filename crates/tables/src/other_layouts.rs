//! Tables that are not monthly series, or are laid out in a way that is not read. Each is refused by
//! name, before it can pass for something else.

use std::sync::LazyLock;

use regex::Regex;

use crate::cells::Row;
use crate::dates::{other_period, year_of};
use crate::error::{Error, refuse};
use crate::shape::{Shape, month_columns};

const PERIOD_HEADINGS: [(&str, &str); 4] = [
    ("seasons", "season seas"),
    ("quarters", "quarter qtr q"),
    ("weeks", "week wk"),
    ("days, pentads or dekads", "day doy pentad dekad"),
];

static TIME_UNITS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)(second|minute|hour|day|month|year)s[ _]since[ _][0-9]{4}-[0-9-]+")
        .expect("the pattern is valid")
});

/// Takes the first rows of a table, and their shape if they have one.
pub(crate) fn check(text: &str, rows: &[Row], shape: Option<Shape>) -> Result<(), Error> {
    check_periods(rows)?;
    check_years_across(rows)?;
    match shape {
        Some(Shape::YearAndMonth { month, .. }) => check_month_heading(rows, month),
        Some(Shape::YearOfMonths(_)) => Ok(()),
        // A count of days would pass for a spreadsheet's, which has another epoch.
        Some(Shape::Date(column))
            if rows.iter().any(|row| row.text(column).parse::<f64>().is_ok()) =>
        {
            check_time_units(text)
        }
        Some(Shape::Date(_)) => Ok(()),
        None => check_time_units(text).and(rows.iter().try_for_each(|row| check_split_year(*row))),
    }
}

/// A monthly table may label its rows with their season, but then labels repeat.
fn check_periods(rows: &[Row]) -> Result<(), Error> {
    fn periods(row: Row<'_>) -> impl Iterator<Item = (&str, &'static str)> {
        row.texts().take(32).filter_map(|text| Some((text, other_period(text)?)))
    }
    let labels: Vec<_> =
        rows.iter().filter_map(|row| Some((row.line, periods(*row).next()?))).collect();
    if let [.., (line, (text, period))] = labels[..]
        && 2 * labels.len() > rows.len()
        && labels.windows(2).all(|pair| pair[0].1 != pair[1].1)
    {
        refuse!("is not monthly means: line {line} is of the {period} \"{text}\"");
    }
    let is_month_header = |row: &Row| month_columns(*row).is_some();
    let header = rows
        .iter()
        .find(|row| periods(**row).count() > 1 && periods(**row).count() + 2 >= row.width);
    match header.filter(|_| !rows.iter().any(is_month_header)).and_then(|row| periods(*row).next())
    {
        Some((_, period)) => refuse!("is not monthly means: its columns are {period}s"),
        None => Ok(()),
    }
}

fn check_years_across(rows: &[Row]) -> Result<(), Error> {
    for row in rows.iter().filter(|row| row.width > 5 && year_of(row.text(0)).is_none()) {
        let years: Vec<Option<i32>> = row.texts().skip(1).take(5).map(year_of).collect();
        if years
            .windows(2)
            .all(|pair| pair[0].zip(pair[1]).is_some_and(|(a, b)| (a - b).abs() == 1))
        {
            refuse!("line {}: its years run across; transpose it, so that each is a row", row.line);
        }
    }
    Ok(())
}

/// The numbers of quarters and weeks begin as those of months do.
fn check_month_heading(rows: &[Row], column: usize) -> Result<(), Error> {
    for (periods, headings) in PERIOD_HEADINGS {
        if headings
            .split(' ')
            .any(|heading| rows.iter().any(|row| row.column(heading) == Some(column)))
        {
            refuse!("is not monthly means: its rows are {periods}");
        }
    }
    Ok(())
}

fn check_time_units(text: &str) -> Result<(), Error> {
    match TIME_UNITS.find(text) {
        Some(units) => refuse!(
            "is dated in \"{}\"; write dates such as 2018-04, or download it as NetCDF",
            units.as_str()
        ),
        None => Ok(()),
    }
}

/// A header that goes on from December to January does not say which of two years a row is called.
pub(crate) fn check_split_year(header: Row) -> Result<(), Error> {
    let Some(columns) = month_columns(header) else { return Ok(()) };
    let first = columns[0].1;
    if first.number() > 1 && columns.windows(2).all(|pair| pair[0].1 + 1 == pair[1].1) {
        refuse!(
            "line {}: its years run from {first} to {}, so each row spans two; lay it out from \
             January, or as a row per month",
            header.line,
            first + 11
        );
    }
    Ok(())
}
