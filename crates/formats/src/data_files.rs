//! The options that name a user's files, and loading all that they name.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use chrono::Utc;
use climate::{Inputs, Month, NamedSeries, SST, SST_CHECK, Years};

use crate::error::refuse;
use crate::{
    Error, External, Location, MapSource, Named, Problem, Spelling, limits, read_coupled,
    read_series,
};

/// Where the data are. A repeated option takes a list separated by commas from its variable.
#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(about = None, long_about = None)]
pub struct DataFiles {
    /// Monthly sea surface temperature: a NetCDF file or a folder of them
    #[arg(long, env = "IOD_SST", value_name = "PATH[#VAR]", value_parser = Location::parse)]
    pub sst: Option<Location>,
    /// A land mask for --sst, for products that fill land
    #[arg(long, env = "IOD_SST_MASK", value_name = "PATH", value_parser = Location::parse, requires = "sst")]
    pub sst_mask: Option<Location>,
    /// A second SST product, against which regions are checked
    #[arg(long, env = "IOD_SST_CHECK", value_name = "PATH[#VAR]", value_parser = Location::parse)]
    pub sst_check: Option<Location>,
    /// A land mask for --sst-check
    #[arg(long, env = "IOD_SST_CHECK_MASK", value_name = "PATH", value_parser = Location::parse, requires = "sst_check")]
    pub sst_check_mask: Option<Location>,
    /// A gridded predictor, such as z850, z200, z500 or ssh; may be repeated
    #[arg(
        long = "field",
        env = "IOD_FIELD",
        value_name = "NAME=PATH[#VAR]",
        value_delimiter = ','
    )]
    pub fields: Vec<Named>,
    /// An index as a predictor, such as wwv; may be repeated
    #[arg(long, env = "IOD_SERIES", value_name = "NAME=PATH[#VAR]", value_delimiter = ',')]
    pub series: Vec<Named>,
    /// A published DMI as the target, in place of that of --sst
    #[arg(long, env = "IOD_OBSERVED", value_name = "PATH[#VAR]", value_parser = Location::parse)]
    pub observed: Option<Location>,
    /// Other systems' forecasts: a table of system,init,target,member,value, or gridded NMME SST;
    /// may be repeated
    #[arg(long, env = "IOD_EXTERNAL", value_name = "[SYSTEM=]PATH", value_delimiter = ',')]
    pub external: Vec<External>,
    #[command(flatten)]
    pub spelling: Spelling,
}

impl DataFiles {
    /// Whether no file is named.
    pub fn is_empty(&self) -> bool {
        *self == Self { spelling: self.spelling, ..Self::default() }
    }

    /// Everything that a run needs. Months outside `years`, or not yet ended, are not read.
    pub fn load(&self, years: Option<Years>) -> Result<Inputs, Error> {
        self.check_names()?;
        let months = months_of(years);
        let source = self.sst_source(&months)?;
        let mut inputs = Inputs::new(source.sst()?);
        check_years(inputs.sst.poles.keys().copied())
            .map_err(|few| few.at(&source.location.path))?;
        for source in self.map_sources().filter(|source| source.name != SST) {
            let source = MapSource { months: Some(months.clone()), ..source };
            if source.name == SST_CHECK {
                inputs.sst_check = Some(source.sst()?);
            } else {
                inputs.fields.insert(source.name.clone(), source.field()?);
            }
        }
        for Named { name, location } in &self.series {
            inputs.series.insert(name.clone(), read_series(name, location, self.spelling)?);
        }
        inputs.observed = self.read_observed()?;
        inputs.coupled = read_coupled(&self.external, self.spelling)?;
        let inputs = inputs.only(|month| months.contains(&month));
        if let Some(observed) = &self.observed {
            check_years(inputs.inits()).map_err(|few| few.at(&observed.path))?;
        }
        Ok(inputs)
    }

    /// Only what the index needs: the SST's product and poles, and the observed series.
    pub fn load_poles(&self, years: Option<Years>) -> Result<Inputs, Error> {
        let months = months_of(years);
        let mut inputs = Inputs::new(self.sst_source(&months)?.poles()?);
        inputs.observed = self.read_observed()?;
        Ok(inputs.only(|month| months.contains(&month)))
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

    fn read_observed(&self) -> Result<Option<NamedSeries>, Error> {
        self.observed.as_ref().map(|at| read_series("dmi", at, self.spelling)).transpose()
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
