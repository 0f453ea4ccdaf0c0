//! Rainfall at stations, from tables, and over regions, from a grid.

mod grid;
mod names;
mod overlap;
mod regions;
mod table;
mod totals;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use climate::{Month, RainRecord, Series};

pub use self::grid::RainMaps;
pub use self::regions::{Region, built_in_regions, read_regions};
use crate::data_file::{DataFile, Format};
use crate::error::{defect, refuse};
use crate::{Defect, Dialect, Error, Location, MapSource, Notice, Quantity, limits, notice};

#[derive(Debug, Default)]
pub struct Rain {
    /// None is empty.
    pub places: BTreeMap<String, RainRecord>,
    /// `None` for tables.
    pub maps: Option<RainMaps>,
    pub notices: Vec<Notice>,
}

/// Reads tables, or the `regions` of a grid. With none, it reads the built-in regions that the grid covers.
pub fn read_rain(
    location: &Location,
    regions: &[Region],
    months: &RangeInclusive<Month>,
    dialect: Dialect,
) -> Result<Rain, Error> {
    // A folder of grids may also hold notes or a list of stations.
    let files = location.gridded_files().or_else(|_| location.files())?;
    let format = DataFile::open(&files[0]).map_err(|defect| defect.at(&files[0]))?.format;
    match format {
        Format::Text => from_tables(location, &files, months, dialect),
        _ => from_grid(location, &files, regions, months),
    }
}

fn from_tables(
    location: &Location,
    files: &[PathBuf],
    months: &RangeInclusive<Month>,
    dialect: Dialect,
) -> Result<Rain, Error> {
    let mut rain = Rain::default();
    for path in files {
        let mut add = || {
            for (name, mut record) in table::read(path, location, dialect)? {
                record.retain(|month| months.contains(&month));
                rain.add(path, name, record)?;
            }
            match rain.places.len() {
                count if count > limits::PLACES => {
                    refuse!("has {count} places; the limit is {}", limits::PLACES)
                }
                _ => Ok(()),
            }
        };
        add().map_err(|defect| defect.at(path))?;
    }
    if rain.places.is_empty() {
        return Err(defect!("has no values in the years that are used").at(location.path()));
    }
    Ok(rain)
}

fn from_grid(
    location: &Location,
    files: &[PathBuf],
    regions: &[Region],
    months: &RangeInclusive<Month>,
) -> Result<Rain, Error> {
    let source = MapSource {
        quantity: Quantity::Rain,
        months: Some(months.clone()),
        ..MapSource::new("rain", location.clone())
    };
    let built_in = if regions.is_empty() { built_in_regions() } else { Vec::new() };
    let grid::GridRain { places, maps, mut notices, missed } =
        grid::read(&source, files, &[regions, &built_in].concat())?;
    match (places.is_empty(), regions, &missed[..]) {
        (true, [], _) => Err(defect!(
            "has values in none of the built-in regions; name its places with --region or --regions"
        )
        .at(location.path())),
        (true, _, [first, ..]) => Err(Error::Options(first.clone())),
        _ => {
            notices.extend(missed.into_iter().filter(|_| built_in.is_empty()));
            Ok(Rain { places, maps: Some(maps), notices })
        }
    }
}

impl Rain {
    /// A later file may continue a place.
    fn add(&mut self, path: &Path, name: String, record: RainRecord) -> Result<(), Defect> {
        match self.places.entry(name) {
            Entry::Vacant(new) if record.span().is_none() => {
                self.notices.push(notice::left_out(path, new.key(), "it has no values"));
            }
            Entry::Vacant(new) => _ = new.insert(record),
            Entry::Occupied(mut known) => {
                let name = known.key().clone();
                let join = |earlier: &Series, later: &Series| {
                    let differs = |(month, total): &(Month, f64)| {
                        earlier.get(*month).is_some_and(|own| own != *total)
                    };
                    match later.iter().find(differs) {
                        Some((month, _)) => {
                            refuse!("gives {name} another value for {month} than an earlier file")
                        }
                        None => Ok(earlier.iter().chain(later.iter()).collect()),
                    }
                };
                let known = known.get_mut();
                known.months = join(&known.months, &record.months)?;
                known.seasons = join(&known.seasons, &record.seasons)?;
                known.location = record.location.or(known.location.take());
            }
        }
        Ok(())
    }
}
