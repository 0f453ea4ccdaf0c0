//! The main scores as tables for readers.

use climate::Predictand;
use evaluation::{PairedTest, SystemScores};
use verify::Estimate;

use crate::table::Table;
use crate::words;

/// The method and protocol, with the warning if it is in sample.
fn label(scored: &SystemScores) -> String {
    format!("{}{}", scored.system, if scored.in_sample { " IN SAMPLE" } else { "" })
}

fn spelled(estimate: Estimate) -> String {
    words::estimate(&estimate).replace('−', "-")
}

pub fn tables(systems: &[SystemScores], comparisons: &[PairedTest]) -> Vec<String> {
    let cells = 0..systems.first().map_or(0, |first| first.cells.len());
    let cells =
        Table::of(cells.flat_map(|at| systems.iter().map(move |own| (own, &own.cells[at]))))
            .column("init", |(_, cell)| cell.init.abbreviation())
            .column("target", |(_, cell)| cell.target.label())
            .column("lead", |(_, cell)| cell.lead)
            .column("system", |(system, _)| label(system))
            .column("n", |(_, cell)| cell.scores.n)
            .columns(["acc", "msss"], |(_, cell)| [cell.scores.acc, cell.scores.msss].map(spelled))
            .columns(["rmse", "crpss"], |(_, cell)| {
                [cell.scores.rmse.value, cell.scores.crpss.value]
            })
            .column("sign_hit_rate", |(_, cell)| cell.scores.sign_hit_rate.value)
            .columns(["rank_correlation", "tercile_rpss"], |(_, cell)| {
                [cell.scores.rank_correlation.value, cell.scores.tercile_rpss.value]
            });
    let overall = || {
        Table::of(
            systems.iter().flat_map(|own| own.overall().map(move |(kind, all)| (kind, own, all))),
        )
        .column("targets", |(kind, ..)| kind.name())
        .column("system", |(_, system, _)| label(system))
    };
    let means = overall()
        .columns(["cells", "n"], |(.., all)| [all.mean.cells, all.mean.n])
        .columns(["acc", "rmse"], |(.., all)| [all.mean.acc, all.mean.rmse].map(spelled))
        .columns(["msss", "crpss"], |(.., all)| [all.mean.msss, all.mean.crpss].map(spelled))
        .columns(["rank_correlation", "tercile_rpss"], |(.., all)| {
            [all.mean.rank_correlation, all.mean.tercile_rpss].map(spelled)
        });
    let pooled = overall()
        .columns(["acc", "crpss"], |(.., all)| [all.pooled.acc, all.pooled.crpss].map(spelled))
        .column("rpss", |(.., all)| spelled(all.pooled.rpss))
        .column("coverage_90", |(.., all)| spelled(all.pooled.coverage_90))
        .column("tail_skill", |(.., all)| spelled(all.pooled.tail_skill));
    let tables = [
        cells.build().text(),
        format!("Mean over cells\n{}", means.build().text()),
        format!("All forecasts pooled\n{}", pooled.build().text()),
        format!("Tails, by the forecast's lean: each should hold 0.05\n{}", tails(systems)),
    ];
    tables.into_iter().chain(paired(systems, comparisons)).collect()
}

/// A row for each predictand, system and kind of target.
pub fn overview<'a>(each: impl Iterator<Item = (Predictand, &'a [SystemScores])>) -> String {
    let systems = each.flat_map(|(name, systems)| systems.iter().map(move |own| (name, own)));
    let rows = systems
        .flat_map(|(name, own)| own.overall().map(move |(kind, all)| (name, own, kind, all)));
    let table = Table::of(rows)
        .column("predictand", |(name, ..)| name)
        .column("system", |(_, system, ..)| label(system))
        .column("targets", |(.., kind, _)| kind.name())
        .columns(["cells", "n"], |(.., all)| [all.mean.cells, all.mean.n])
        .column("acc", |(.., all)| all.mean.acc.value)
        .columns(["rank_correlation", "tercile_rpss"], |(.., all)| {
            [all.mean.rank_correlation, all.mean.tercile_rpss].map(spelled)
        })
        .column("coverage_90", |(.., all)| all.pooled.coverage_90.value);
    table.build().text()
}

/// With the strong events of each lean's phase, among all forecasts.
fn tails(systems: &[SystemScores]) -> String {
    let pools = systems
        .iter()
        .flat_map(|own| own.overall().map(move |(kind, all)| (kind, own, &all.pooled)));
    let rows = pools.flat_map(|(kind, system, scores)| {
        [
            ("positive", &scores.leaning_positive, Some(&scores.positive)),
            ("neither", &scores.leaning_neither, None),
            ("negative", &scores.leaning_negative, Some(&scores.negative)),
        ]
        .map(|(lean, tails, phase)| (kind, system, lean, tails, phase))
    });
    let table = Table::of(rows)
        .column("targets", |(kind, ..)| kind.name())
        .column("system", |(_, system, ..)| label(system))
        .column("lean", |(_, _, lean, ..)| lean)
        .column("n", |(.., tails, _)| tails.n)
        .columns(["below_q05", "above_q95"], |(.., tails, _)| {
            [tails.below_q05, tails.above_q95].map(spelled)
        })
        .column("strong_events", |(.., phase)| phase.map(|phase| phase.strong_events))
        .column("expected", |(.., phase)| {
            phase.map(|phase| format!("{:.1}", phase.strong_events_expected))
        });
    table.build().text()
}

fn paired(systems: &[SystemScores], comparisons: &[PairedTest]) -> Option<String> {
    let (first, others) = systems.split_first().filter(|_| !comparisons.is_empty())?;
    let pairs = comparisons.iter().zip(others);
    let rows =
        pairs.flat_map(|(pair, second)| pair.tests().map(move |(kind, test)| (kind, second, test)));
    let mut table = Table::of(rows)
        .column("targets", |(kind, ..)| kind.name())
        .column("minus", |(_, second, _)| label(second));
    for (at, name) in ["acc", "msss", "crpss"].into_iter().enumerate() {
        table = table.columns([name, "p"], |(.., test)| {
            let score = [&test.acc, &test.msss, &test.crpss][at];
            [Some(spelled(score.difference)), score.p_value.map(|p| format!("{p:.3}"))]
        });
    }
    let title = format!("Paired differences of the means: {}", label(first));
    Some(words::lines([title]) + &table.build().text())
}
