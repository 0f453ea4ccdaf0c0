//! The files that the options name.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use chrono::Utc;
use climate::{InputKey, Inputs, Month, Predictand, SST, SST_CHECK, Years};
use readers::{Dialect, Error, Location, MapSource, NamedLocation, Notice, SystemLocation};

use crate::source::{InputData, Need, Source};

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
            .collect()
    }

    /// Months outside `years`, or not yet ended, are not read.
    pub fn load(
        &self,
        years: Option<Years>,
        predictand: Predictand,
        need: Need,
    ) -> Result<(Inputs, Vec<Notice>), Error> {
        self.check_names()?;
        let (months, mut data, mut notices) = (ended_months(years), Vec::new(), Vec::new());
        for source in
            self.sources().iter().filter(|source| need == Need::Forecast || source.is_required())
        {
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
