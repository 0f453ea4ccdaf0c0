//! A verification as CSV and as text.

use charts::Chart;
use verify::{Bootstrap, Comparison, Difference, Estimate, MeanSkill, Overall, Scores};

use super::{PairedTest, SystemScores, Verification};
use crate::reply::mark_incomplete;
use crate::row;
use crate::write::{Cell, Table};
use crate::{Format, Reply, figure, words};

/// The scores that means over cells and paired tests have too.
const HEADLINE_NAMES: [&str; HEADLINES] = ["acc", "rmse", "msss", "crpss"];
const HEADLINES: usize = 4;

fn headlines(mean: &MeanSkill) -> [Estimate; HEADLINES] {
    [mean.acc, mean.rmse, mean.msss, mean.crpss]
}

fn differences(test: &Comparison) -> [&Difference; HEADLINES] {
    [&test.acc, &test.rmse, &test.msss, &test.crpss]
}

fn kinds<'a, T>(
    months: &'a Option<T>,
    seasons: &'a Option<T>,
) -> impl Iterator<Item = (&'static str, &'a T)> {
    let named = |kind, value: &'a Option<T>| value.as_ref().map(|value| (kind, value));
    named("months", months).into_iter().chain(named("seasons", seasons))
}

impl SystemScores {
    fn overall(&self) -> impl Iterator<Item = (&'static str, &Overall)> {
        kinds(&self.months, &self.seasons)
    }

    /// The method and protocol, with the warning if it is in sample.
    fn label(&self) -> String {
        format!("{}{}", self.system, if self.in_sample { " IN SAMPLE" } else { "" })
    }
}

impl PairedTest {
    fn tests(&self) -> impl Iterator<Item = (&'static str, &Comparison)> {
        kinds(&self.months, &self.seasons)
    }
}

/// Every score under its name, the headlines first.
fn columns_of(scores: &Scores) -> Vec<(String, Estimate)> {
    let mut columns = scores.estimates();
    columns.sort_by_key(|(name, _)| HEADLINE_NAMES.iter().take_while(|own| *own != name).count());
    columns
}

fn spelled(estimates: impl IntoIterator<Item = Estimate>) -> impl Iterator<Item = Cell> {
    estimates.into_iter().map(|estimate| words::estimate(&estimate).replace('−', "-").into())
}

impl Verification {
    fn cell_text(&self) -> String {
        let mut rows = Vec::new();
        for at in 0..self.systems.first().map_or(0, |first| first.cells.len()) {
            for system in &self.systems {
                let (cell, s) = (&system.cells[at], &system.cells[at].scores);
                let mut row = row![cell.init.abbreviation(), cell.target.label(), cell.lead];
                row.extend(row![system.label(), s.n]);
                row.extend(spelled([s.acc, s.msss]));
                row.extend(row![s.rmse.value, s.crpss.value, s.sign_hit_rate.value]);
                rows.push(row);
            }
        }
        Table::new("init,target,lead,system,n,acc,msss,rmse,crpss,sign_hit_rate", rows).text()
    }

    fn mean_text(&self) -> String {
        let rows = self.systems.iter().flat_map(|system| {
            system.overall().map(|(kind, Overall { mean, .. })| {
                let row = row![kind, system.label(), mean.cells, mean.n];
                row.into_iter().chain(spelled(headlines(mean))).collect()
            })
        });
        Table::new("targets,system,cells,n,acc,rmse,msss,crpss", rows).text()
    }

    fn pooled_text(&self) -> String {
        let rows = self.systems.iter().flat_map(|system| {
            system.overall().map(|(kind, Overall { pooled: s, .. })| {
                let scores = spelled([s.acc, s.crpss, s.rpss, s.coverage_90]);
                row![kind, system.label()].into_iter().chain(scores).collect()
            })
        });
        Table::new("targets,system,acc,crpss,rpss,coverage_90", rows).text()
    }

    fn paired_text(&self) -> Option<String> {
        let rows =
            self.comparisons.iter().zip(self.systems.iter().skip(1)).flat_map(|(pair, second)| {
                pair.tests().map(|(kind, test)| {
                    let mut row = row![kind, second.label()];
                    for score in [&test.acc, &test.msss, &test.crpss] {
                        row.extend(spelled([score.difference]));
                        row.push(score.p_value.map(|p| format!("{p:.3}")).into());
                    }
                    row
                })
            });
        let table = Table::new("targets,minus,acc,p,msss,p,crpss,p", rows).text();
        let first = self.systems.first().filter(|_| !self.comparisons.is_empty())?;
        Some(words::lines([format!("Paired differences of the means: {}", first.label())]) + &table)
    }

    fn notes(&self) -> Vec<String> {
        let years = self.years.map(|years| format!("Inits of {years}; 90% intervals in brackets."));
        let incomplete = (!self.complete).then(|| words::INCOMPLETE.to_owned());
        let own = self.systems.iter().flat_map(|system| {
            let unshared = (system.unshared > 0).then(|| {
                format!(
                    "{} left out, which another system lacks.",
                    words::count(system.unshared, "forecast")
                )
            });
            let notes = unshared.into_iter().chain(words::networks(system.networks));
            notes.map(|note| format!("{}: {note}", system.system))
        });
        years.into_iter().chain(incomplete).chain(own).collect()
    }
}

impl Reply for Verification {
    const FORMATS: &[Format] = Format::PICTURED;

    fn picture(&self) -> Option<Chart> {
        Some(figure::skill::sheet(self))
    }

    fn table(&self) -> Table {
        let mut columns =
            "method,protocol,in_sample,scope,targets,init,target,lead,against,n".to_owned();
        let names = columns_of(&verify::scores(&[], &Bootstrap::default()));
        columns.extend(names.iter().map(|(name, _)| format!(",{name},{name}_low,{name}_high")));
        columns.extend(HEADLINE_NAMES.map(|name| format!(",{name}_p_value")));
        let all = |scores| Vec::from_iter(columns_of(scores).into_iter().map(|(_, score)| score));
        // The cells that say what a row is of, then as many scores as it has.
        let line = |mut row: Vec<Cell>, scores: &[Estimate], p_values: [Option<f64>; HEADLINES]| {
            for at in 0..names.len() {
                let Estimate { value, low, high } = scores.get(at).copied().unwrap_or_default();
                row.extend(row![value, low, high]);
            }
            row.extend(p_values.map(Cell::from));
            row
        };
        let start = |system: &super::System, in_sample: bool, scope: &str, kind: &str| {
            row![Cell::text(&system.method), system.protocol.name(), in_sample, scope, kind]
        };
        let over_cells = |mut row: Vec<Cell>, against: Option<String>, n: usize| {
            row.extend(row![Cell::Empty, Cell::Empty, Cell::Empty, against, n]);
            row
        };

        let mut rows = Vec::new();
        for scored in &self.systems {
            let start = |scope, kind| start(&scored.system, scored.in_sample, scope, kind);
            for cell in &scored.cells {
                let mut row =
                    start("cell", if cell.target.is_season() { "seasons" } else { "months" });
                row.extend(row![cell.init.number(), Cell::text(cell.target), cell.lead]);
                row.extend(row![Cell::Empty, cell.scores.n]);
                rows.push(line(row, &all(&cell.scores), [None; HEADLINES]));
            }
            for (kind, Overall { mean, pooled }) in scored.overall() {
                for (scope, scores) in [("mean", &headlines(mean)[..]), ("pooled", &all(pooled))] {
                    let row = over_cells(start(scope, kind), None, mean.n);
                    rows.push(line(row, scores, [None; HEADLINES]));
                }
            }
        }
        for pair in &self.comparisons {
            for (kind, test) in pair.tests() {
                let row = start(&pair.first, pair.in_sample, "difference", kind);
                let row = over_cells(row, Some(pair.second.to_string()), test.n);
                let scores = differences(test);
                rows.push(line(row, &scores.map(|s| s.difference), scores.map(|s| s.p_value)));
            }
        }
        mark_incomplete(self.provenance.label(Table::new(&columns, rows)), self.complete)
    }

    fn text(&self) -> String {
        let sections = [
            Some(self.cell_text()),
            Some(format!("Mean over cells\n{}", self.mean_text())),
            Some(format!("All forecasts pooled\n{}", self.pooled_text())),
            self.paired_text(),
            Some(words::lines(self.notes())),
        ];
        words::heading("Skill for the Dipole Mode Index", &self.provenance, self.in_sample())
            + &sections.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }
}
