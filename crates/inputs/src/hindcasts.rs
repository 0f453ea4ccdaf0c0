//! Reads the hindcast CSVs of `iod hindcast`, also after a spreadsheet has saved them again.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use climate::{LEADS, Predictand, Target};
use pipeline::{Forecast, IndexDefinition, NetworkCount};
use verify::Distribution;

use readers::{Defect, Dialect, Error, defect, read_text, refuse};
use tables::{ForecastTable, TableCell, read_months, read_numbers_as_written};

/// No index comes near this many °C, so a larger number is a marker or has lost its decimal mark.
const LARGEST: f64 = 50.0;

/// The forecasts of all the files, each once, with their index and whether they are the sample's.
/// The files must be of one index.
pub fn read_hindcasts(
    paths: &[PathBuf],
    dialect: Dialect,
) -> Result<(Vec<Forecast>, (IndexDefinition, bool)), Error> {
    let mut forecasts: Vec<Forecast> = Vec::new();
    let mut places = HashMap::new();
    let mut common: Option<(IndexDefinition, bool)> = None;
    for path in paths {
        let rows = read(path, dialect, &mut common).map_err(|defect| defect.at(path))?;
        places.reserve(rows.len());
        forecasts.reserve(rows.len());
        for (line, forecast) in rows {
            let Forecast { method, protocol, init, target, .. } = &forecast;
            match places.entry((method.clone(), *protocol, *init, *target)) {
                Entry::Vacant(place) => {
                    place.insert(forecasts.len());
                    forecasts.push(forecast);
                }
                Entry::Occupied(place) if forecasts[*place.get()] == forecast => {}
                Entry::Occupied(_) => {
                    let what = format!("{method} ({protocol}) from {init} for {target}");
                    return Err(
                        defect!("line {line}: {what} came before with other numbers").at(path)
                    );
                }
            }
        }
    }
    Ok((forecasts, common.ok_or_else(|| Error::Options("no hindcast file is given".to_owned()))?))
}

/// Each forecast with its line. `common` is the index of the rows so far.
fn read(
    path: &Path,
    dialect: Dialect,
    common: &mut Option<(IndexDefinition, bool)>,
) -> Result<Vec<(u64, Forecast)>, Defect> {
    let table = ForecastTable::parse(&read_text(path)?, "forecast", dialect)?;
    if table.is_spaced() {
        refuse!("is a table for readers; write hindcasts with --format csv or --out NAME.csv");
    }
    let lines = table.lines();
    let columns = Typed { table: &table, lines: &lines };
    let (method, protocol) = (columns.parsed("method")?, columns.parsed("protocol")?);
    let (in_sample, detrended) = (columns.flags("in_sample")?, columns.flags("detrended")?);
    let (init, target) = (table.months("init")?, columns.targets()?);
    let (mean, reference) =
        (columns.degrees("forecast", -LARGEST)?, columns.degrees("reference", -LARGEST)?);
    let (spread, climate_spread) =
        (columns.degrees("spread", 0.0)?, columns.degrees("climate_spread", 0.0)?);
    let (observed, threshold) =
        (columns.within("observed", -LARGEST)?, columns.within("threshold", 0.0)?);
    let skew = columns.skews()?;
    let (trained, failed) =
        (columns.counts("networks_trained")?, columns.counts("networks_failed")?);
    let (product, base) = (columns.cells("product")?, columns.parsed("base")?);
    // Files of the first release, which knew only the default, have no such column.
    let predictand: Vec<Predictand> = match columns.cells("predictand") {
        Ok(_) => columns.parsed("predictand")?,
        Err(_) => vec![Predictand::default(); product.len()],
    };
    let status = columns.cells("status").ok();

    let is_sample = |at: usize| {
        status.as_ref().is_some_and(|cells| cells[at].text.eq_ignore_ascii_case("sample"))
    };
    let label =
        |at: usize| (predictand[at], product[at].text, base[at], detrended[at], is_sample(at));
    for at in (0..lines.len()).filter(|at| *at == 0 || label(*at) != label(at - 1)) {
        let (predictand, product, base, detrended, sample) = label(at);
        let (product, units) =
            (product.replace(char::is_control, ""), predictand.units().to_owned());
        let index =
            IndexDefinition { predictand, product, units, base, base_requested: None, detrended };
        let here = (index, sample);
        let before = common.get_or_insert_with(|| here.clone());
        if *before != here {
            refuse!(
                "line {}: is of {}, and earlier rows of {}; forecasts of different indices cannot \
                 be scored together",
                lines[at],
                here.0,
                before.0
            );
        }
    }

    let forecast = |(at, line): (usize, &u64)| {
        let (init, target): (_, Target) = (init[at], target[at]);
        if !(1..=LEADS as i32).contains(&target.lead(init)) {
            refuse!("line {}: {target} does not end 1 to {LEADS} months after {init}", line);
        }
        let mut forecast = Forecast {
            predictand: predictand[at],
            method: Clone::clone(&method[at]),
            protocol: protocol[at],
            in_sample: in_sample[at],
            init,
            target,
            distribution: Distribution::skewed(mean[at], spread[at], skew[at]),
            observed: observed[at],
            reference: reference[at],
            departure: mean[at] - reference[at],
            climate_spread: climate_spread[at],
            threshold: threshold[at],
            networks: NetworkCount { trained: trained[at], failed: failed[at] },
        };
        forecast.in_sample |= forecast.method.in_sample(forecast.protocol, init);
        Ok((*line, forecast))
    };
    lines.iter().enumerate().map(forecast).collect()
}

/// The columns as values.
struct Typed<'a> {
    table: &'a ForecastTable,
    lines: &'a [u64],
}

impl<'a> Typed<'a> {
    fn cells(&self, name: &str) -> Result<Vec<TableCell<'a>>, Defect> {
        self.table.cells(name).map_err(|lack| defect!("{lack}, which `iod hindcast` writes"))
    }

    fn parsed<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Vec<T>, Defect> {
        self.each(name, |text| text.parse().map_err(|error: T::Err| error.to_string()))
    }

    fn flags(&self, name: &str) -> Result<Vec<bool>, Defect> {
        self.each(name, |text| match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "1" => Ok(true),
            "false" | "no" | "0" => Ok(false),
            _ => Err(format!("{name} is \"{text}\", and must be true or false")),
        })
    }

    fn each<T>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Vec<T>, Defect> {
        let value =
            |TableCell { line, text }| parse(text).map_err(|error| defect!("line {line}: {error}"));
        self.cells(name)?.into_iter().map(value).collect()
    }

    /// A spreadsheet turns months into dates of its own spelling, and leaves seasons alone.
    fn targets(&self) -> Result<Vec<Target>, Defect> {
        let season = |cell: &TableCell| {
            let named = Some(cell.text).filter(|text| text.ends_with(char::is_alphabetic));
            named?.parse().ok().filter(|target: &Target| target.calendar().is_season())
        };
        let mut cells = self.cells("target")?;
        let seasons: Vec<Option<Target>> = cells.iter().map(season).collect();
        let mut is_season = seasons.iter().map(Option::is_some);
        cells.retain(|_| is_season.next() == Some(false));
        let mut months = read_months(&cells, self.table.dialect)?.into_iter().map(Target::Month);
        Ok(seasons.into_iter().filter_map(|season| season.or_else(|| months.next())).collect())
    }

    /// Files of method version 2 have no such column, and their distributions are normal.
    fn skews(&self) -> Result<Vec<f64>, Defect> {
        let Ok(cells) = self.cells("skew") else { return Ok(vec![0.0; self.lines.len()]) };
        let check = |(skew, TableCell { line, text }): (f64, TableCell)| match skew {
            _ if text.is_empty() => Ok(0.0),
            _ if skew.abs() < 1.0 => Ok(skew),
            _ => Err(defect!("line {line}: skew is {text}, and must be between -1 and 1")),
        };
        self.table.numbers("skew")?.into_iter().zip(cells).map(check).collect()
    }

    /// Counts have no markers for missing values: 99 networks are 99.
    fn counts(&self, name: &str) -> Result<Vec<usize>, Defect> {
        let counts = read_numbers_as_written(&self.cells(name)?, self.table.dialect)?;
        Ok(counts.into_iter().map(|count| count as usize).collect())
    }

    /// Temperatures of at least `lowest`, with `None` for a gap.
    fn within(&self, name: &str, lowest: f64) -> Result<Vec<Option<f64>>, Defect> {
        let check = |(value, line): (f64, &u64)| match value {
            _ if value.is_nan() => Ok(None),
            _ if (lowest..=LARGEST).contains(&value) => Ok(Some(value)),
            _ => Err(defect!(
                "line {}: {name} is {value}, and must be from {lowest} to {LARGEST} °C",
                line
            )),
        };
        self.table.numbers(name)?.into_iter().zip(self.lines).map(check).collect()
    }

    fn degrees(&self, name: &str, lowest: f64) -> Result<Vec<f64>, Defect> {
        let need = |(value, line): (Option<f64>, &u64)| {
            value.ok_or_else(|| defect!("line {}: {name} is missing", line))
        };
        self.within(name, lowest)?.into_iter().zip(self.lines).map(need).collect()
    }
}
