//! Forecasts as NetCDF-4 under the CF conventions, laid out by system, span, init and lead.

use std::collections::BTreeSet;
use std::path::Path;

use climate::{LEADS, Month};
use netcdf::{FileMut, VariableMut};
use pipeline::{Forecast, Method, Protocol};

use super::{Error, ForecastFile, INDEX_UNITS, Variable};

/// The lengths of a month and of a season.
const SPANS: [i32; 2] = [1, 3];
const DIMENSIONS: [&str; 4] = ["system", "span", "init", "lead"];

type Reading = (&'static str, &'static str, &'static str, fn(&Forecast) -> Option<f64>);

#[rustfmt::skip]
const READINGS: [Reading; 17] = [
    ("forecast", "forecast mean of the index", INDEX_UNITS, |f| Some(f.distribution.mean)),
    ("spread", "standard deviation of the forecast", INDEX_UNITS, |f| Some(f.distribution.spread)),
    ("skew", "skew of the two-piece normal distribution", "1", |f| Some(f.distribution.skew)),
    ("observed", "observed index", INDEX_UNITS, |f| f.observed),
    ("reference", "climatology and trend", INDEX_UNITS, |f| Some(f.reference)),
    ("threshold", "distance from zero at which a phase starts", INDEX_UNITS, |f| Some(f.threshold)),
    ("q05", "5% quantile", INDEX_UNITS, |f| Some(f.distribution.quantiles().q05)),
    ("q25", "25% quantile", INDEX_UNITS, |f| Some(f.distribution.quantiles().q25)),
    ("q50", "median", INDEX_UNITS, |f| Some(f.distribution.quantiles().q50)),
    ("q75", "75% quantile", INDEX_UNITS, |f| Some(f.distribution.quantiles().q75)),
    ("q95", "95% quantile", INDEX_UNITS, |f| Some(f.distribution.quantiles().q95)),
    ("p_negative", "probability of the negative phase", "1", |f| Some(f.distribution.phases(f.threshold).negative)),
    ("p_neutral", "probability of the neutral phase", "1", |f| Some(f.distribution.phases(f.threshold).neutral)),
    ("p_positive", "probability of the positive phase", "1", |f| Some(f.distribution.phases(f.threshold).positive)),
    ("in_sample", "1 where predictors were chosen on the years scored", "1", |f| Some(f.in_sample.into())),
    ("networks_trained", "ensemble members trained", "1", |f| Some(f.networks.trained as f64)),
    ("networks_failed", "ensemble members that never converged", "1", |f| Some(f.networks.failed as f64)),
];

impl ForecastFile {
    pub fn netcdf(self) -> Result<Vec<u8>, Error> {
        if self.forecasts.is_empty() {
            return Err(Error::Empty);
        }
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("forecasts.nc");
        let destination = path.clone();
        readers::on_netcdf_thread(move || self.write_netcdf(&destination))?;
        Ok(std::fs::read(path)?)
    }

    fn write_netcdf(&self, path: &Path) -> netcdf::Result<()> {
        let mut file = netcdf::create(path)?;
        let sample = self.provenance.sample.then(|| ("status", "sample".to_owned()));
        let common = [
            ("Conventions", "CF-1.11".to_owned()),
            ("source", format!("iod {}", env!("CARGO_PKG_VERSION"))),
            ("predictand", self.provenance.predictand().name.to_owned()),
            ("predictand_label", self.provenance.predictand().label.to_owned()),
            ("index", self.provenance.index.to_string()),
        ];
        for (name, value) in common.iter().chain(&sample).chain(&self.attributes) {
            file.add_attribute(name, value.as_str())?;
        }
        let axes = Axes::of(&self.forecasts);
        axes.write(&mut file)?;

        let index_units = self.provenance.index.units.replace('°', "deg");
        let readings = READINGS.map(|(name, long_name, units, read)| Variable {
            name,
            long_name,
            units,
            values: self.forecasts.iter().map(read).collect(),
        });
        for Variable { name, long_name, units, values } in readings.iter().chain(&self.variables) {
            let mut cube = vec![f64::NAN; axes.size()];
            for (forecast, value) in self.forecasts.iter().zip(values) {
                cube[axes.place(forecast)] = value.unwrap_or(f64::NAN);
            }
            let mut variable = file.add_variable::<f64>(name, &DIMENSIONS)?;
            variable.set_compression(1, true)?;
            variable.set_fill_value(f64::NAN)?;
            let units = if *units == INDEX_UNITS { &index_units } else { *units };
            describe(&mut variable, long_name, units)?;
            if units == "degC" {
                variable.put_attribute("units_metadata", "temperature: difference")?;
            }
            variable.put_attribute("coordinates", "model protocol time")?;
            variable.put_values(&cube, ..)?;
        }
        file.close()
    }
}

struct Axes<'a> {
    systems: Vec<(&'a Method, Protocol)>,
    inits: Vec<Month>,
}

impl<'a> Axes<'a> {
    fn of(forecasts: &'a [Forecast]) -> Self {
        let systems: BTreeSet<_> = forecasts.iter().map(|f| (&f.method, f.protocol)).collect();
        let inits: BTreeSet<_> = forecasts.iter().map(|f| f.init).collect();
        Self { systems: Vec::from_iter(systems), inits: Vec::from_iter(inits) }
    }

    fn lengths(&self) -> [usize; 4] {
        [self.systems.len(), SPANS.len(), self.inits.len(), LEADS]
    }

    fn size(&self) -> usize {
        self.lengths().iter().product()
    }

    fn place(&self, forecast: &Forecast) -> usize {
        let position = [
            self.systems.partition_point(|system| *system < (&forecast.method, forecast.protocol)),
            usize::from(forecast.target.calendar().is_season()),
            self.inits.partition_point(|init| *init < forecast.init),
            forecast.lead() as usize - 1,
        ];
        position.iter().zip(self.lengths()).fold(0, |place, (at, length)| place * length + at)
    }

    fn write(&self, file: &mut FileMut) -> netcdf::Result<()> {
        for (name, length) in DIMENSIONS.into_iter().zip(self.lengths()).chain([("bound", 2)]) {
            file.add_dimension(name, length)?;
        }
        let names = |name: fn(&(&Method, Protocol)) -> String| self.systems.iter().map(name);
        let (methods, protocols) = (names(|s| s.0.to_string()), names(|s| s.1.to_string()));
        // xarray's `sel` keeps the word "method" for itself.
        for (name, values) in [("model", methods), ("protocol", protocols)] {
            let mut variable = file.add_string_variable(name, &["system"])?;
            variable.put_attribute("long_name", name)?;
            values.enumerate().try_for_each(|(at, value)| variable.put_string(&value, at))?;
        }
        let leads: Vec<i32> = (1..=LEADS as i32).collect();
        for (name, long_name, values) in [
            ("span", "length of the target: 1 for a month, 3 for a season", &SPANS[..]),
            ("lead", "from the init to the last month of the target", &leads),
        ] {
            let mut variable = file.add_variable::<i32>(name, &[name])?;
            describe(&mut variable, long_name, "months")?;
            variable.put_values(values, ..)?;
        }

        let inits: Vec<i32> = self.inits.iter().copied().map(first_day).collect();
        add_dates(file, "init", "last observed month", &["init"], &inits)?;
        let ends = || self.inits.iter().flat_map(|init| leads.iter().map(|lead| *init + *lead + 1));
        let bounds =
            |span: &i32| ends().map(|end| [end - *span, end].map(first_day)).collect::<Vec<_>>();
        let bounds: Vec<[i32; 2]> = SPANS.iter().flat_map(bounds).collect();
        let starts: Vec<i32> = bounds.iter().map(|[start, _]| *start).collect();
        let mut time = add_dates(file, "time", "start of the target", &DIMENSIONS[1..], &starts)?;
        time.put_attribute("standard_name", "time")?;
        time.put_attribute("bounds", "time_bounds")?;
        file.add_variable::<i32>("time_bounds", &["span", "init", "lead", "bound"])?
            .put_values(bounds.as_flattened(), ..)
    }
}

fn add_dates<'f>(
    file: &'f mut FileMut,
    name: &str,
    long_name: &str,
    dimensions: &[&str],
    days: &[i32],
) -> netcdf::Result<VariableMut<'f>> {
    let mut variable = file.add_variable::<i32>(name, dimensions)?;
    describe(&mut variable, long_name, "days since 1970-01-01")?;
    variable.put_attribute("calendar", "proleptic_gregorian")?;
    variable.put_values(days, ..)?;
    Ok(variable)
}

fn describe(variable: &mut VariableMut, long_name: &str, units: &str) -> netcdf::Result<()> {
    variable.put_attribute("long_name", long_name)?;
    variable.put_attribute("units", units).map(drop)
}

/// In days since 1970-01-01.
fn first_day(month: Month) -> i32 {
    month.first_day().to_epoch_days()
}
