use std::collections::{BTreeMap, HashMap};

use climate::{CalendarMonth, CalendarTarget, Month, Target};
use pipeline::Forecast;
use verify::{Bootstrap, Case, Comparison};

/// One system's cases: by whether the target is a season, then by init month, lead and target.
pub struct Cells(pub BTreeMap<(bool, CalendarMonth, i32, CalendarTarget), Vec<Case>>);

impl Cells {
    pub fn new(forecasts: &[&Forecast]) -> Self {
        let mut cells: BTreeMap<_, Vec<Case>> = BTreeMap::new();
        for forecast in forecasts.iter().filter(|forecast| forecast.observed.is_some()) {
            let target = forecast.target.calendar();
            let cell = (target.is_season(), forecast.init.calendar(), forecast.lead(), target);
            cells.entry(cell).or_default().extend(forecast.case());
        }
        Self(cells)
    }

    /// `None` where there is no cell of the kind.
    pub fn of_kind(&self, seasons: bool) -> Option<Vec<&[Case]>> {
        let cells = self.0.iter().filter(|(cell, _)| cell.0 == seasons);
        Some(cells.map(|(_, cases)| &cases[..]).collect::<Vec<_>>()).filter(|all| !all.is_empty())
    }

    /// A paired test over the months or the seasons. Both must hold the same forecasts.
    pub fn compare(&self, other: &Self, seasons: bool) -> Option<Comparison> {
        let pairs = self.of_kind(seasons)?.into_iter().zip(other.of_kind(seasons)?);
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
