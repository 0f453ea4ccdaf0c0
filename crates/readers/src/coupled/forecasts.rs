//! One system's forecasts, gathered from any number of files.

use std::collections::BTreeMap;

use climate::{CoupledSystem, Month};
use dating::Date;

use crate::error::refuse;
use crate::{Defect, limits};

/// The members of one forecast that hold data.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Ensemble {
    sum: f64,
    members: f64,
}

impl Ensemble {
    pub fn add(&mut self, member: f64) {
        *self = self.pooled(Self { sum: member, members: 1.0 });
    }

    fn pooled(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, members: self.members + other.members }
    }

    fn mean(self) -> f64 {
        self.sum / self.members
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ForecastKey {
    /// The box that it is the mean SST of. `None` for the index itself.
    index_box: Option<&'static str>,
    init: Month,
    target: Month,
    /// Minutes before the nominal start. A lagged system has several starts for one init.
    lag: i32,
}

impl ForecastKey {
    pub fn new(
        index_box: Option<&'static str>,
        init: Month,
        target: Month,
        start: Option<Date>,
    ) -> Self {
        let days = start.map_or(0.0, |start| -start.days_after_start_of(init + 1));
        Self { index_box, init, target, lag: (days * 1_440.0).round() as i32 }
    }
}

pub(super) struct Forecasts {
    pub system: String,
    ensembles: BTreeMap<ForecastKey, Ensemble>,
    /// Whether the values are anomalies, where the files show it.
    pub anomalies: Option<bool>,
}

impl Forecasts {
    pub fn new(system: String) -> Self {
        Self { system, ensembles: BTreeMap::new(), anomalies: None }
    }

    pub fn is_empty(&self) -> bool {
        self.ensembles.is_empty()
    }

    /// Whether it holds an index whose every value could be a sea's temperature, in °C or K.
    pub fn index_is_temperature(&self) -> bool {
        let is_temperature = |(key, ensemble): (&ForecastKey, &Ensemble)| {
            key.index_box.is_none() && matches!(ensemble.mean(), 15.0..45.0 | 283.0..318.0)
        };
        !self.is_empty() && self.ensembles.iter().all(is_temperature)
    }

    pub fn insert(&mut self, key: ForecastKey, ensemble: Ensemble) -> Result<(), Defect> {
        if self.ensembles.insert(key, ensemble).is_some_and(|old| old.mean() != ensemble.mean()) {
            let (system, ForecastKey { init, target, .. }) = (&self.system, key);
            refuse!("has a second, different forecast of {system} from {init} for {target}");
        }
        Ok(())
    }

    pub fn absorb(&mut self, other: Self) -> Result<(), Defect> {
        if self.anomalies.zip(other.anomalies).is_some_and(|(a, b)| a != b) {
            refuse!("mixes anomalies and temperatures of {}; give only one kind", self.system);
        }
        self.anomalies = self.anomalies.or(other.anomalies);
        other.ensembles.into_iter().try_for_each(|(key, ensemble)| self.insert(key, ensemble))
    }

    /// The mean of all members of each init and target, whichever day they started.
    pub fn into_means(self) -> CoupledSystem {
        let all: Vec<(ForecastKey, Ensemble)> = self.ensembles.into_iter().collect();
        let mean = |lagged: &[(ForecastKey, Ensemble)]| {
            let pooled = lagged.iter().map(|(_, ensemble)| *ensemble).reduce(Ensemble::pooled)?;
            Some((lagged[0].0.target, pooled.mean()))
        };
        let mut system = CoupledSystem::default();
        for run in all.chunk_by(|(a, _), (b, _)| (a.index_box, a.init) == (b.index_box, b.init)) {
            let ForecastKey { index_box, init, .. } = run[0].0;
            let forecasts = match index_box {
                Some(name) => system.boxes.entry(name.to_owned()).or_default(),
                None => &mut system.index,
            };
            forecasts.insert(
                init,
                run.chunk_by(|a, b| a.0.target == b.0.target).filter_map(mean).collect(),
            );
        }
        system
    }
}

pub(super) fn check_system_count(systems: usize) -> Result<(), Defect> {
    if systems > limits::SYSTEMS {
        refuse!("brings the number of systems past the limit of {}", limits::SYSTEMS);
    }
    Ok(())
}
