//! Rainfall at many places, in the tables that weather services keep.

mod headings;
mod periods;
mod place_cells;
mod places_in_columns;
mod places_in_rows;
mod units;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use self::headings::Heading;
pub use self::place_cells::PlaceValues;
pub use self::units::RainUnits;
use crate::cells::{Row, TRIAL_ROWS, Table};
use crate::dates::is_year;
use crate::dialect::Dialect;
use crate::error::{Error, invalid, refuse};
use crate::markers::declared_markers;
use crate::numbers::is_value;
use crate::other_layouts;
use crate::series::{Selection, keep_labelled_rows};
use crate::shape::{Body, Shape};

/// CPT's tags for a grid, or for several variables in one file.
static OTHER_CPT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"cpt:(col=[XY]\b|nfields=([2-9]|1[0-9])|ncats=)").expect("the pattern is valid")
});

#[derive(Debug, Clone, PartialEq)]
pub struct RainTable {
    pub places: Vec<PlaceValues>,
    /// Those that the user gave, or else those that the table names.
    pub units: Option<RainUnits>,
}

/// A table of one place that does not name it gives the place `selection.name`.
pub fn rain_in(
    text: &str,
    selection: &Selection,
    units: Option<RainUnits>,
    dialect: Dialect,
) -> Result<RainTable, Error> {
    if OTHER_CPT.is_match(text) {
        refuse!(
            "is a CPT file of a grid, of probabilities or of several fields; only one field of stations is read"
        );
    }
    let has_span = |row: &Row| periods::span(row.text(0)).is_some();
    let table = Table::read(text, |row| {
        Shape::any_fits(row)
            || row.width > 1 && has_span(&row)
            || places_in_rows::year_column(row).is_some()
    })?;
    let first_rows: Vec<Row> = table.rows().take(TRIAL_ROWS).collect();
    let shape =
        if first_rows.iter().any(has_span) { None } else { Some(shape_of(text, &first_rows)?) };
    let mut body = match shape {
        Some(Shape::YearOfMonths(year)) => year_body(&table, year)?,
        Some(shape) => Body::among(table.rows().collect(), shape, table.spaced)?,
        None => {
            let is_dated = |row: &Row| row.text(0).starts_with(|c: char| c.is_ascii_digit());
            let rows = table.rows().skip_while(|row| !has_span(row)).filter(is_dated).collect();
            Body { header: None, rows, footer: None, spaced: table.spaced }
        }
    };
    let first_line = body.rows.first().ok_or_else(|| invalid!("has no values"))?.line;
    let above: Vec<Row> = table.rows().take_while(|row| row.line < first_line).collect();
    keep_labelled_rows(&mut body, selection.labels)?;
    check_aligned(&body, shape)?;

    let places = match shape {
        Some(Shape::YearOfMonths(year)) => places_in_rows::read_years(&body, year, selection)?,
        Some(shape) => {
            let (targets, dates) =
                (periods::of_dates(&body, shape, selection, dialect)?, shape.columns());
            match places_in_rows::read_months(&body, dates, &targets, selection)? {
                Some(places) => places,
                None => places_in_columns::read(&above, &body, dates, &targets, selection)?,
            }
        }
        None => {
            places_in_columns::read(&above, &body, [0; 2], &periods::of_spans(&body)?, selection)?
        }
    };
    let places = place_cells::read(&places, &declared_markers(text), dialect)?;
    let units = match units {
        Some(given) => Some(given),
        None => RainUnits::mentioned_in(&notes(text, &body, first_line))?,
    };
    Ok(RainTable { places, units })
}

fn shape_of(text: &str, first_rows: &[Row]) -> Result<Shape, Error> {
    // A station's number may look like a year, so the headings come first.
    if let Some(year) = first_rows.iter().find_map(|row| places_in_rows::year_column(*row)) {
        return Ok(Shape::YearOfMonths(year));
    }
    let shape = Shape::of(first_rows);
    other_layouts::check(text, first_rows, shape)?;
    shape.ok_or_else(|| {
        invalid!(
            "holds no monthly rainfall: expected a row per month with a column per place, a row per \
             place and year with a column per month, or a row per place and month"
        )
    })
}

/// A year with no numbers is no mistake: it may hold traces, or name the place of the rows below.
fn year_body(table: &Table, year: usize) -> Result<Body<'_>, Error> {
    let is_bare = |row: &Row| {
        is_year(row.text(year)) && row.texts().filter(|text| is_value(text)).count() == 1
    };
    let (bare, others): (Vec<Row>, Vec<Row>) = table.rows().partition(is_bare);
    if others.is_empty() {
        refuse!("has no values");
    }
    let mut body = Body::among(others, Shape::YearOfMonths(year), table.spaced)?;
    let header_line = body.header.map_or(u64::MAX, |header| header.line);
    body.rows.extend(bare.into_iter().filter(|row| row.line > header_line));
    body.rows.sort_by_key(|row| row.line);
    Ok(body)
}

/// Where blanks separate the cells, a gap or a name of two words moves the values after it.
fn check_aligned(body: &Body, shape: Option<Shape>) -> Result<(), Error> {
    let width = body.rows[0].width;
    let may_be_short = |row: &Row| {
        matches!(shape, Some(Shape::YearOfMonths(_)))
            && row.width < width
            && body.rows.last().is_some_and(|last| last.line == row.line)
    };
    match body.rows.iter().find(|row| body.spaced && row.width != width && !may_be_short(row)) {
        Some(row) => refuse!(
            "line {}: it has another number of cells than line {}; mark missing values with -999, \
             or separate the cells with commas",
            row.line,
            body.rows[0].line
        ),
        None => Ok(()),
    }
}

/// The text that may name units: all before the first value, the footnotes, and a column of units.
fn notes(text: &str, body: &Body, first_line: u64) -> String {
    let last_line = body.rows.last().map_or(0, |row| row.line);
    let lines = text.lines().zip(1..).filter(|(_, line)| !(first_line..=last_line).contains(line));
    let is_units = |text| Heading::of(text) == Some(Heading::Units);
    let column = body.header.and_then(|header| header.texts().position(is_units));
    let cells: BTreeSet<&str> =
        body.rows.iter().filter_map(|row| Some(row.text(column?))).collect();
    let cells = cells.into_iter().map(|cell| format!("({cell})"));
    lines.map(|(line, _)| line.to_owned()).chain(cells).collect::<Vec<_>>().join(" \n ")
}
