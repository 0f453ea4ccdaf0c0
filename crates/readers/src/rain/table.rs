//! The places of one table, in mm.

use std::collections::BTreeMap;
use std::path::Path;

use climate::{RainRecord, Series, Target};
use tables::{PlaceValues, RainUnits, Selection, rain_in};

use super::names::place_name;
use super::totals::check_units;
use crate::error::refuse;
use crate::{Defect, Dialect, Location, product, read_text};

/// A place without any value has an empty record.
pub(super) fn read(
    path: &Path,
    location: &Location,
    dialect: Dialect,
) -> Result<BTreeMap<String, RainRecord>, Defect> {
    let (column, labels) = (location.variable.as_deref(), &location.labels);
    let name = &product::named_after(path);
    let selection = Selection { column, name, labels, stamp: location.stamp, path };
    let table = rain_in(&read_text(path)?, &selection, location.units, dialect)?;
    let units = table.units.unwrap_or(RainUnits::MILLIMETRES);
    let (product, mut places) = (product::named_after(location.path()), BTreeMap::new());
    for PlaceValues { name, position, values } in table.places {
        let totals = |seasons: bool| -> Series {
            let own =
                values.iter().filter(|(target, _)| matches!(target, Target::Season(_)) == seasons);
            own.map(|(target, value)| (target.first(), units.total(*value, *target))).collect()
        };
        let record = RainRecord {
            product: product.clone(),
            location: position.map(climate::Location::Station),
            months: totals(false),
            seasons: totals(true),
        };
        if places.insert(place_name(&name)?, record).is_some() {
            refuse!("has two places named {name}; name them apart");
        }
    }
    let totals =
        places.values().flat_map(|record| record.months.iter().chain(record.seasons.iter()));
    check_units(totals.map(|(_, total)| total), location.units.is_none() && units.may_be_daily())?;
    Ok(places)
}
