//! The cells of each place, whatever the layout, and the rain and the position that they give.

use climate::{Position, Target};

use crate::cells::TableCell;
use crate::dialect::{DecimalMark, Dialect};
use crate::error::{Error, refuse};
use crate::markers::{HUGE, may_mark};
use crate::numbers::{is_missing, number, read_numbers_as_written};

/// What observers write for no rain, or for too little to measure.
const NO_RAIN: [&str; 4] = ["t", "tr", "trace", "nil"];

#[derive(Default)]
pub(super) struct PlaceCells<'a> {
    pub name: &'a str,
    /// The latitude and the longitude.
    pub position: Option<[TableCell<'a>; 2]>,
    pub values: Vec<(Target, TableCell<'a>)>,
}

/// One place's rain, in the table's own units.
#[derive(Debug, Clone, PartialEq)]
pub struct PlaceValues {
    pub name: String,
    pub position: Option<Position>,
    /// In order, each period once, and none missing.
    pub values: Vec<(Target, f64)>,
}

/// The table is read as a whole, since one place's decimal mark settles that of the others.
pub(super) fn read(
    places: &[PlaceCells],
    declared_markers: &[f64],
    dialect: Dialect,
) -> Result<Vec<PlaceValues>, Error> {
    let cells = places.iter().flat_map(|place| &place.values).map(|(_, cell)| {
        let is_dry = NO_RAIN.iter().any(|word| word.eq_ignore_ascii_case(cell.text));
        if is_dry { TableCell { text: "0", ..*cell } } else { *cell }
    });
    let mut numbers = read_numbers_as_written(&cells.collect::<Vec<_>>(), dialect)?.into_iter();
    let read_place = |place: &PlaceCells| {
        let mut numbers: Vec<f64> = numbers.by_ref().take(place.values.len()).collect();
        blank_markers(&mut numbers, declared_markers);
        let position = place.position.map(position).transpose()?.flatten();
        Ok(PlaceValues { name: place.name.to_owned(), position, values: place.rain(&numbers)? })
    };
    places.iter().map(read_place).collect()
}

impl PlaceCells<'_> {
    /// A value may be repeated, but not contradicted.
    fn rain(&self, numbers: &[f64]) -> Result<Vec<(Target, f64)>, Error> {
        let name = self.name;
        let mut values: Vec<_> =
            self.values.iter().zip(numbers).filter(|(_, value)| !value.is_nan()).collect();
        if let Some(((_, TableCell { line, text }), _)) = values.iter().find(|(_, v)| **v < 0.0) {
            refuse!(
                "line {line}: {name} has {text}, and rain is never negative; give totals, not \
                 anomalies, and mark what is missing with -999"
            );
        }
        values.sort_by_key(|((target, _), _)| *target);
        values.dedup_by_key(|((target, _), value)| (*target, **value));
        if let Some([((target, a), _), ((_, b), _)]) =
            values.array_windows().find(|[(a, _), (b, _)]| a.0 == b.0)
        {
            refuse!(
                "lines {} and {} give {name} different values for {target}; if they are of two \
                 places or variables, name them apart or choose with PATH#@LABEL",
                a.line,
                b.line
            );
        }
        Ok(values.into_iter().map(|((target, _), value)| (*target, *value)).collect())
    }
}

/// 99.9 mm is ordinary rain, and 999 mm may be a monsoon's, if it comes once and is not far above the rest.
fn blank_markers(values: &mut [f64], declared: &[f64]) {
    let is_round = |value: f64| value >= 999.0 && may_mark(value);
    let wettest = values.iter().copied().filter(|v| *v < HUGE && !is_round(*v)).fold(0.0, f64::max);
    let round: Vec<f64> = values.iter().copied().filter(|value| is_round(*value)).collect();
    for value in values {
        let is_repeated = || round.iter().filter(|other| **other == *value).nth(1).is_some();
        let marks = match *value {
            -1.0 | -9.0 => true,
            ..0.0 => may_mark(*value),
            _ => is_round(*value) && (*value > 2.0 * wettest || *value > wettest && is_repeated()),
        };
        if marks || value.abs() >= HUGE || declared.contains(value) {
            *value = f64::NAN;
        }
    }
}

/// `None` if the table marks it as unknown.
fn position([lat, lon]: [TableCell; 2]) -> Result<Option<Position>, Error> {
    let degrees =
        |TableCell { line, text }: TableCell, what, [positive, negative]: [char; 2], most: f64| {
            let digits = text.trim_end_matches([positive, negative, '°', ' ']);
            let sign = if text.ends_with(negative) { -1.0 } else { 1.0 };
            match number(&digits.replace(',', "."), DecimalMark::Point) {
                None if is_missing(text) => Ok(None),
                Some(value) if value.abs() <= most => Ok(Some(sign * value)),
                Some(value) if may_mark(value) => Ok(None),
                _ => refuse!("line {line}: \"{text}\" is not a {what} in decimal degrees"),
            }
        };
    let lat = degrees(lat, "latitude", ['N', 'S'], 90.0)?;
    let lon = degrees(lon, "longitude", ['E', 'W'], 360.0)?;
    Ok(lat.zip(lon).map(|(lat, lon)| Position::new(lat, lon)))
}
