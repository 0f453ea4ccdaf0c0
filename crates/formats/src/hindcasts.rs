//! Reads the hindcast CSVs of `iod hindcast`, also after a spreadsheet has saved them again.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use climate::{LEADS, Target};
use pipeline::{Forecast, IndexDefinition, NetworkCount};
use verify::Distribution;

use crate::container::Container;
use crate::error::{problem, refuse};
use crate::table::{Cell, Columns, Row, Table, read_months, read_numbers, read_unmarked, text_of};
use crate::{Error, Problem, Spelling};

/// No index comes near this many °C, so a larger number is a marker or has lost its decimal mark.
const LARGEST: f64 = 50.0;

/// The forecasts of all the files, each once, with their index and whether they are the sample's.
/// The files must be of one index.
pub fn read_hindcasts(
    paths: &[PathBuf],
    spelling: Spelling,
) -> Result<(Vec<Forecast>, (IndexDefinition, bool)), Error> {
    let mut forecasts: Vec<Forecast> = Vec::new();
    let mut places = HashMap::new();
    let mut common: Option<(IndexDefinition, bool)> = None;
    for path in paths {
        let rows = read(path, spelling, &mut common).map_err(|problem| problem.at(path))?;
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
                        problem!("line {line}: {what} came before with other numbers").at(path)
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
    spelling: Spelling,
    common: &mut Option<(IndexDefinition, bool)>,
) -> Result<Vec<(u64, Forecast)>, Problem> {
    let (text, headings) = (text_of(&Container::open(path)?)?, ["init", "target", "forecast"]);
    let table = Table::read(&text, |row| row.has_all(headings))?;
    if table.spaced {
        refuse!("is a table for readers; write hindcasts with --format csv or --out NAME.csv");
    }
    let Some(columns) = Columns::of(&table, headings)? else {
        refuse!("is not a CSV from `iod hindcast`: {}", Table::lack_of(&text, headings));
    };
    let rows = &columns.rows;
    if rows.is_empty() {
        refuse!("holds no forecast");
    }
    let columns = Typed { columns: &columns, spelling };
    let (method, protocol) = (columns.parsed("method")?, columns.parsed("protocol")?);
    let (in_sample, detrended) = (columns.flags("in_sample")?, columns.flags("detrended")?);
    let (init, target) = (read_months(&columns.cells("init")?, spelling)?, columns.targets()?);
    let (mean, reference) =
        (columns.degrees("forecast", -LARGEST)?, columns.degrees("reference", -LARGEST)?);
    let (spread, climate_spread) =
        (columns.degrees("spread", 0.0)?, columns.degrees("climate_spread", 0.0)?);
    let (observed, threshold) =
        (columns.within("observed", -LARGEST)?, columns.degrees("threshold", 0.0)?);
    let (trained, failed) =
        (columns.counts("networks_trained")?, columns.counts("networks_failed")?);
    let (product, base) = (columns.cells("product")?, columns.parsed("base")?);
    let status = columns.cells("status").ok();

    let is_sample = |at: usize| {
        status.as_ref().is_some_and(|cells| cells[at].text.eq_ignore_ascii_case("sample"))
    };
    let label = |at: usize| (product[at].text, base[at], detrended[at], is_sample(at));
    for at in (0..rows.len()).filter(|at| *at == 0 || label(*at) != label(at - 1)) {
        let (product, base, detrended, sample) = label(at);
        let (product, units) = (product.replace(char::is_control, ""), "°C".to_owned());
        let index = IndexDefinition { product, units, base, base_requested: None, detrended };
        let here = (index, sample);
        let before = common.get_or_insert_with(|| here.clone());
        if *before != here {
            refuse!(
                "line {}: is of {}, and earlier rows of {}; forecasts of different indices cannot \
                 be scored together",
                rows[at].line,
                here.0,
                before.0
            );
        }
    }

    let forecast = |(at, row): (usize, &Row)| {
        let (init, target): (_, Target) = (init[at], target[at]);
        if !(1..=LEADS as i32).contains(&target.lead(init)) {
            refuse!("line {}: {target} does not end 1 to {LEADS} months after {init}", row.line);
        }
        let mut forecast = Forecast {
            method: Clone::clone(&method[at]),
            protocol: protocol[at],
            in_sample: in_sample[at],
            init,
            target,
            distribution: Distribution::normal(mean[at], spread[at]),
            observed: observed[at],
            reference: reference[at],
            departure: mean[at] - reference[at],
            climate_spread: climate_spread[at],
            threshold: threshold[at],
            networks: NetworkCount { trained: trained[at], failed: failed[at] },
        };
        forecast.in_sample |= forecast.method.in_sample(forecast.protocol, init);
        Ok((row.line, forecast))
    };
    rows.iter().enumerate().map(forecast).collect()
}

/// The columns as values.
struct Typed<'a> {
    columns: &'a Columns<'a>,
    spelling: Spelling,
}

impl<'a> Typed<'a> {
    fn cells(&self, name: &str) -> Result<Vec<Cell<'a>>, Problem> {
        self.columns.cells(name).map_err(|lack| problem!("{lack}, which `iod hindcast` writes"))
    }

    fn parsed<T: FromStr<Err: Display> + Clone>(&self, name: &str) -> Result<Vec<T>, Problem> {
        self.repeating(name, |text| text.parse().map_err(|error: T::Err| error.to_string()))
    }

    fn flags(&self, name: &str) -> Result<Vec<bool>, Problem> {
        self.repeating(name, |text| match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "1" => Ok(true),
            "false" | "no" | "0" => Ok(false),
            _ => Err(format!("{name} is \"{text}\", and must be true or false")),
        })
    }

    /// A column that mostly says what the row above did.
    fn repeating<T: Clone>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Vec<T>, Problem> {
        let mut values = Vec::with_capacity(self.columns.rows.len());
        for alike in self.cells(name)?.chunk_by(|a, b| a.text == b.text) {
            let Cell { line, text } = alike[0];
            let value = parse(text).map_err(|error| problem!("line {line}: {error}"))?;
            values.extend(std::iter::repeat_n(value, alike.len()));
        }
        Ok(values)
    }

    /// A spreadsheet turns months into dates of its own spelling, and leaves seasons alone.
    fn targets(&self) -> Result<Vec<Target>, Problem> {
        let season = |cell: &Cell| {
            let named = Some(cell.text).filter(|text| text.ends_with(char::is_alphabetic));
            named?.parse().ok().filter(|target: &Target| target.calendar().is_season())
        };
        let mut cells = self.cells("target")?;
        let seasons: Vec<Option<Target>> = cells.iter().map(season).collect();
        let mut is_season = seasons.iter().map(Option::is_some);
        cells.retain(|_| is_season.next() == Some(false));
        let mut months = read_months(&cells, self.spelling)?.into_iter().map(Target::Month);
        Ok(seasons.into_iter().filter_map(|season| season.or_else(|| months.next())).collect())
    }

    /// Counts have no markers for missing values: 99 networks are 99.
    fn counts(&self, name: &str) -> Result<Vec<usize>, Problem> {
        let counts = read_unmarked(&self.cells(name)?, self.spelling)?;
        Ok(counts.into_iter().map(|count| count as usize).collect())
    }

    /// Temperatures of at least `lowest`, with `None` for a gap.
    fn within(&self, name: &str, lowest: f64) -> Result<Vec<Option<f64>>, Problem> {
        let check = |(value, row): (f64, &Row)| match value {
            _ if value.is_nan() => Ok(None),
            _ if (lowest..=LARGEST).contains(&value) => Ok(Some(value)),
            _ => Err(problem!(
                "line {}: {name} is {value}, and must be from {lowest} to {LARGEST} °C",
                row.line
            )),
        };
        read_numbers(&self.cells(name)?, self.spelling, &[])?
            .into_iter()
            .zip(&self.columns.rows)
            .map(check)
            .collect()
    }

    fn degrees(&self, name: &str, lowest: f64) -> Result<Vec<f64>, Problem> {
        let need = |(value, row): (Option<f64>, &Row)| {
            value.ok_or_else(|| problem!("line {}: {name} is missing", row.line))
        };
        self.within(name, lowest)?.into_iter().zip(&self.columns.rows).map(need).collect()
    }
}
