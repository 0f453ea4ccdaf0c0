use std::collections::BTreeMap;
use std::ops::AddAssign;

use climate::{LEADS, Month};
use serde::{Deserialize, Serialize};

use crate::fold::{Fold, Training};

/// Forecast departures from one init, lead 1 first.
pub(crate) type Path = [Option<f64>; LEADS];

/// Something that pushes a forecast away from climatology.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Driver {
    /// The region, index or system.
    pub name: String,
    /// Its contribution in °C.
    pub push: f64,
}

/// A family's part in the blend. What the weights leave of 1 is climatology's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Share {
    pub family: String,
    pub weight: f64,
    /// The family's own forecast, in °C from the reference.
    pub departure: f64,
}

/// How many ensemble members were trained for a forecast, and how many of them never converged.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct NetworkCount {
    pub trained: usize,
    pub failed: usize,
}

impl AddAssign for NetworkCount {
    fn add_assign(&mut self, other: Self) {
        self.trained += other.trained;
        self.failed += other.failed;
    }
}

/// What a family forecasts in one fold.
#[derive(Debug, Clone, Default)]
pub(crate) struct Trial {
    /// From the fold's own init.
    pub outer: Path,
    /// From each year of the inner blocks, by a fit that did not see it.
    pub inner: BTreeMap<Month, Path>,
    /// The rest describes `outer`, lead by lead.
    pub drivers: [Vec<Driver>; LEADS],
    pub shares: [Vec<Share>; LEADS],
    pub networks: [NetworkCount; LEADS],
}

impl Trial {
    /// Fits a model per training, and forecasts each of that training's origins with it.
    pub fn by_training<'a, Model: Fn(Month, usize) -> Option<f64>>(
        fold: &'a Fold,
        mut fit: impl FnMut(Training<'a>) -> Model,
    ) -> Self {
        let mut trial = Self::default();
        for training in fold.trainings() {
            let model = fit(training);
            for origin in training.origins() {
                *trial.path(training, *origin) = std::array::from_fn(|at| model(*origin, at + 1));
            }
        }
        trial
    }

    pub fn path(&mut self, training: Training, origin: Month) -> &mut Path {
        if training.is_outer() { &mut self.outer } else { self.inner.entry(origin).or_default() }
    }
}
