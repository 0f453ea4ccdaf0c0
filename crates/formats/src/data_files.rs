//! The options that name a user's files, and loading all that they name.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use chrono::Utc;
use climate::{Inputs, Month, SST, SST_CHECK, Years};

use crate::error::refuse;
use crate::gridded::Part;
use crate::{
    Error, External, Location, MapSource, Named, Notice, Problem, Spelling, limits, read_coupled,
    read_series,
};

/// Where the data are.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct DataFiles {
    pub sst: Option<Location>,
    pub sst_mask: Option<Location>,
    pub sst_check: Option<Location>,
    pub sst_check_mask: Option<Location>,
    pub fields: Vec<Named>,
    pub series: Vec<Named>,
    pub observed: Option<Location>,
    pub external: Vec<External>,
    pub spelling: Spelling,
}

impl DataFiles {
    /// Whether no file is named.
    pub fn is_empty(&self) -> bool {
        *self == Self { spelling: self.spelling, ..Self::default() }
    }

    /// Everything that a run needs. Months outside `years`, or not yet ended, are not read.
    pub fn load(&self, years: Option<Years>) -> Result<(Inputs, Vec<Notice>), Error> {
        let (mut inputs, mut notices) = self.load_sst(years)?;
        let months = months_of(years);
        let sst_path = self.sst_source(&months)?.location;
        check_years(inputs.sst.poles.keys().copied()).map_err(|few| few.at(sst_path.path()))?;
        if let Some(observed) = &self.observed {
            check_years(inputs.inits()).map_err(|few| few.at(observed.path()))?;
        }
        for source in self.map_sources().filter(|source| source.name != SST) {
            let source = MapSource { months: Some(months.clone()), ..source };
            if source.name == SST_CHECK {
                inputs.sst_check = Some(noted(source.collect(Part::MapsAndPoles)?, &mut notices));
            } else {
                let maps = noted(source.collect(Part::Maps)?, &mut notices);
                inputs.fields.insert(source.name.clone(), maps.field);
            }
        }
        for Named { name, location } in &self.series {
            let series = noted(read_series(name, location, self.spelling)?, &mut notices);
            inputs.series.insert(name.clone(), series);
        }
        inputs.coupled = noted(read_coupled(&self.external, self.spelling)?, &mut notices);
        Ok((inputs.only(|month| months.contains(&month)), notices))
    }

    /// Only what the index needs: the observed series, and the SST around the boxes.
    pub fn load_poles(&self, years: Option<Years>) -> Result<(Inputs, Vec<Notice>), Error> {
        // So little is done per month that changing threads would cost more.
        crate::on_netcdf_thread(|| self.load_index(years, Part::Poles))
    }

    /// The observed series, and the whole SST.
    pub fn load_sst(&self, years: Option<Years>) -> Result<(Inputs, Vec<Notice>), Error> {
        self.load_index(years, Part::MapsAndPoles)
    }

    fn load_index(&self, years: Option<Years>, part: Part) -> Result<(Inputs, Vec<Notice>), Error> {
        self.check_names()?;
        let months = months_of(years);
        let (sst, mut notices) = self.sst_source(&months)?.collect(part)?;
        let mut inputs = Inputs::new(sst);
        if let Some(location) = &self.observed {
            inputs.observed =
                Some(noted(read_series("dmi", location, self.spelling)?, &mut notices));
        }
        Ok((inputs.only(|month| months.contains(&month)), notices))
    }

    /// Every gridded input, the SST first.
    pub fn map_sources(&self) -> impl Iterator<Item = MapSource> {
        let sst = |name, location: &Option<Location>, mask: &Option<Location>| {
            Some(MapSource { mask: mask.clone(), ..MapSource::new(name, location.clone()?) })
        };
        let fields =
            self.fields.iter().map(|field| MapSource::new(&field.name, field.location.clone()));
        [sst(SST, &self.sst, &self.sst_mask), sst(SST_CHECK, &self.sst_check, &self.sst_check_mask)]
            .into_iter()
            .flatten()
            .chain(fields)
    }

    /// Refuses two predictors of one name.
    pub fn check_names(&self) -> Result<(), Error> {
        let mut names = BTreeSet::new();
        match self.fields.iter().chain(&self.series).find(|input| !names.insert(&input.name)) {
            Some(Named { name, .. }) => Err(Error::Options(format!("two inputs are named {name}"))),
            None => Ok(()),
        }
    }

    fn sst_source(&self, months: &RangeInclusive<Month>) -> Result<MapSource, Error> {
        let source = self.map_sources().find(|source| source.name == SST).ok_or_else(|| {
            Error::Options("no SST is given: name a file or a folder with --sst".to_owned())
        })?;
        Ok(MapSource { months: Some(months.clone()), ..source })
    }
}

fn noted<T>((value, more): (T, Vec<Notice>), notices: &mut Vec<Notice>) -> T {
    notices.extend(more);
    value
}

/// Refuses a record that is too short to forecast from.
pub fn check_years(months: impl IntoIterator<Item = Month>) -> Result<(), Problem> {
    let years = months.into_iter().map(Month::year).collect::<BTreeSet<_>>().len();
    let needed = limits::FEWEST_YEARS;
    if years < needed {
        refuse!("has too few years: {years} can be used, and a forecast needs {needed}");
    }
    Ok(())
}

/// The mean of a month that has not ended would pass for the whole month's.
fn months_of(years: Option<Years>) -> RangeInclusive<Month> {
    let (years, this_month) = (years.unwrap_or(Years::new(0, 9999)), Month::containing(Utc::now()));
    let mut months = years.months();
    let (first, last) =
        (months.next().unwrap_or(this_month), months.next_back().unwrap_or(this_month));
    first..=last.min(this_month - 1)
}
