//! The scores of one or more systems, on the forecasts that all of them made.

pub mod cells;
mod tables;

use climate::{CalendarMonth, CalendarTarget, Years};
use pipeline::{Forecast, Method, NetworkCount};
use rayon::prelude::*;
use serde::Serialize;
use utoipa::ToSchema;
use verify::{Bootstrap, Comparison, Overall, Scores};

use self::cells::{Cells, keep_shared};
use super::hindcasts::networks_behind;
use super::{Filter, System};
use crate::write::Provenance;

/// Every system is scored on the same forecasts: those that all of them made. Intervals cover 90%.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Verification {
    #[serde(flatten)]
    pub provenance: Provenance,
    /// False while a backfill is still adding hindcasts.
    pub complete: bool,
    /// Every system that has hindcasts, whatever the filters.
    pub available: Vec<System>,
    /// The span of the inits that are scored. Null where the systems share none.
    #[schema(value_type = Option<String>, example = "1982-2018")]
    pub years: Option<Years>,
    /// The systems asked for, then persistence and climatology.
    pub systems: Vec<SystemScores>,
    /// The first system against each of the others.
    pub comparisons: Vec<PairedTest>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct SystemScores {
    #[serde(flatten)]
    pub system: System,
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
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct CellScores {
    /// The last observed month, from 1 to 12.
    #[schema(value_type = u32, example = 7)]
    pub init: CalendarMonth,
    #[schema(value_type = String, example = "OND")]
    pub target: CalendarTarget,
    pub lead: i32,
    #[serde(flatten)]
    pub scores: Scores,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct PairedTest {
    pub first: System,
    pub second: System,
    /// Whether either system is in sample.
    pub in_sample: bool,
    pub months: Option<Comparison>,
    pub seasons: Option<Comparison>,
}

impl Verification {
    pub fn new(
        forecasts: &[Forecast],
        filter: &Filter,
        provenance: Provenance,
        complete: bool,
    ) -> Self {
        let available = System::all_in(forecasts);
        let systems = with_baselines(filter, forecasts, &available);
        let observed = |system: &System| {
            let mut own = filter.of(system, forecasts);
            own.retain(|forecast| forecast.observed.is_some());
            own
        };
        let mut sets: Vec<Vec<&Forecast>> = systems.iter().map(observed).collect();
        let made: Vec<usize> = sets.iter().map(Vec::len).collect();
        keep_shared(&mut sets);

        let cells: Vec<Cells> = sets.iter().map(|set| Cells::new(set)).collect();
        let score = |(at, system): (usize, &System)| {
            let kind = |seasons| score_kind(&cells[at], seasons);
            let ((mut each, months), (of_seasons, seasons)) =
                rayon::join(|| kind(false), || kind(true));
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
            let [months, seasons] = [false, true].map(|kind| cells[0].compare(&cells[at], kind));
            let (first, second) = (systems[0].system.clone(), systems[at].system.clone());
            let in_sample = systems[0].in_sample || systems[at].in_sample;
            PairedTest { first, second, in_sample, months, seasons }
        };
        Self {
            provenance,
            complete,
            available,
            years: Years::spanning(sets.iter().flatten().map(|forecast| forecast.init)),
            comparisons: (1..systems.len()).into_par_iter().map(compare).collect(),
            systems,
        }
    }

    pub fn in_sample(&self) -> bool {
        self.systems.iter().any(|system| system.in_sample)
    }
}

/// The systems asked for, then each baseline that they lack and that exists. A baseline that was
/// not asked for must not narrow the years, so it has to cover the first system's forecasts.
fn with_baselines(filter: &Filter, forecasts: &[Forecast], available: &[System]) -> Vec<System> {
    let mut systems = filter.systems(forecasts);
    let Some(first) = systems.first().cloned() else { return systems };
    let covers = |baseline: &System| {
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
            let mut choices = protocols.map(|protocol| System { method: method.clone(), protocol });
            systems.extend(choices.find(covers));
        }
    }
    systems
}

/// The scores of the months or of the seasons: cell by cell, and together.
fn score_kind(cells: &Cells, seasons: bool) -> (Vec<CellScores>, Option<Overall>) {
    let Some(cases) = cells.of_kind(seasons) else { return (Vec::new(), None) };
    let (each, overall) = verify::score_cells(&cases, &Bootstrap::default());
    let named = cells.0.keys().filter(|cell| cell.0 == seasons).zip(each);
    let each =
        named.map(|(&(_, init, lead, target), scores)| CellScores { init, target, lead, scores });
    (each.collect(), Some(overall))
}
