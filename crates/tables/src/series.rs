//! Finds a monthly series in a table.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use climate::Month;
use dating::{Date, Stamp, StepMonths, TimeSteps, months_in_name};

use crate::cells::{Row, TRIAL_ROWS, Table, TableCell};
use crate::dates::{decimal_year, is_date, read_dates};
use crate::dialect::{DecimalMark, Dialect};
use crate::error::{Error, refuse};
use crate::markers::declared_markers;
use crate::numbers::{is_value, number, read_numbers};
use crate::shape::{Body, MONTH_HEADINGS, Shape, year_and_month};
use crate::{month_rows, other_layouts, year_rows};

/// That is 2,000 years of months.
const MOST_ROWS: usize = 24_000;

/// Which series of a table is wanted, and what else is known of it.
pub struct Selection<'a> {
    /// A heading or a number, if the user gave one.
    pub column: Option<&'a str>,
    /// The heading to look for otherwise.
    pub name: &'a str,
    pub labels: &'a [String],
    pub stamp: Option<Stamp>,
    pub path: &'a Path,
}

/// The months of a table and their values, with NaN for a missing one.
pub fn series_in(
    text: &str,
    selection: &Selection,
    dialect: Dialect,
) -> Result<(StepMonths, Vec<f64>), Error> {
    let table = Table::read(text, Shape::any_fits)?;
    let first_rows: Vec<Row> = table.rows().take(TRIAL_ROWS).collect();
    let shape = Shape::of(&first_rows);
    other_layouts::check(text, &first_rows, shape)?;
    let Some(shape) = shape else {
        // Where no separator gave a series, the one that was taken is a guess.
        let widest = Table::read(text, |row| row.width > 1)?;
        other_layouts::check(text, &widest.rows().take(TRIAL_ROWS).collect::<Vec<_>>(), None)?;
        if widest.rows().filter(|row| is_date(row.text(0))).nth(1).is_some() {
            refuse!("has dates but no numbers beside them");
        }
        refuse!(
            "holds no monthly series: expected rows of a date and a value, of a year, a month and \
             a value, or of a year and twelve values"
        );
    };
    let mut body = Body::among(table.rows().collect(), shape, table.spaced)?;
    keep_labelled_rows(&mut body, selection.labels)?;
    if body.rows.len() > MOST_ROWS {
        refuse!(
            "has {} dated rows; the limit for a monthly series is {}",
            body.rows.len(),
            MOST_ROWS
        );
    }
    let (stamps, bounds, cells) = dated_cells(&body, shape, selection, dialect)?;
    let mut markers = declared_markers(text);
    markers.extend(
        body.footer
            .and_then(|row| number(row.text(0), DecimalMark::Point))
            .filter(|v| !(-5.0..90.0).contains(v)),
    );
    let values = read_numbers(&cells, dialect, &markers)?;

    let kept = without_repeats(&body, &stamps, &cells, &values)?;
    let (stamps, lines) = kept.iter().map(|at| (stamps[*at], cells[*at].line)).unzip();
    let bounds = kept.iter().filter_map(|at| bounds.get(*at).copied()).collect();
    let steps = TimeSteps { bounds, ..time_steps(&body, shape, stamps, lines, selection) };
    Ok((steps.months()?, kept.iter().map(|at| values[*at]).collect()))
}

pub(crate) fn time_steps(
    body: &Body,
    shape: Shape,
    stamps: Vec<Date>,
    lines: Vec<u64>,
    selection: &Selection,
) -> TimeSteps {
    let [column, _] = shape.columns();
    TimeSteps {
        // A name may settle what the dates leave open, but a month or a year in a row is beyond doubt.
        named: months_in_name(selection.path).filter(|_| stamps.iter().all(|s| s.begins_month())),
        declared_monthly: !matches!(shape, Shape::Date(_)),
        end_stamp_sign: month_rows::is_headed_as_end(body, column)
            .then_some("their heading names an end"),
        often_end_stamped: body.rows.iter().all(|row| decimal_year(row.text(column)).is_some()),
        stated: selection.stamp,
        stamps,
        lines,
        ..TimeSteps::default()
    }
}

type DatedCells<'a> = (Vec<Date>, Vec<(Date, Date)>, Vec<TableCell<'a>>);

/// The date, the span if the table gives one, and the cell of each value.
fn dated_cells<'a>(
    body: &Body<'a>,
    shape: Shape,
    selection: &Selection,
    dialect: Dialect,
) -> Result<DatedCells<'a>, Error> {
    let middles = |months: Vec<Month>| months.into_iter().map(Date::middle_of).collect();
    let values = |date_columns| {
        let column =
            month_rows::value_column(body, date_columns, selection.column, selection.name)?;
        Ok::<_, Error>(month_rows::cells(body, column))
    };
    Ok(match shape {
        Shape::YearOfMonths(year) => {
            let (months, cells) = year_rows::read(body, year)?;
            (middles(months), Vec::new(), cells)
        }
        Shape::YearAndMonth { year, month } => {
            let months: Vec<Month> =
                body.rows.iter().filter_map(|row| year_and_month(*row, year, month)).collect();
            check_not_quarters(body, &months)?;
            (middles(months), Vec::new(), values([year, month])?)
        }
        Shape::Date(column) => {
            let span = month_rows::span_columns(body, column);
            let columns = span.unwrap_or([column; 2]);
            let stamps = read_dates(&month_rows::cells(body, columns[0]), dialect)?;
            let spans = span.map(|[_, ends]| month_rows::spans(body, &stamps, ends, dialect));
            (stamps, spans.unwrap_or_default(), values(columns)?)
        }
    })
}

/// Years that only count to four are of quarters, unless a heading says otherwise.
pub(crate) fn check_not_quarters(body: &Body, months: &[Month]) -> Result<(), Error> {
    let numbers: BTreeSet<u32> = months.iter().map(|month| month.calendar().number()).collect();
    let headed =
        |header: Row| MONTH_HEADINGS.iter().any(|heading| header.column(heading).is_some());
    if numbers.into_iter().eq(1..=4) && months.len() > 4 && !body.header.is_some_and(headed) {
        refuse!(
            "its years count from 1 to 4, as quarters do; if they are months, head them \"month\""
        );
    }
    Ok(())
}

/// In a table of several places, a label such as `Kenya` chooses the rows that hold it.
pub(crate) fn keep_labelled_rows(body: &mut Body, labels: &[String]) -> Result<(), Error> {
    for label in labels {
        body.rows.retain(|row| row.column(label).is_some());
        if body.rows.is_empty() {
            refuse!("has no row with the label {label}");
        }
    }
    Ok(())
}

/// The places of the values, each date once. A row may be repeated, but not contradicted.
fn without_repeats(
    body: &Body,
    stamps: &[Date],
    cells: &[TableCell],
    values: &[f64],
) -> Result<Vec<usize>, Error> {
    let mut first_at = BTreeMap::new();
    for (at, stamp) in stamps.iter().enumerate() {
        let first = *first_at.entry((stamp.month, stamp.days.to_bits())).or_insert(at);
        if values[first].to_bits() == values[at].to_bits() {
            continue;
        }
        let lines = [cells[first].line, cells[at].line];
        let [a, b] = lines.map(|line| body.rows.iter().find(|row| row.line == line));
        let labels = a.zip(b).and_then(|(a, b)| {
            a.texts().zip(b.texts()).find(|(a, b)| a != b && !is_value(a) && !is_value(b))
        });
        let advice = match labels {
            Some((a, b)) => format!("choose a label, such as {a} or {b}, with PATH#@LABEL"),
            None => "if it holds several tables, keep one".to_owned(),
        };
        refuse!("lines {} and {} are both of {}; {advice}", lines[0], lines[1], stamp.month);
    }
    Ok(first_at.into_values().collect())
}
