//! Every score in one table: a row per cell, mean, pool and paired difference.

use evaluation::{CellScores, ForecastSystem, PairedTest, SystemScores, TargetKind};
use verify::{Bootstrap, Comparison, Estimate, MeanSkill, Overall, Scores};

use crate::table::Table;

/// The scores that means over cells and paired tests have too. Their columns come first.
const MAIN_SCORES: [&str; 6] = ["acc", "rmse", "msss", "crpss", "rank_correlation", "tercile_rpss"];

struct Row<'a> {
    system: &'a ForecastSystem,
    in_sample: bool,
    scope: &'static str,
    kind: TargetKind,
    cell: Option<&'a CellScores>,
    against: Option<&'a ForecastSystem>,
    n: usize,
    /// In the order of the columns, and as many as it has.
    scores: Vec<Estimate>,
    p_values: [Option<f64>; MAIN_SCORES.len()],
}

impl<'a> Row<'a> {
    fn new(
        system: &'a ForecastSystem,
        in_sample: bool,
        scope: &'static str,
        kind: TargetKind,
        n: usize,
    ) -> Self {
        let (cell, against, scores, p_values) = Default::default();
        Self { system, in_sample, scope, kind, cell, against, n, scores, p_values }
    }
}

fn in_column_order(scores: &Scores) -> (Vec<String>, Vec<Estimate>) {
    let mut named = scores.estimates();
    named.sort_by_key(|(name, _)| MAIN_SCORES.iter().take_while(|own| *own != name).count());
    named.into_iter().unzip()
}

pub fn table(systems: &[SystemScores], comparisons: &[PairedTest]) -> Table {
    let mut rows = Vec::new();
    for scored in systems {
        let row = |scope, kind, n, scores| Row {
            scores,
            ..Row::new(&scored.system, scored.in_sample, scope, kind, n)
        };
        for cell in &scored.cells {
            let (kind, scores) = (TargetKind::of(cell.target), in_column_order(&cell.scores).1);
            rows.push(Row { cell: Some(cell), ..row("cell", kind, cell.scores.n, scores) });
        }
        for (kind, Overall { mean, pooled }) in scored.overall() {
            let MeanSkill { acc, rmse, msss, crpss, rank_correlation, tercile_rpss, n, .. } = *mean;
            rows.push(row(
                "mean",
                kind,
                n,
                vec![acc, rmse, msss, crpss, rank_correlation, tercile_rpss],
            ));
            rows.push(row("pooled", kind, mean.n, in_column_order(pooled).1));
        }
    }
    for pair in comparisons {
        for (kind, test) in pair.tests() {
            let Comparison { acc, rmse, msss, crpss, rank_correlation, tercile_rpss, .. } = test;
            let differences = [acc, rmse, msss, crpss, rank_correlation, tercile_rpss];
            rows.push(Row {
                against: Some(&pair.second),
                scores: differences.map(|score| score.difference).to_vec(),
                p_values: differences.map(|score| score.p_value),
                ..Row::new(&pair.first, pair.in_sample, "difference", kind, test.n)
            });
        }
    }

    let mut table = Table::of(&rows)
        .column("method", |row| &row.system.method)
        .column("protocol", |row| row.system.protocol)
        .column("in_sample", |row| row.in_sample)
        .columns(["scope", "targets"], |row| [row.scope, row.kind.name()])
        .column("init", |row| Some(row.cell?.init.number()))
        .column("target", |row| Some(row.cell?.target))
        .column("lead", |row| Some(row.cell?.lead))
        .column("against", |row| row.against.map(ToString::to_string))
        .column("n", |row| row.n);
    let (names, _) = in_column_order(&verify::scores(&[], &Bootstrap::default()));
    for (at, name) in names.iter().enumerate() {
        table = table.estimate(name, |row| row.scores.get(at).copied().unwrap_or_default());
    }
    for (at, name) in MAIN_SCORES.iter().enumerate() {
        table = table.column(&format!("{name}_p_value"), |row| row.p_values[at]);
    }
    table.build()
}
