//! Forecasts grouped for scoring.

use std::collections::{BTreeMap, HashMap};

use climate::{CalendarMonth, CalendarTarget, Month, Target};
use pipeline::Forecast;
use verify::{Bootstrap, Case, Comparison};

/// Months and seasons are never scored together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TargetKind {
    Months,
    Seasons,
}

impl TargetKind {
    pub const BOTH: [Self; 2] = [Self::Months, Self::Seasons];

    pub fn of(target: CalendarTarget) -> Self {
        if target.is_season() { Self::Seasons } else { Self::Months }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Seasons { "seasons" } else { "months" }
    }
}

/// One init month and target, over all years.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub init: CalendarMonth,
    pub lead: i32,
    pub target: CalendarTarget,
}

/// One system's observed forecasts of one kind of target, by cell.
pub struct Cells(pub BTreeMap<Cell, Vec<Case>>);

impl Cells {
    pub fn new(forecasts: &[&Forecast], kind: TargetKind) -> Self {
        let mut cells: BTreeMap<_, Vec<Case>> = BTreeMap::new();
        for forecast in forecasts {
            let (init, target) = (forecast.init.calendar(), forecast.target.calendar());
            if let Some(case) = forecast.case().filter(|_| TargetKind::of(target) == kind) {
                cells.entry(Cell { init, lead: forecast.lead(), target }).or_default().push(case);
            }
        }
        Self(cells)
    }

    /// `None` where there is no cell.
    pub fn cases(&self) -> Option<Vec<&[Case]>> {
        (!self.0.is_empty()).then(|| self.0.values().map(Vec::as_slice).collect())
    }

    /// A paired test. Both must hold the same forecasts.
    pub fn compare(&self, other: &Self) -> Option<Comparison> {
        let pairs = self.cases()?.into_iter().zip(other.cases()?);
        Some(verify::compare(&pairs.collect::<Vec<_>>(), &Bootstrap::default()))
    }
}

/// Leaves each set with the inits and targets that all of them have.
pub fn keep_shared(sets: &mut [Vec<&Forecast>]) {
    if sets.len() < 2 {
        return;
    }
    let mut makers: HashMap<(Month, Target), usize> = HashMap::new();
    for forecast in sets.iter().flatten() {
        *makers.entry((forecast.init, forecast.target)).or_default() += 1;
    }
    let all = sets.len();
    sets.iter_mut().for_each(|set| set.retain(|f| makers[&(f.init, f.target)] == all));
}
