//! Reads the hindcast CSVs of `iod hindcast`, also after a spreadsheet has saved them again.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use climate::{LEADS, Predictand, Target};
use pipeline::{Forecast, IndexDefinition, NetworkCount};
use verify::{Distribution, RainTotal};

use readers::{Defect, Dialect, Error, defect, read_hindcast_text, refuse};
use tables::{ForecastTable, TableCell, read_months, read_numbers_as_written};

/// No index comes near this many °C, so a larger number is a marker or has lost its decimal mark.
const LARGEST: f64 = 50.0;
/// Of a column whose values may be negative.
const SIGNED: bool = true;

/// The forecasts of one predictand, each once.
#[derive(Debug)]
pub struct HindcastSet {
    pub index: IndexDefinition,
    /// Whether they are the sample's.
    pub sample: bool,
    pub forecasts: Vec<Forecast>,
}

/// Each predictand's index in the rows so far, and whether they are the sample's.
type Definitions = HashMap<Predictand, (IndexDefinition, bool)>;

/// The forecasts of all the files, by predictand in order of appearance. Those of one predictand must
/// share their product and base.
pub fn read_hindcasts(paths: &[PathBuf], dialect: Dialect) -> Result<Vec<HindcastSet>, Error> {
    let (mut sets, mut definitions) = (Vec::new(), Definitions::new());
    let (mut set_places, mut places) = (HashMap::new(), HashMap::new());
    for path in paths {
        let rows = read(path, dialect, &mut definitions).map_err(|defect| defect.at(path))?;
        places.reserve(rows.len());
        for (line, forecast) in rows {
            let Forecast { predictand, method, protocol, init, target, .. } = &forecast;
            let set = *set_places.entry(*predictand).or_insert_with(|| {
                let (index, sample) = definitions[predictand].clone();
                sets.push(HindcastSet { index, sample, forecasts: Vec::new() });
                sets.len() - 1
            });
            let forecasts = &mut sets[set].forecasts;
            match places.entry((set, method.clone(), *protocol, *init, *target)) {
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
    Ok(sets)
}

/// Each forecast with its line.
fn read(
    path: &Path,
    dialect: Dialect,
    definitions: &mut Definitions,
) -> Result<Vec<(u64, Forecast)>, Defect> {
    let table = ForecastTable::parse(&read_hindcast_text(path)?, "forecast", dialect)?;
    if table.is_spaced() {
        refuse!("is a table for readers; write hindcasts with --format csv or --out NAME.csv");
    }
    let lines = table.lines();
    let mut columns = Typed {
        table: &table,
        lines: &lines,
        predictands: vec![Predictand::default(); lines.len()],
    };
    // Files of the first release, which knew only the default, have no such column.
    if columns.cells("predictand").is_ok() {
        columns.predictands = columns.parsed("predictand")?;
    }
    let predictand = &columns.predictands;
    let (method, protocol) = (columns.parsed("method")?, columns.parsed("protocol")?);
    let (in_sample, detrended) = (columns.flags("in_sample")?, columns.flags("detrended")?);
    let (init, target) = (table.months("init")?, columns.targets()?);
    let (mean, reference) =
        (columns.required("forecast", SIGNED)?, columns.required("reference", SIGNED)?);
    let (spread, climate_spread) =
        (columns.required("spread", !SIGNED)?, columns.required("climate_spread", !SIGNED)?);
    let (observed, threshold) =
        (columns.within("observed", SIGNED)?, columns.within("threshold", !SIGNED)?);
    let (skew, rain) = (columns.skews()?, columns.rain()?);
    let (trained, failed) =
        (columns.counts("networks_trained")?, columns.counts("networks_failed")?);
    let (product, base) = (columns.cells("product")?, columns.parsed("base")?);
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
        let before = definitions.entry(predictand).or_insert_with(|| here.clone());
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
            distribution: rain[at].unwrap_or(Distribution::skewed(mean[at], spread[at], skew[at])),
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
    /// Of each row.
    predictands: Vec<Predictand>,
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
        Ok(self.as_written(name)?.into_iter().map(|count| count as usize).collect())
    }

    /// The distribution of each row that is of rainfall.
    fn rain(&self) -> Result<Vec<Option<Distribution>>, Defect> {
        if self.predictands.iter().all(|predictand| predictand.place().is_none()) {
            return Ok(vec![None; self.lines.len()]);
        }
        let names = ["lower_tercile", "upper_tercile"].into_iter().chain(RainTotal::COLUMNS);
        let columns = names.map(|name| self.as_written(name)).collect::<Result<Vec<_>, _>>()?;
        let of_row = |(at, line): (usize, &u64)| {
            let terciles = [columns[0][at], columns[1][at]];
            let total =
                RainTotal::from_columns(terciles, std::array::from_fn(|k| columns[k + 2][at]));
            match self.predictands[at].place() {
                None => Ok(None),
                Some(_) if total.is_valid() => Ok(Some(total.into())),
                Some(_) => Err(defect!(
                    "line {line}: the terciles and the columns from dry_tail to score_spread make no \
                     distribution of rainfall"
                )),
            }
        };
        self.lines.iter().enumerate().map(of_row).collect()
    }

    fn as_written(&self, name: &str) -> Result<Vec<f64>, Defect> {
        Ok(read_numbers_as_written(&self.cells(name)?, self.table.dialect)?)
    }

    /// Values in the predictand's units, with `None` for a gap. Only an index has markers for gaps: rain
    /// may well be 999 mm.
    fn within(&self, name: &str, signed: bool) -> Result<Vec<Option<f64>>, Defect> {
        let check = |((value, line), predictand): ((f64, &u64), &Predictand)| {
            let largest = if predictand.index().is_some() { LARGEST } else { f64::INFINITY };
            let lowest = if signed && predictand.place().is_none() { -largest } else { 0.0 };
            match value {
                _ if value.is_nan() => Ok(None),
                _ if (lowest..=largest).contains(&value) => Ok(Some(value)),
                _ if largest.is_infinite() => {
                    Err(defect!("line {line}: {name} is {value}, and cannot be negative"))
                }
                _ => Err(defect!(
                    "line {line}: {name} is {value}, and must be from {lowest} to {LARGEST} °C"
                )),
            }
        };
        let values = match self.predictands.iter().all(|predictand| predictand.index().is_some()) {
            true => self.table.numbers(name)?,
            false => self.as_written(name)?,
        };
        values.into_iter().zip(self.lines).zip(&self.predictands).map(check).collect()
    }

    fn required(&self, name: &str, signed: bool) -> Result<Vec<f64>, Defect> {
        let need = |(value, line): (Option<f64>, &u64)| {
            value.ok_or_else(|| defect!("line {}: {name} is missing", line))
        };
        self.within(name, signed)?.into_iter().zip(self.lines).map(need).collect()
    }
}
