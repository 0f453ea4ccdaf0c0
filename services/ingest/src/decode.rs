//! Reads a retrieved file, checks it against what its feed should hold, and packs its maps.

use std::ops::RangeInclusive;

use climate::{Grid, InputKey, Month, Predictand};
use inputs::CheckedRain;
use readers::{Dialect, Extent, MapSource, Rain, SystemLocation};
use store::{IndexValues, StoredFile, StoredRainFile};

use crate::download::http_date;
use crate::failure::Failure;
use crate::feed::{Feed, Item, Supplies};
use crate::frames::{PackedMaps, blocking};
use crate::retrieve::Retrieved;

pub(crate) struct Decoded {
    /// It lacks the ids of the maps and of the rain until those are stored.
    pub stored: StoredFile,
    pub maps: Vec<PackedMaps>,
    pub rain: Vec<CheckedRain>,
}

/// Reads the whole of a file.
pub(crate) async fn decode(feed: &Feed, item: &Item, file: &Retrieved) -> Result<Decoded, Failure> {
    let (etag, last_modified) = (file.version.etag.clone(), file.version.last_modified.clone());
    let read_through = Some(*item.months.end());
    let mut stored = StoredFile { etag, last_modified, read_through, ..StoredFile::default() };
    let (months, mut inputs) = (whole_months(feed, item, file), Vec::new());
    if let Some(regions) = feed.regions.clone() {
        let location = (&file.path).into();
        let (rain, places) = blocking(move || {
            let rain = readers::read_rain(&location, &regions.all, &months, Dialect::default())?;
            let places = CheckedRain::of(&rain);
            Ok((rain, places))
        })
        .await?;
        return with_rain(feed, stored, rain, places);
    }
    for input in &feed.inputs {
        let mask = file.mask.as_ref().map(Into::into);
        let source =
            MapSource { mask, months: Some(months.clone()), ..MapSource::new(input, &file.path) };
        let (key, predictand) = (InputKey::gridded(input), Predictand::default());
        let extent = if matches!(key, InputKey::Field(_)) {
            Extent::Maps
        } else {
            Extent::MapsAndBoxes(predictand)
        };
        let mut maps = blocking(move || source.read(extent)).await?;
        check_product(feed, maps.known_product)?;
        if maps.anomalies {
            return Err(Failure::Permanent("holds anomalies, unlike the feed's files".to_owned()));
        }
        let has_index =
            |month: &Month| maps.boxes.get(month).is_some_and(|m| predictand.has_means(m));
        if let Some(month) =
            maps.field.months().find(|month| key == InputKey::Sst && !has_index(month))
        {
            return Err(Failure::Permanent(format!(
                "has no values in the index's boxes in {month}"
            )));
        }
        stored.grid = Some(describe(&maps.native_grid));
        stored.frames.extend(maps.field.months().map(|month| (month, Vec::new())));
        maps.field.product = feed.entry.product.to_owned();
        inputs.push(PackedMaps::new(key, maps.field, maps.boxes).await?);
    }
    stored.values = values(feed, item, file, &months).await?;
    if stored.frames.is_empty() && stored.values == IndexValues::default() {
        let (first, last) = (item.months.start(), item.months.end());
        let wanted = if first == last {
            first.to_string()
        } else {
            format!("a month from {first} to {last}")
        };
        return Err(Failure::Permanent(format!("does not hold the whole of {wanted}")));
    }
    Ok(Decoded { stored, maps: inputs, rain: Vec::new() })
}

fn with_rain(
    feed: &Feed,
    mut stored: StoredFile,
    Rain { maps, notices, .. }: Rain,
    mut rain: Vec<CheckedRain>,
) -> Result<Decoded, Failure> {
    let maps = maps.ok_or_else(|| Failure::Permanent("is a table, not a grid".to_owned()))?;
    check_product(feed, maps.known_product)?;
    rain.iter_mut().for_each(|place| place.record.product = feed.entry.product.to_owned());
    let newest = maps.sample.months().next_back();
    stored.grid = Some(describe(&maps.native_grid));
    stored.rain = Some(StoredRainFile { newest, notices, ..StoredRainFile::default() });
    Ok(Decoded { stored, maps: Vec::new(), rain })
}

fn check_product(feed: &Feed, known: Option<&str>) -> Result<(), Failure> {
    match known.filter(|own| family(own) != family(feed.entry.product)) {
        Some(other) => Err(Failure::Permanent(format!("is {other}, not {}", feed.entry.product))),
        None => Ok(()),
    }
}

/// As a file's record keeps it, to notice a change of grid.
fn describe(grid: &Grid) -> String {
    let ((south, west), (north, east)) = (grid.centre(0), grid.centre(grid.cells() - 1));
    let (rows, columns) = (grid.lats().len(), grid.lons().len());
    format!("{rows} × {columns} cells from {south}°, {west}° to {north}°, {east}°")
}

/// Versions are left out: providers' titles lag behind them, and a stale one must not stop a feed.
fn family(product: &str) -> &str {
    product.split(' ').next().unwrap_or_default()
}

fn whole_months(feed: &Feed, item: &Item, file: &Retrieved) -> RangeInclusive<Month> {
    let written = file.version.last_modified.as_deref().and_then(http_date);
    let unfinished =
        written.and_then(readers::unfinished_month).filter(|m| item.months.contains(m));
    match unfinished.filter(|_| feed.entry.supplies != Supplies::Forecasts) {
        Some(unfinished) => *item.months.start()..=unfinished - 1,
        None => item.months.clone(),
    }
}

/// A published index, or a forecast by target.
async fn values(
    feed: &Feed,
    item: &Item,
    file: &Retrieved,
    months: &RangeInclusive<Month>,
) -> Result<IndexValues, Failure> {
    let (location, dialect) = ((&file.path).into(), Dialect::default());
    Ok(match feed.entry.supplies {
        Supplies::Sst | Supplies::Fields(_) | Supplies::Rain => IndexValues::default(),
        Supplies::CrossCheck => {
            let mut dmi =
                blocking(move || readers::read_series("dmi", &location, dialect)).await?.0;
            dmi.values.retain(|month| months.contains(&month));
            IndexValues { index: dmi.values, ..IndexValues::default() }
        }
        Supplies::Forecasts => {
            let predictand = Predictand::default();
            let external = SystemLocation { system: item.model.clone(), location };
            let systems =
                blocking(move || readers::read_coupled(&[external], predictand, dialect)).await?.0;
            let mut forecasts =
                IndexValues::by_init(systems.into_values().next().unwrap_or_default());
            forecasts.remove(months.start()).ok_or_else(|| {
                Failure::Permanent(format!(
                    "does not start in {}, as its name says",
                    *months.start() + 1
                ))
            })?
        }
    })
}

/// The last month of what is stored; for a forecast, its init.
pub(crate) fn newest_in(item: &Item, stored: &StoredFile) -> Option<Month> {
    let init = item.model.as_ref().map(|_| *item.months.start());
    let rain = stored.rain.as_ref().and_then(|rain| rain.newest);
    init.or(rain).or(stored.frames.keys().next_back().copied()).or(stored
        .values
        .index
        .months()
        .next_back())
}
