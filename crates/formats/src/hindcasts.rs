//! Reads the hindcast CSVs that `write` makes, also after a spreadsheet has saved them again.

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
use crate::table::{Cell, Row, Table, read_months, read_numbers};
use crate::write::Provenance;
use crate::{Error, Problem, Spelling};

/// No index comes near this many °C, so a larger number is a marker or has lost its decimal mark.
const LARGEST: f64 = 50.0;

/// The forecasts of all the files, each once. The files must be of one index.
pub fn read_hindcasts(
    paths: &[PathBuf],
    spelling: Spelling,
) -> Result<(Vec<Forecast>, Provenance), Error> {
    let mut forecasts: Vec<Forecast> = Vec::new();
    let mut places = HashMap::new();
    let mut common: Option<Provenance> = None;
    for path in paths {
        for (line, forecast, provenance) in
            read(path, spelling).map_err(|problem| problem.at(path))?
        {
            let first = common.get_or_insert_with(|| provenance.clone());
            if *first != provenance {
                let (here, before) = (provenance.describe(), first.describe());
                let why = "forecasts of different indices cannot be scored together";
                return Err(problem!(
                    "line {line}: is of {here}, and earlier rows of {before}; {why}"
                )
                .at(path));
            }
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

fn read(path: &Path, spelling: Spelling) -> Result<Vec<(u64, Forecast, Provenance)>, Problem> {
    let (container, headings) = (Container::open(path)?, ["init", "target", "forecast"]);
    let is_header = |row: &Row| headings.iter().all(|name| row.column(name).is_some());
    let table = Table::read(&container, is_header)?;
    if table.spaced {
        refuse!("is a table for readers; write hindcasts with --format csv or --out NAME.csv");
    }
    let Some(at) = table.rows.iter().position(is_header) else {
        refuse!("is not a CSV from `iod hindcast`: {}", Table::lack_of(&container, headings));
    };
    let columns = Columns::new(&table.rows[at], &table.rows[at + 1..], spelling)?;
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
        (columns.numbers("networks_trained")?, columns.numbers("networks_failed")?);
    let (product, base) = (columns.cells("product")?, columns.parsed("base")?);
    let status = columns.cells("status").ok();

    let forecast = |(at, row): (usize, &&Row)| {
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
            distribution: Distribution { mean: mean[at], spread: spread[at] },
            observed: observed[at],
            reference: reference[at],
            departure: mean[at] - reference[at],
            climate_spread: climate_spread[at],
            threshold: threshold[at],
            networks: NetworkCount { trained: trained[at] as usize, failed: failed[at] as usize },
        };
        forecast.in_sample |= forecast.method.in_sample(forecast.protocol, init);
        let index = IndexDefinition {
            product: product[at].text.replace(char::is_control, ""),
            units: "°C".to_owned(),
            base: base[at],
            base_requested: None,
            detrended: detrended[at],
        };
        let sample =
            status.as_ref().is_some_and(|cells| cells[at].text.eq_ignore_ascii_case("sample"));
        Ok((row.line, forecast, Provenance { index, sample }))
    };
    columns.rows.iter().enumerate().map(forecast).collect()
}

struct Columns<'a> {
    header: &'a Row,
    rows: Vec<&'a Row>,
    spelling: Spelling,
}

impl<'a> Columns<'a> {
    fn new(header: &'a Row, below: &'a [Row], spelling: Spelling) -> Result<Self, Problem> {
        // Footnotes, totals and repeated headers have neither date.
        let dates = ["init", "target"].map(|name| header.column(name));
        let dated = |row: &&Row| {
            dates
                .iter()
                .flatten()
                .any(|at| row.cell(*at).text.contains(|c: char| c.is_ascii_digit()))
        };
        let rows: Vec<&Row> = below.iter().filter(dated).collect();
        if let Some(row) = rows.iter().find(|row| row.cells.len() > header.cells.len()) {
            refuse!("line {}: there are more cells than headings", row.line);
        }
        if rows.is_empty() {
            refuse!("holds no forecast");
        }
        Ok(Self { header, rows, spelling })
    }

    fn cells(&self, name: &str) -> Result<Vec<Cell<'a>>, Problem> {
        let at = self.header.column(name).or_else(|| self.header.column(&name.replace('_', " ")));
        let at =
            at.ok_or_else(|| problem!("lacks the column {name}, which `iod hindcast` writes"))?;
        Ok(self.rows.iter().map(|row| row.cell(at)).collect())
    }

    fn parsed<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Vec<T>, Problem> {
        let parse =
            |Cell { line, text }| text.parse().map_err(|error| problem!("line {line}: {error}"));
        self.cells(name)?.into_iter().map(parse).collect()
    }

    fn flags(&self, name: &str) -> Result<Vec<bool>, Problem> {
        let parse = |Cell { line, text }| match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "1" => Ok(true),
            "false" | "no" | "0" => Ok(false),
            _ => Err(problem!("line {line}: {name} is \"{text}\", and must be true or false")),
        };
        self.cells(name)?.into_iter().map(parse).collect()
    }

    /// A spreadsheet turns months into dates of its own spelling, and leaves seasons alone.
    fn targets(&self) -> Result<Vec<Target>, Problem> {
        let season =
            |cell: &Cell| cell.text.parse().ok().filter(|t: &Target| t.calendar().is_season());
        let cells = self.cells("target")?;
        let months: Vec<Cell> =
            cells.iter().copied().filter(|cell| season(cell).is_none()).collect();
        let mut months = read_months(&months, self.spelling)?.into_iter().map(Target::Month);
        Ok(cells.iter().filter_map(|cell| season(cell).or_else(|| months.next())).collect())
    }

    fn numbers(&self, name: &str) -> Result<Vec<f64>, Problem> {
        read_numbers(&self.cells(name)?, self.spelling)
    }

    /// Temperatures of at least `lowest`, with `None` for a gap.
    fn within(&self, name: &str, lowest: f64) -> Result<Vec<Option<f64>>, Problem> {
        let check = |(value, row): (f64, &&Row)| match value {
            _ if value.is_nan() => Ok(None),
            _ if (lowest..=LARGEST).contains(&value) => Ok(Some(value)),
            _ => Err(problem!(
                "line {}: {name} is {value}, and must be from {lowest} to {LARGEST} °C",
                row.line
            )),
        };
        self.numbers(name)?.into_iter().zip(&self.rows).map(check).collect()
    }

    fn degrees(&self, name: &str, lowest: f64) -> Result<Vec<f64>, Problem> {
        let need = |(value, row): (Option<f64>, &&Row)| {
            value.ok_or_else(|| problem!("line {}: {name} is missing", row.line))
        };
        self.within(name, lowest)?.into_iter().zip(&self.rows).map(need).collect()
    }
}
