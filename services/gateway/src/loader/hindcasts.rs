//! Reads the hindcasts of one predictand, and finds those that are still to come.

use std::sync::Arc;

use climate::CalendarMonth;
use evaluation::ForecastSystem;
use pipeline::{Forecast, Method};
use store::{HindcastSet, Purpose, RunRecord, RunState, Store};

/// Hindcasts never change, so it remembers them and reads only the sets that are new.
#[derive(Default)]
pub struct HindcastLoader {
    sets: Vec<HindcastSet>,
    forecasts: Arc<[Forecast]>,
}

impl HindcastLoader {
    /// The forecasts of `sets`, those of the `main` method first.
    pub async fn read(
        &mut self,
        store: &Store,
        sets: &[HindcastSet],
        main: &Method,
    ) -> store::Result<Arc<[Forecast]>> {
        let mut sets = sets.to_vec();
        sets.sort_by_key(|set| set.method != *main);
        if sets != self.sets {
            let mut forecasts = Vec::new();
            for set in &sets {
                let in_set = |own: &Forecast| {
                    (own.init.calendar(), own.protocol, &own.method)
                        == (set.init_month, set.protocol, &set.method)
                };
                if self.sets.contains(set) {
                    forecasts.extend(self.forecasts.iter().filter(|own| in_set(own)).cloned());
                } else {
                    let read = store.hindcasts(set.run, set.predictand, &set.method).await?;
                    forecasts.extend(read.into_iter().filter(in_set));
                }
            }
            *self = Self { sets, forecasts: forecasts.into() };
        }
        Ok(self.forecasts.clone())
    }
}

/// The hindcasts that are planned but missing: their run is unfinished, or it has stopped and no
/// earlier run's are served.
pub fn awaited<'a>(
    runs: impl Iterator<Item = &'a RunRecord>,
    sets: &[HindcastSet],
) -> Vec<(ForecastSystem, CalendarMonth)> {
    let mut awaited = Vec::new();
    for RunRecord { plan, state, .. } in runs.filter(|run| run.purpose != Purpose::Request) {
        let stopped = matches!(state, RunState::Parked | RunState::Failed | RunState::Cancelled);
        for init in plan.inits.iter() {
            let fills = |set: &HindcastSet| {
                (&set.method, set.protocol, set.init_month) == (&plan.method, plan.protocol, init)
            };
            if state.is_unfinished() || (stopped && !sets.iter().any(fills)) {
                let of = |method| (ForecastSystem { method, protocol: plan.protocol }, init);
                awaited.extend(plan.methods().into_iter().map(of));
            }
        }
    }
    awaited
}
