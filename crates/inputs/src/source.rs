//! One input on this machine, and how it is loaded. The command line and ingest both load here.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use climate::{CoupledSystem, Field, InputKey, Month, NamedSeries, Predictand, Sst};
use readers::{
    Defect, Dialect, Error, Extent, Location, MapSource, Notice, SystemLocation, read_coupled,
    read_series,
};

use crate::rain::{CheckedRain, RainFiles};
use crate::sample::sample;

/// Fewer years of SST leave no fold its 15 training years.
const FEWEST_YEARS: usize = 16;

#[derive(Debug, Clone)]
pub enum Source {
    Sample,
    Maps(MapSource),
    Series(InputKey, Location, Dialect),
    /// All of them, since one system may be spread over several options.
    Coupled(Vec<SystemLocation>, Dialect),
    Rain(RainFiles),
}

/// What the inputs are loaded for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Forecast,
    /// The SST and the published index, of any length.
    Index,
    /// The same, from only the cells around the predictand's boxes.
    IndexAroundBoxes,
}

#[derive(Debug)]
pub enum InputData {
    Sst(Sst),
    Field(Field),
    Series(NamedSeries),
    Coupled(CoupledSystem),
    Rain(CheckedRain),
}

/// What one source gave.
#[derive(Debug)]
pub struct Loaded {
    pub inputs: Vec<(InputKey, InputData)>,
    /// `None` for coupled systems, which are each their own.
    pub product: Option<String>,
    pub newest: Option<Month>,
    pub notices: Vec<Notice>,
}

impl Source {
    /// `None` for coupled systems and rain, whose names are in their files.
    pub fn key(&self) -> Option<InputKey> {
        match self {
            Self::Sample => Some(InputKey::Sst),
            Self::Maps(maps) => Some(InputKey::gridded(&maps.name)),
            Self::Series(key, ..) => Some(key.clone()),
            Self::Coupled(..) | Self::Rain(_) => None,
        }
    }

    /// As users know it.
    pub fn name(&self) -> &str {
        match self {
            Self::Sample => "sample",
            Self::Maps(maps) => &maps.name,
            Self::Series(key, ..) => key.name(),
            Self::Coupled(..) => "external",
            Self::Rain(_) => "rain",
        }
    }

    /// Whether there can be no index without it.
    pub fn is_required(&self) -> bool {
        matches!(self.key(), Some(InputKey::Sst | InputKey::Observed))
    }

    pub fn locations(&self) -> Vec<&Location> {
        match self {
            Self::Sample => Vec::new(),
            Self::Maps(maps) => [&maps.location].into_iter().chain(&maps.mask).collect(),
            Self::Series(_, location, _) => vec![location],
            Self::Coupled(all, _) => all.iter().map(|external| &external.location).collect(),
            Self::Rain(files) => files.locations.iter().chain(&files.regions.files).collect(),
        }
    }

    pub fn load(
        &self,
        months: &RangeInclusive<Month>,
        predictand: Predictand,
        need: Need,
    ) -> Result<Loaded, Error> {
        let one = |key, data, product: &str, usable: Vec<Month>, notices| {
            if let (true, Need::Forecast, [location, ..]) =
                (self.is_required(), need, &self.locations()[..])
            {
                check_years(usable.iter().copied()).map_err(|few| few.at(location.path()))?;
            }
            let (product, newest) = (Some(product.to_owned()), usable.last().copied());
            Ok(Loaded { inputs: vec![(key, data)], product, newest, notices })
        };
        let sst = |key, sst: Sst, notices| {
            let usable = sst.boxes.iter().filter(|(_, means)| predictand.has_means(means));
            let (product, usable) =
                (sst.field.product.clone(), usable.map(|(month, _)| *month).collect());
            one(key, InputData::Sst(sst), &product, usable, notices)
        };
        match self {
            Self::Sample => {
                let sample = sample()?;
                let mut loaded = sst(InputKey::Sst, sample.sst, Vec::new())?;
                let sound = |(name, record)| CheckedRain { name, record, suspects: Vec::new() };
                loaded.inputs.extend(sample.rain.into_iter().map(sound).map(keyed));
                Ok(loaded)
            }
            Self::Rain(files) => {
                let (places, notices) = files.load(months)?;
                let products: BTreeSet<&str> =
                    places.iter().map(|own| &*own.record.product).collect();
                let product = Some(Vec::from_iter(products).join(", "));
                let newest = places.iter().filter_map(|own| Some(own.record.span()?.1)).max();
                Ok(Loaded {
                    inputs: places.into_iter().map(keyed).collect(),
                    product,
                    newest,
                    notices,
                })
            }
            Self::Maps(source) => {
                let key = InputKey::gridded(&source.name);
                let extent = match (&key, need) {
                    (InputKey::Field(_), _) => Extent::Maps,
                    (_, Need::IndexAroundBoxes) => Extent::AroundBoxes(predictand),
                    _ => Extent::MapsAndBoxes(predictand),
                };
                let maps = MapSource { months: Some(months.clone()), ..source.clone() }
                    .read_some(extent)?;
                let notices = maps.notices.clone();
                if extent != Extent::Maps {
                    return sst(key, maps.into(), notices);
                }
                let (product, usable) = (maps.field.product.clone(), maps.field.months().collect());
                one(key, InputData::Field(maps.field), &product, usable, notices)
            }
            Self::Series(key, location, dialect) => {
                let observed = predictand.to_string();
                let name = if *key == InputKey::Observed { &observed } else { key.name() };
                let (mut series, notices) = read_series(name, location, *dialect)?;
                series.values.retain(|month| months.contains(&month));
                let (product, usable) = (series.product.clone(), series.values.months().collect());
                one(key.clone(), InputData::Series(series), &product, usable, notices)
            }
            Self::Coupled(externals, dialect) => {
                let (systems, notices) = read_coupled(externals, predictand, *dialect)?;
                let mut loaded =
                    Loaded { inputs: Vec::new(), product: None, newest: None, notices };
                for (name, mut system) in systems {
                    system.retain(|init| months.contains(&init));
                    loaded.newest =
                        loaded.newest.max(system.forecasts(predictand).into_keys().next_back());
                    loaded.inputs.push((InputKey::Coupled(name), InputData::Coupled(system)));
                }
                Ok(loaded)
            }
        }
    }
}

fn keyed(place: CheckedRain) -> (InputKey, InputData) {
    (InputKey::Rain(place.name.clone()), InputData::Rain(place))
}

/// Refuses a record that is too short to forecast from.
pub fn check_years(months: impl IntoIterator<Item = Month>) -> Result<(), Defect> {
    match months.into_iter().map(Month::year).collect::<BTreeSet<_>>().len() {
        FEWEST_YEARS.. => Ok(()),
        years => Err(Defect::new(&format!(
            "has too few years: {years} can be used, and a forecast needs {FEWEST_YEARS}"
        ))),
    }
}
