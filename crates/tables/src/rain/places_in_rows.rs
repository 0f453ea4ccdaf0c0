//! Tables whose rows name their place: a row per place and year, or per place and month.

use std::collections::{BTreeMap, BTreeSet};

use climate::{CalendarTarget, Target};
use unicode_normalization::UnicodeNormalization;

use super::headings::{Heading, period};
use super::place_cells::PlaceCells;
use crate::cells::{Row, TableCell};
use crate::dates::year_of;
use crate::error::{Error, invalid, refuse};
use crate::month_rows::value_column;
use crate::numbers::{is_number, is_value};
use crate::series::Selection;
use crate::shape::{Body, YEAR_HEADINGS, is_date_heading};
use crate::year_rows::columns_of_months;

/// The column of the years, if this row heads it and some months or seasons.
pub(super) fn year_column(header: Row) -> Option<usize> {
    let year = YEAR_HEADINGS.iter().find_map(|heading| header.column(heading))?;
    let has_dates = ["month", "date"].iter().any(|heading| header.column(heading).is_some());
    (!has_dates && header.texts().any(|text| period(text).is_some())).then_some(year)
}

/// A row per year, with a column for each month or season.
pub(super) fn read_years<'a>(
    body: &Body<'a>,
    year: usize,
    selection: &Selection<'a>,
) -> Result<Vec<PlaceCells<'a>>, Error> {
    let columns = period_columns(body, year)?;
    let years = body.rows.iter().map(|row| row.text(year));
    let dated: Vec<usize> = columns.iter().map(|(at, _)| *at).chain([year]).collect();
    let place = place_column(body, &dated, repeats(years));
    let values = |_, row: Row<'a>| {
        let year = year_of(row.text(year));
        columns.iter().filter_map(move |(at, period)| Some((period.of(year?), row.cell(*at))))
    };
    group(body, place, selection.name, values)
}

fn period_columns(body: &Body, year: usize) -> Result<Vec<(usize, CalendarTarget)>, Error> {
    let headed = body.header.filter(|header| year_column(*header) == Some(year));
    let headings = headed.into_iter().flat_map(Row::texts).enumerate();
    let (seasons, months): (Vec<_>, Vec<_>) = headings
        .filter_map(|(at, text)| Some((at, period(text)?)))
        .partition(|(_, period)| period.is_season());
    // Some months of another language are spelt as in English, and the others stand between them.
    let is_run = months.array_windows().all(|[a, b]| a.0 + 1 == b.0);
    let width = headed.map_or(0, |header| header.width);
    let named = if months.is_empty() { seasons } else { months };
    if named.is_empty()
        || width >= year + 13 && (!is_run || !named[0].1.is_season() && named.len() < 12)
    {
        let months = columns_of_months(body, year)?;
        return Ok(months.into_iter().map(|(at, m)| (at, CalendarTarget::Month(m))).collect());
    }
    let crosses = |(_, period): &(usize, CalendarTarget)| period.of(0).last().year() > 0;
    let wraps = |[a, b]: &[(usize, CalendarTarget); 2]| {
        b.1.first().number() == 1 && a.1.first() + 1 == b.1.first()
    };
    if named.iter().any(crosses) || named.array_windows().any(wraps) {
        refuse!(
            "its columns run past December, so each row spans two years; lay it out from January, \
             or as a row per month"
        );
    }
    Ok(named)
}

/// A row per place and month. `None` if no column names places.
pub(super) fn read_months<'a>(
    body: &Body<'a>,
    date_columns: [usize; 2],
    targets: &[Target],
    selection: &Selection<'a>,
) -> Result<Option<Vec<PlaceCells<'a>>>, Error> {
    let Some(place) = place_column(body, &date_columns, repeats(targets.iter())) else {
        return Ok(None);
    };
    let kinds = || body.header.into_iter().flat_map(Row::texts).map(Heading::of).enumerate();
    let others = |at: &usize| *at != place && !date_columns.contains(at);
    let with = |kind| kinds().filter(move |(_, own)| *own == kind).map(|(at, _)| at).filter(others);
    let is_numeric = |at: &usize| body.rows.iter().any(|row| is_number(row.text(*at)));
    let is_free = |at: &usize| {
        body.header.is_some_and(|row| !row.text(*at).is_empty() && !is_date_heading(row.text(*at)))
    };
    let rain: Vec<usize> = with(Some(Heading::Rain)).collect();
    let unknown: Vec<usize> = with(None).filter(is_free).filter(is_numeric).collect();
    let column = match (selection.column, &rain[..], &unknown[..]) {
        (None, [only], _) | (None, [], [only]) => *only,
        _ => value_column(body, date_columns, selection.column, "rain")?,
    };
    group(body, Some(place), selection.name, |at, row| [(targets[at], row.cell(column))]).map(Some)
}

/// Whether many rows share a date, as they do when each is of one place among several.
fn repeats<T: Ord>(dates: impl ExactSizeIterator<Item = T>) -> bool {
    let rows = dates.len();
    4 * dates.collect::<BTreeSet<_>>().len() < 3 * rows
}

/// The column whose heading says that it names places; else, if dates repeat, the first of words.
fn place_column(body: &Body, taken: &[usize], dates_repeat: bool) -> Option<usize> {
    let texts = |at: usize| body.rows.iter().map(move |row| row.text(at));
    let is_words = |at: usize| {
        texts(at).filter(|text| !text.is_empty()).take(20).all(|text| !is_value(text))
            && texts(at).any(|text| !text.is_empty())
    };
    let is_constant = |at: usize| texts(at).all(|text| text == body.rows[0].text(at));
    let free = (0..body.rows[0].width).filter(|at| !taken.contains(at));
    let headed = free.clone().filter_map(|at| {
        let kind = Heading::of(body.header?.text(at)).filter(|kind| kind.names_place())?;
        let tells_apart = !dates_repeat || !is_constant(at);
        (dates_repeat || is_words(at) || is_constant(at)).then_some((!tells_apart, kind, at))
    });
    let unheaded = || free.clone().find(|at| dates_repeat && is_words(*at) && !is_constant(*at));
    match headed.min() {
        Some((false, _, at)) => Some(at),
        constant => unheaded().or(constant.map(|(.., at)| at)),
    }
}

/// A row without a name continues the place above it, as a spreadsheet's merged cells do.
fn group<'a, I: IntoIterator<Item = (Target, TableCell<'a>)>>(
    body: &Body<'a>,
    place: Option<usize>,
    unnamed: &'a str,
    values: impl Fn(usize, Row<'a>) -> I,
) -> Result<Vec<PlaceCells<'a>>, Error> {
    let column = |kind| body.header?.texts().position(|text| Heading::of(text) == Some(kind));
    let coordinates = column(Heading::Latitude).zip(column(Heading::Longitude));
    let mut names: Vec<&str> = Vec::with_capacity(body.rows.len());
    for row in &body.rows {
        let own = Some(place.map_or(unnamed, |at| row.text(at))).filter(|name| !name.is_empty());
        let name = own.or(names.last().copied());
        names.push(name.ok_or_else(|| invalid!("line {}: it names no place", row.line))?);
    }
    let (usual, mut places) = (usual_spellings(&names), BTreeMap::<&str, PlaceCells>::new());
    for (at, row) in body.rows.iter().copied().enumerate() {
        let name = usual[names[at]];
        let cells = places.entry(name).or_insert_with(|| PlaceCells { name, ..Default::default() });
        let position = coordinates.map(|(lat, lon)| [row.cell(lat), row.cell(lon)]);
        cells.position = position.filter(|[lat, _]| !lat.text.is_empty()).or(cells.position);
        cells.values.extend(values(at, row));
    }
    Ok(places.into_values().collect())
}

/// Each name's commonest spelling. Case, spacing, a full stop and the encoding of accents make no new place.
fn usual_spellings<'a>(names: &[&'a str]) -> BTreeMap<&'a str, &'a str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    names.iter().for_each(|name| *counts.entry(name).or_default() += 1);
    let plain = |name: &str| {
        let letters = name.trim_end_matches('.').nfkc().flat_map(char::to_lowercase);
        letters.filter(|c| !c.is_whitespace() && !c.is_control()).collect::<String>()
    };
    let mut by_count = Vec::from_iter(counts);
    by_count.sort_by_key(|(_, count)| *count);
    // Of several with one key, the last stands.
    let commonest: BTreeMap<String, &str> =
        by_count.iter().map(|(name, _)| (plain(name), *name)).collect();
    by_count.iter().map(|(name, _)| (*name, commonest[&plain(name)])).collect()
}
