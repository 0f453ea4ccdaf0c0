//! A column per place. Rows above the values may give the places' positions, as CPT's and CDT's do.

use climate::Target;

use super::headings::{Heading, without_units};
use super::place_cells::PlaceCells;
use super::units::RainUnits;
use crate::cells::Row;
use crate::error::{Error, refuse};
use crate::numbers::{is_number, is_value};
use crate::series::Selection;
use crate::shape::{Body, is_date_heading};

/// `above` are the rows before the first of `body`, and `targets` the periods of its rows.
pub(super) fn read<'a>(
    above: &[Row<'a>],
    body: &Body<'a>,
    date_columns: [usize; 2],
    targets: &[Target],
    selection: &Selection<'a>,
) -> Result<Vec<PlaceCells<'a>>, Error> {
    let width = body.rows.iter().map(|row| row.width).max().unwrap_or(0);
    let after_dates = date_columns[0].max(date_columns[1]) + 1;
    let has_numbers = |at: &usize| body.rows.iter().any(|row| is_number(row.text(*at)));
    let columns: Vec<usize> =
        (0..width).filter(|at| !date_columns.contains(at)).filter(has_numbers).collect();
    let header = header_among(above, columns.last().map_or(0, |last| last + 1), after_dates);
    // Blanks hide the empty cells above the dates.
    let aligned = |row: Row<'a>, at: usize| match body.spaced {
        true => (at + row.width).checked_sub(width).map_or(row.cell(row.width), |at| row.cell(at)),
        false => row.cell(at),
    };
    if let Some(row) =
        header.filter(|row| body.spaced && !(width - after_dates..=width).contains(&row.width))
    {
        refuse!(
            "line {}: its headings do not line up with the values; separate the cells with commas or tabs",
            row.line
        );
    }
    let heading = |at: usize| header.map_or("", |row| aligned(row, at).text);
    let [lat, lon] = [Heading::Latitude, Heading::Longitude].map(|kind| {
        let is_kind = |text| Heading::of(text) == Some(kind);
        let in_row = above.iter().find(|row| label_of(**row, after_dates) == Some(kind));
        // A download for one point repeats its position in every row.
        let in_column = columns.iter().find(|at| is_kind(heading(**at)));
        let for_all = in_column.map(|at| body.rows[0].cell(*at));
        move |at: usize| in_row.map(|row| aligned(*row, at)).or(for_all)
    });
    let is_place = |at: &usize| match heading(*at) {
        "" => *at >= after_dates,
        "mm" | "MM" => true,
        text => match Heading::of(text) {
            Some(
                Heading::Latitude | Heading::Longitude | Heading::Elevation | Heading::Identifier,
            ) => text.len() == 1,
            _ => !is_date_heading(text),
        },
    };
    let mut places: Vec<usize> = columns.iter().copied().filter(is_place).collect();
    // The units that a heading names are taken for the whole table.
    let names_units = |at: &usize| !matches!(RainUnits::mentioned_in(heading(*at)), Ok(None));
    if let Some(with) = places.iter().copied().find(names_units)
        && let Some(without) = places.iter().find(|at| !names_units(at))
    {
        refuse!(
            "names units for its column {} and not for {}; name them for every place or for none",
            heading(with),
            heading(*without)
        );
    }
    if let Some(asked) = selection.column {
        let listed = places.iter().map(|at| heading(*at)).collect::<Vec<_>>().join(", ");
        places.retain(|at| {
            [heading(*at), without_units(heading(*at)), &(at + 1).to_string()]
                .iter()
                .any(|own| own.to_lowercase() == asked.to_lowercase())
        });
        if places.is_empty() {
            refuse!("has no column {asked}; it has {listed}");
        }
    }
    let place = |at: &usize| {
        let name = match without_units(heading(*at)) {
            "" if places.len() == 1 => selection.name,
            "" => {
                refuse!("its column {} has values and no heading; head it with its place", at + 1)
            }
            name => name,
        };
        let position = lat(*at).zip(lon(*at));
        let values = targets.iter().zip(&body.rows).map(|(target, row)| (*target, row.cell(*at)));
        Ok(PlaceCells { name, position: position.map(Into::into), values: values.collect() })
    };
    places.iter().map(place).collect()
}

/// The row that names the places: one that reaches over `width` columns and says so, or else the nearest.
fn header_among<'a>(above: &[Row<'a>], width: usize, after_dates: usize) -> Option<Row<'a>> {
    let label = |row: &Row| label_of(*row, after_dates);
    let may_name = |row: &Row| {
        let is_units =
            |text: &str| text.trim_matches(['(', ')', '[', ']']).parse::<RainUnits>().is_ok();
        row.width > 1
            && !row.text(0).contains("cpt")
            && label(row).is_none_or(Heading::names_place)
            && !(above.len() > 1
                && row.texts().skip(after_dates).all(|text| is_units(text) || text.is_empty())
                && row.width > after_dates)
    };
    let rank = |row: &Row| {
        let named = label(row).is_some_and(|label| label < Heading::Identifier);
        let worded = row.texts().skip(after_dates).any(|text| !is_value(text));
        (
            row.width + after_dates >= width,
            named,
            row.texts().any(is_date_heading),
            row.width >= width,
            worded,
        )
    };
    let alone =
        above.last().copied().filter(|row| row.width == 1 && row.text(0).parse::<u32>().is_ok());
    above.iter().copied().filter(may_name).max_by_key(rank).or(alone)
}

/// What the cells above the dates say of a row, unless they head the dates themselves.
fn label_of(row: Row, after_dates: usize) -> Option<Heading> {
    let mut cells = (0..after_dates).map(|at| row.text(at));
    let heads_dates = cells.clone().any(is_date_heading);
    cells.find_map(Heading::of).filter(|_| !heads_dates)
}
