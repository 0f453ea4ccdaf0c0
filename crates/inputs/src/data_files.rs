//! The files that the options name.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use chrono::Utc;
use climate::{InputKey, Inputs, Month, Predictand, RainRecord, SST, SST_CHECK, Years};
use readers::{Dialect, Error, Location, MapSource, NamedLocation, Notice, SystemLocation};

use crate::rain::{RainFiles, Regions, hold_back};
use crate::source::{InputData, Need, Source, check_years};

/// Where the data are.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct DataFiles {
    pub sst: Option<Location>,
    pub sst_mask: Option<Location>,
    pub sst_check: Option<Location>,
    pub sst_check_mask: Option<Location>,
    pub fields: Vec<NamedLocation>,
    pub series: Vec<NamedLocation>,
    pub observed: Option<Location>,
    pub external: Vec<SystemLocation>,
    pub rain: Vec<Location>,
    pub regions: Regions,
    pub dialect: Dialect,
}

impl DataFiles {
    /// Whether no file is named.
    pub fn is_empty(&self) -> bool {
        *self == Self { dialect: self.dialect, ..Self::default() }
    }

    /// Every input that is named, the SST first.
    pub fn sources(&self) -> Vec<Source> {
        let sst = |name, location: &Option<Location>, mask: &Option<Location>| {
            Some(MapSource { mask: mask.clone(), ..MapSource::new(name, location.clone()?) })
        };
        let ssts = [
            sst(SST, &self.sst, &self.sst_mask),
            sst(SST_CHECK, &self.sst_check, &self.sst_check_mask),
        ];
        let fields =
            self.fields.iter().map(|field| MapSource::new(&field.name, field.location.clone()));
        let observed = self.observed.iter().map(|location| (InputKey::Observed, location));
        let series = self
            .series
            .iter()
            .map(|series| (InputKey::Series(series.name.clone()), &series.location));
        let series =
            observed.chain(series).map(|(key, at)| Source::Series(key, at.clone(), self.dialect));
        let coupled = (!self.external.is_empty())
            .then(|| Source::Coupled(self.external.clone(), self.dialect));
        ssts.into_iter()
            .flatten()
            .chain(fields)
            .map(Source::Maps)
            .chain(series)
            .chain(coupled)
            .chain((!self.rain.is_empty()).then(|| Source::Rain(self.rain_files())))
            .collect()
    }

    fn rain_files(&self) -> RainFiles {
        RainFiles {
            locations: self.rain.clone(),
            regions: self.regions.clone(),
            dialect: self.dialect,
        }
    }

    /// The places' rain, without the months that the gate suspects, unless they are `accepted`.
    pub fn load_rain(
        &self,
        years: Option<Years>,
        need: Need,
        accepted: &[Month],
    ) -> Result<(BTreeMap<String, RainRecord>, Vec<Notice>), Error> {
        let Some(first) = self.rain.first() else {
            return Err(Error::Options(
                "no rainfall is given: name a table or a grid with --rain".to_owned(),
            ));
        };
        let (places, notices) = self.rain_files().load(&ended_months(years))?;
        let (places, held) = hold_back(places, accepted);
        let is_region =
            |record: &RainRecord| matches!(record.location, Some(climate::Location::Region(_)));
        if !self.regions.is_empty() && !places.values().any(is_region) {
            return Err(Error::Options(
                "--region and --regions need a grid as --rain, not a table".to_owned(),
            ));
        }
        if need == Need::Forecast {
            let months =
                places.values().flat_map(|own| own.months.months().chain(own.seasons.months()));
            check_years(months).map_err(|few| few.at(first.path()))?;
        }
        Ok((places, [held, notices].concat()))
    }

    /// All but the rain. Months outside `years`, or not yet ended, are not read.
    pub fn load(
        &self,
        years: Option<Years>,
        predictand: Predictand,
        need: Need,
    ) -> Result<(Inputs, Vec<Notice>), Error> {
        self.check_names()?;
        let (months, mut data, mut notices) = (ended_months(years), Vec::new(), Vec::new());
        let is_needed = |source: &&Source| {
            source.is_required() || need == Need::Forecast && !matches!(source, Source::Rain(_))
        };
        for source in self.sources().iter().filter(is_needed) {
            let loaded = source.load(&months, predictand, need)?;
            data.extend(loaded.inputs);
            notices.extend(loaded.notices);
        }
        let mut data = data.into_iter();
        let Some((InputKey::Sst, InputData::Sst(sst))) = data.next() else {
            return Err(Error::Options(
                "no SST is given: name a file or a folder with --sst".to_owned(),
            ));
        };
        let mut inputs = Inputs { predictand, ..Inputs::new(sst) };
        for (key, data) in data {
            let name = key.name().to_owned();
            match data {
                InputData::Sst(sst) => inputs.sst_check = Some(sst),
                InputData::Field(field) => drop(inputs.fields.insert(name, field)),
                InputData::Series(index) if key == InputKey::Observed => {
                    inputs.observed = Some(index)
                }
                InputData::Series(series) => drop(inputs.series.insert(name, series)),
                InputData::Coupled(system) => inputs.add_system(&name, system),
                InputData::Rain(place) => drop(inputs.rain.insert(place.name, place.record)),
            }
        }
        Ok((inputs, notices))
    }

    /// Refuses two predictors of one name.
    pub fn check_names(&self) -> Result<(), Error> {
        let mut names = BTreeSet::new();
        match self.fields.iter().chain(&self.series).find(|input| !names.insert(&input.name)) {
            Some(NamedLocation { name, .. }) => {
                Err(Error::Options(format!("two inputs are named {name}")))
            }
            None => Ok(()),
        }
    }
}

/// The mean of a month that has not ended would pass for the whole month's.
fn ended_months(years: Option<Years>) -> RangeInclusive<Month> {
    let (years, this_month) = (years.unwrap_or(Years::new(0, 9999)), Month::containing(Utc::now()));
    let mut months = years.months();
    let (first, last) =
        (months.next().unwrap_or(this_month), months.next_back().unwrap_or(this_month));
    first..=last.min(this_month - 1)
}
