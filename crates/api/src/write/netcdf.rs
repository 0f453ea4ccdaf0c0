//! Forecasts as NetCDF-4 under the CF conventions, laid out by system, span, init and lead.
//! A file of several predictands has a dimension `predictand` before these.

use std::collections::{BTreeMap, BTreeSet};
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
const READINGS: [Reading; 22] = [
    ("forecast", "forecast mean", INDEX_UNITS, |f| Some(f.distribution.mean)),
    ("spread", "standard deviation of the forecast", INDEX_UNITS, |f| Some(f.distribution.spread)),
    ("skew", "skew of the two-piece normal distribution", "1", |f| f.distribution.rain.is_none().then_some(f.distribution.skew)),
    ("observed", "observed value", INDEX_UNITS, |f| f.observed),
    ("reference", "climatology and trend", INDEX_UNITS, |f| Some(f.reference)),
    ("threshold", "distance from zero at which a phase starts", INDEX_UNITS, |f| f.threshold),
    ("q05", "5% quantile", INDEX_UNITS, |f| Some(f.distribution.quantiles().q05)),
    ("q25", "25% quantile", INDEX_UNITS, |f| Some(f.distribution.quantiles().q25)),
    ("q50", "median", INDEX_UNITS, |f| Some(f.distribution.quantiles().q50)),
    ("q75", "75% quantile", INDEX_UNITS, |f| Some(f.distribution.quantiles().q75)),
    ("q95", "95% quantile", INDEX_UNITS, |f| Some(f.distribution.quantiles().q95)),
    ("p_negative", "probability of the negative phase", "1", |f| Some(f.phases()?.negative)),
    ("p_neutral", "probability of the neutral phase", "1", |f| Some(f.phases()?.neutral)),
    ("p_positive", "probability of the positive phase", "1", |f| Some(f.phases()?.positive)),
    ("p_below", "probability of the lower tercile class", "1", |f| Some(f.terciles().below)),
    ("p_normal", "probability of the middle tercile class", "1", |f| Some(f.terciles().normal)),
    ("p_above", "probability of the upper tercile class", "1", |f| Some(f.terciles().above)),
    ("lower_tercile", "lower bound of the middle class", INDEX_UNITS, |f| Some(f.terciles().lower)),
    ("upper_tercile", "upper bound of the middle class", INDEX_UNITS, |f| Some(f.terciles().upper)),
    ("in_sample", "1 where predictors were chosen on the years scored", "1", |f| Some(f.in_sample.into())),
    ("networks_trained", "ensemble members trained", "1", |f| Some(f.networks.trained as f64)),
    ("networks_failed", "ensemble members that never converged", "1", |f| Some(f.networks.failed as f64)),
];

impl ForecastFile {
    /// One file of the forecasts of all `parts`. A variable that one of them lacks is missing there.
    pub fn netcdf(parts: Vec<Self>) -> Result<Vec<u8>, Error> {
        if parts.iter().all(|part| part.forecasts.is_empty()) {
            return Err(Error::Empty);
        }
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("forecasts.nc");
        let destination = path.clone();
        readers::on_netcdf_thread(move || write_netcdf(&parts, &destination))?;
        Ok(std::fs::read(path)?)
    }

    fn all_attributes(&self) -> Vec<(&'static str, String)> {
        let sample = self.provenance.sample.then(|| ("status", "sample".to_owned()));
        let common = [
            ("Conventions", "CF-1.11".to_owned()),
            ("source", format!("iod {}", env!("CARGO_PKG_VERSION"))),
            ("predictand", self.provenance.predictand().to_string()),
            ("predictand_label", self.provenance.predictand().label()),
            ("predictand_units", self.units()),
            ("index", self.provenance.index.to_string()),
        ];
        common.into_iter().chain(sample).chain(self.attributes.clone()).collect()
    }

    fn all_variables(&self) -> Vec<Variable> {
        let readings = READINGS.map(|(name, long_name, units, read)| Variable {
            name,
            long_name,
            units,
            values: self.forecasts.iter().map(read).collect(),
        });
        readings.into_iter().chain(self.variables.clone()).collect()
    }

    fn units(&self) -> String {
        self.provenance.index.units.replace('°', "deg")
    }
}

fn write_netcdf(parts: &[ForecastFile], path: &Path) -> netcdf::Result<()> {
    let mut file = netcdf::create(path)?;
    let mut dimensions = DIMENSIONS.to_vec();
    if parts.len() > 1 {
        file.add_dimension("predictand", parts.len())?;
        dimensions.insert(0, "predictand");
    }
    write_attributes(&mut file, parts)?;
    let axes = Axes::of(parts.iter().flat_map(|part| &part.forecasts));
    axes.write(&mut file)?;

    let mut index_units = parts[0].units();
    if parts.iter().any(|part| part.units() != index_units) {
        index_units.clear();
    }
    let variables = Vec::from_iter(parts.iter().map(ForecastFile::all_variables));
    let mut names = BTreeSet::new();
    for Variable { name, long_name, units, .. } in
        variables.iter().flatten().filter(|own| names.insert(own.name))
    {
        let mut values = vec![f64::NAN; parts.len() * axes.size()];
        for ((part, own), cube) in parts.iter().zip(&variables).zip(values.chunks_mut(axes.size()))
        {
            let own = own.iter().filter(|own| own.name == *name).flat_map(|own| &own.values);
            for (forecast, value) in part.forecasts.iter().zip(own) {
                cube[axes.place(forecast)] = value.unwrap_or(f64::NAN);
            }
        }
        let mut variable = file.add_variable::<f64>(name, &dimensions)?;
        variable.set_compression(1, true)?;
        variable.set_fill_value(f64::NAN)?;
        let units = if *units == INDEX_UNITS { &index_units } else { *units };
        describe(&mut variable, long_name, units)?;
        if units == "degC" {
            variable.put_attribute("units_metadata", "temperature: difference")?;
        }
        variable.put_attribute("coordinates", "model protocol time")?;
        variable.put_values(&values, ..)?;
    }
    file.close()
}

/// An attribute in which the predictands differ becomes a variable along their dimension.
fn write_attributes(file: &mut FileMut, parts: &[ForecastFile]) -> netcdf::Result<()> {
    let mut attributes: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (at, part) in parts.iter().enumerate() {
        for (name, value) in part.all_attributes() {
            attributes.entry(name).or_insert_with(|| vec![String::new(); parts.len()])[at] = value;
        }
    }
    for (name, values) in attributes {
        if values.iter().all(|value| *value == values[0]) {
            file.add_attribute(name, values[0].as_str())?;
        } else {
            let mut variable = file.add_string_variable(name, &["predictand"])?;
            values.iter().enumerate().try_for_each(|(at, value)| variable.put_string(value, at))?;
        }
    }
    Ok(())
}

struct Axes<'a> {
    systems: Vec<(&'a Method, Protocol)>,
    inits: Vec<Month>,
}

impl<'a> Axes<'a> {
    fn of(forecasts: impl Iterator<Item = &'a Forecast> + Clone) -> Self {
        let systems: BTreeSet<_> = forecasts.clone().map(|f| (&f.method, f.protocol)).collect();
        let inits: BTreeSet<_> = forecasts.map(|f| f.init).collect();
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
    if !units.is_empty() {
        variable.put_attribute("units", units)?;
    }
    Ok(())
}

/// In days since 1970-01-01.
fn first_day(month: Month) -> i32 {
    month.first_day().to_epoch_days()
}
