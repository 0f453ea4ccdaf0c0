//! The scores of one or more systems, on the forecasts that all of them made.

use climate::{CalendarMonth, CalendarTarget, Years};
use pipeline::{Forecast, Method, NetworkCount};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use verify::{Bootstrap, Comparison, Overall, Scores};

use crate::cells::{Cell, Cells, TargetKind, keep_shared};
use crate::filter::{Filter, ForecastSystem};

pub struct Scorecard {
    /// The span of the inits that are scored. `None` where the systems share none.
    pub years: Option<Years>,
    /// The systems asked for, then persistence and climatology.
    pub systems: Vec<SystemScores>,
    /// The first system against each of the others.
    pub comparisons: Vec<PairedTest>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct SystemScores {
    #[serde(flatten)]
    pub system: ForecastSystem,
    /// Whether predictors were chosen on the years scored, which overstates the skill.
    pub in_sample: bool,
    /// How many of its forecasts are left out because another system lacks them.
    pub unshared: usize,
    pub networks: NetworkCount,
    /// Over the cells whose target is a month.
    pub months: Option<Overall>,
    /// Over the cells whose target is a season. Those at leads 1 and 2 are partly observed.
    pub seasons: Option<Overall>,
    pub cells: Vec<CellScores>,
}

/// The scores of one init month and target.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct CellScores {
    /// The last observed month, from 1 to 12.
    pub init: CalendarMonth,
    pub target: CalendarTarget,
    pub lead: i32,
    #[serde(flatten)]
    pub scores: Scores,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct PairedTest {
    pub first: ForecastSystem,
    pub second: ForecastSystem,
    /// Whether either system is in sample.
    pub in_sample: bool,
    pub months: Option<Comparison>,
    pub seasons: Option<Comparison>,
}

impl SystemScores {
    pub fn overall(&self) -> impl Iterator<Item = (TargetKind, &Overall)> {
        by_kind([&self.months, &self.seasons])
    }
}

impl PairedTest {
    pub fn tests(&self) -> impl Iterator<Item = (TargetKind, &Comparison)> {
        by_kind([&self.months, &self.seasons])
    }
}

fn by_kind<T>(both: [&Option<T>; 2]) -> impl Iterator<Item = (TargetKind, &T)> {
    TargetKind::BOTH.into_iter().zip(both).filter_map(|(kind, value)| Some((kind, value.as_ref()?)))
}

impl Scorecard {
    /// `available` are all the systems that made the `forecasts`.
    pub fn new(forecasts: &[Forecast], available: &[ForecastSystem], filter: &Filter) -> Self {
        let systems = with_baselines(filter, forecasts, available);
        let observed = |system: &ForecastSystem| {
            let mut own = filter.of(system, forecasts);
            own.retain(|forecast| forecast.observed.is_some());
            own
        };
        let mut sets: Vec<Vec<&Forecast>> = systems.iter().map(observed).collect();
        let made: Vec<usize> = sets.iter().map(Vec::len).collect();
        keep_shared(&mut sets);

        let by_kind = |set: &Vec<_>| TargetKind::BOTH.map(|kind| Cells::new(set, kind));
        let cells: Vec<[Cells; 2]> = sets.iter().map(by_kind).collect();
        let score = |(at, system): (usize, &ForecastSystem)| {
            let ((mut each, months), (of_seasons, seasons)) =
                rayon::join(|| score_cells(&cells[at][0]), || score_cells(&cells[at][1]));
            each.extend(of_seasons);
            SystemScores {
                system: system.clone(),
                in_sample: sets[at].iter().any(|forecast| forecast.in_sample),
                unshared: made[at] - sets[at].len(),
                networks: networks_behind(&sets[at]),
                months,
                seasons,
                cells: each,
            }
        };
        let systems: Vec<SystemScores> = systems.par_iter().enumerate().map(score).collect();
        let compare = |at: usize| {
            let [months, seasons] = [0, 1].map(|kind| cells[0][kind].compare(&cells[at][kind]));
            let (first, second) = (systems[0].system.clone(), systems[at].system.clone());
            let in_sample = systems[0].in_sample || systems[at].in_sample;
            PairedTest { first, second, in_sample, months, seasons }
        };
        Self {
            years: Years::spanning(sets.iter().flatten().map(|forecast| forecast.init)),
            comparisons: (1..systems.len()).into_par_iter().map(compare).collect(),
            systems,
        }
    }
}

/// The systems asked for, then each baseline that they lack and that exists. A baseline that was
/// not asked for must not narrow the years, so it has to cover the first system's forecasts.
fn with_baselines(
    filter: &Filter,
    forecasts: &[Forecast],
    available: &[ForecastSystem],
) -> Vec<ForecastSystem> {
    let mut systems = filter.systems(forecasts);
    let Some(first) = systems.first().cloned() else { return systems };
    let covers = |baseline: &ForecastSystem| {
        if !available.contains(baseline) {
            return false;
        }
        let mut sets = [&first, baseline].map(|system| filter.of(system, forecasts));
        let made = sets[0].len();
        keep_shared(&mut sets);
        sets[0].len() == made
    };
    for method in [Method::PERSISTENCE, Method::CLIMATOLOGY] {
        if systems.iter().all(|system| system.method != method) {
            let protocols = [first.protocol, Default::default()].into_iter();
            let mut choices =
                protocols.map(|protocol| ForecastSystem { method: method.clone(), protocol });
            systems.extend(choices.find(covers));
        }
    }
    systems
}

/// The scores of each cell, and of all together.
fn score_cells(cells: &Cells) -> (Vec<CellScores>, Option<Overall>) {
    let Some(cases) = cells.cases() else { return (Vec::new(), None) };
    let (each, overall) = verify::score_cells(&cases, &Bootstrap::default());
    let named = |(&Cell { init, lead, target }, scores)| CellScores { init, target, lead, scores };
    (cells.0.keys().zip(each).map(named).collect(), Some(overall))
}

/// The networks trained for the forecasts. A season reuses those of its months, so seasons are
/// counted only if there are no months.
pub fn networks_behind(forecasts: &[&Forecast]) -> NetworkCount {
    let is_season = |forecast: &Forecast| forecast.target.calendar().is_season();
    let only_seasons = forecasts.iter().all(|forecast| is_season(forecast));
    let mut total = NetworkCount::default();
    forecasts.iter().filter(|f| only_seasons || !is_season(f)).for_each(|f| total += f.networks);
    total
}
