//! Tercile probabilities of rainfall, as the Climate Predictability Tool writes those of stations.

use std::collections::{BTreeMap, BTreeSet};

use climate::Target;
use pipeline::Forecast;

use super::cpt::{NAMESPACE, identifier, period};
use super::{Error, ForecastFile};

const MISSING: &str = "-1";

/// A field per method and init month, with a block per category, a row per season and a column per
/// place. A dry season is missing. PyCPT's reader joins fields by their rows, so all have the same.
pub(super) fn write(places: &[ForecastFile]) -> Result<Vec<u8>, Error> {
    let mut fields: BTreeMap<_, BTreeMap<(Target, usize), &Forecast>> = BTreeMap::new();
    for (column, place) in places.iter().enumerate() {
        for f in &place.forecasts {
            let field = fields.entry((&f.method, f.protocol, f.init.calendar())).or_default();
            field.insert((f.target, column), f);
        }
    }
    let rows = BTreeSet::from_iter(fields.values().flat_map(BTreeMap::keys).map(|(row, _)| *row));
    if rows.is_empty() {
        return Err(Error::Empty);
    }
    let (kind, headings) = headings(places);

    let mut text = format!("{NAMESPACE}\ncpt:nfields={}\ncpt:ncats=3\n", fields.len());
    for field in fields.values() {
        let forecasts = Vec::from_iter(field.values().copied());
        let name = places[0].field_name(
            &forecasts,
            &format!("prcp_{}", forecasts[0].init.calendar().abbreviation()),
        );
        for category in 0..3 {
            text += &format!(
                "cpt:field={name}, cpt:C={}, cpt:clim_prob=0.333333333333, cpt:nrow={}, cpt:ncol={}, \
                 cpt:row=T, cpt:col={kind}, cpt:units=probability (%), cpt:missing={MISSING}\n{headings}",
                category + 1,
                rows.len(),
                places.len(),
            );
            for row in &rows {
                let cell = |(column, place): (usize, &ForecastFile)| {
                    let forecast =
                        field.get(&(*row, column)).filter(|_| !place.dry_seasons.contains(row));
                    let chance = forecast
                        .map(|f| f.terciles())
                        .map(|t| [t.below, t.normal, t.above][category]);
                    chance.map_or(MISSING.to_owned(), |chance| format!("{:.4}", 100.0 * chance))
                };
                text += &line(&period(*row), places.iter().enumerate().map(cell));
            }
        }
    }
    Ok(text.into_bytes())
}

/// CPT's kind of column, and the lines that name and place the columns. Its stations need positions.
fn headings(places: &[ForecastFile]) -> (&'static str, String) {
    let mut taken = BTreeSet::new();
    let name = |place: &ForecastFile| {
        let mut name =
            identifier(place.provenance.predictand().place().as_deref().unwrap_or_default());
        // Two names may differ only in their punctuation.
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        name
    };
    let names = line("", places.iter().map(name));
    let Some(positions) = places.iter().map(|place| place.position).collect::<Option<Vec<_>>>()
    else {
        return ("index", names);
    };
    let lats = line("cpt:Y", positions.iter().map(|at| format!("{:.4}", at.lat)));
    let lons = line("cpt:X", positions.iter().map(|at| format!("{:.4}", at.lon)));
    ("station", names + &lats + &lons)
}

fn line(first: &str, cells: impl Iterator<Item = String>) -> String {
    cells.fold(first.to_owned(), |line, cell| line + "\t" + &cell) + "\n"
}
