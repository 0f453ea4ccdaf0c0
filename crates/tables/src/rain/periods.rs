//! The month or the season of each row.

use std::collections::BTreeMap;

use climate::{Month, Target};
use dating::Date;

use crate::cells::TableCell;
use crate::dates::read_dates;
use crate::dialect::Dialect;
use crate::error::{Error, refuse};
use crate::series::{Selection, check_not_quarters, time_steps};
use crate::shape::{Body, Shape, year_and_month};

/// The first and last month of CPT's `1997-10/12`, `1997-12/1998-02` and `1997-10-01/12-31`, or of `1997-OND`.
pub(super) fn span(text: &str) -> Option<(Month, Month)> {
    let Some((from, to)) = text.split_once('/') else {
        let season = text.parse().ok().filter(|target| matches!(target, Target::Season(_)))?;
        return Some((Target::first(season), season.last()));
    };
    let first: Month = from.get(..7)?.parse().ok()?;
    let last = match (from.len(), to.len()) {
        (7, 2) | (10, 5) => {
            first + to.get(..2)?.parse::<climate::CalendarMonth>().ok()?.since(first.calendar())
        }
        (7, 7) | (10, 10) => to.get(..7)?.parse().ok()?,
        (10, 2) => first,
        _ => return None,
    };
    let ends_month = || to.get(to.len() - 2..)?.parse::<u32>().ok().filter(|day| *day >= 28);
    (from.len() == 7 || from.ends_with("-01") && ends_month().is_some()).then_some((first, last))
}

/// For rows that begin with a [`span`].
pub(super) fn of_spans(body: &Body) -> Result<Vec<Target>, Error> {
    let target = |TableCell { line, text }| match span(text) {
        Some((first, last)) if last == first => Ok(Target::Month(first)),
        Some((first, last)) if last - first == 2 => Ok(Target::Season(first)),
        Some((first, last)) => refuse!(
            "line {line}: {text} is a season of {} months; give single months or seasons of three, \
             for enough years to forecast from",
            last - first + 1
        ),
        None => refuse!("line {line}: \"{text}\" is not a season like the others"),
    };
    body.rows.iter().map(|row| target(row.cell(0))).collect()
}

/// For rows with a date, or with a year and a month. Many rows may share one.
pub(super) fn of_dates(
    body: &Body,
    shape: Shape,
    selection: &Selection,
    dialect: Dialect,
) -> Result<Vec<Target>, Error> {
    let [column, second] = shape.columns();
    if column != second {
        let months = body.rows.iter().filter_map(|row| year_and_month(*row, column, second));
        let months: Vec<Month> = months.collect();
        check_not_quarters(body, &months)?;
        return Ok(months.into_iter().map(Target::Month).collect());
    }
    let mut cells: Vec<TableCell> = body.rows.iter().map(|row| row.cell(column)).collect();
    cells.sort_by_key(|cell| cell.text);
    cells.dedup_by_key(|cell| cell.text);
    cells.sort_by_key(|cell| cell.line);
    let stamps = read_dates(&cells, dialect)?;
    let key = |stamp: &Date| (stamp.month, stamp.days.to_bits());
    let lines = cells.iter().map(|cell| cell.line);
    let distinct: BTreeMap<_, _> =
        stamps.iter().map(key).zip(stamps.iter().copied().zip(lines)).collect();
    let (distinct_stamps, lines) = distinct.values().copied().unzip();
    let months = time_steps(body, shape, distinct_stamps, lines, selection).months()?.months;
    let by_stamp: BTreeMap<_, _> = distinct.into_keys().zip(months).collect();
    let by_text: BTreeMap<&str, Month> =
        cells.iter().zip(&stamps).map(|(cell, stamp)| (cell.text, by_stamp[&key(stamp)])).collect();
    Ok(body.rows.iter().map(|row| Target::Month(by_text[row.text(column)])).collect())
}
