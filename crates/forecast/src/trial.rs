use std::collections::BTreeMap;
use std::ops::AddAssign;

use climate::{LEADS, Month};
use serde::{Deserialize, Serialize};

use crate::Method;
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

impl Driver {
    pub(crate) fn own_index(push: f64) -> Self {
        Self { name: "the index at the init".to_owned(), push }
    }
}

/// A family's part in the blend. Weights that add up to less than 1 shrink it towards climatology.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Share {
    #[schema(value_type = String, example = "ridge")]
    pub family: Method,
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
    /// How much smaller the errors of `outer` are expected to be than the inner ones, if at all.
    pub error_scale: [Option<f64>; LEADS],
    /// Whether the errors of all years count alike, however far they are from the fold's.
    pub timeless: bool,
    /// The rest describes `outer`, lead by lead.
    pub drivers: [Vec<Driver>; LEADS],
    pub shares: [Vec<Share>; LEADS],
    pub networks: [NetworkCount; LEADS],
}

impl Trial {
    /// Fits a model per training, and forecasts each of that training's origins with it. A model
    /// gives its forecast from an init and at a lead as parts that add up to it.
    pub fn by_training<'a, Model: Fn(Month, usize) -> Option<Vec<Driver>>>(
        fold: &'a Fold,
        mut fit: impl FnMut(Training<'a>) -> Model,
    ) -> Self {
        let total = |parts: &Vec<Driver>| parts.iter().fold(0.0, |sum, part| sum + part.push);
        let mut trial = Self::default();
        for training in fold.trainings() {
            let model = fit(training);
            for origin in training.origins() {
                let parts: [_; LEADS] = std::array::from_fn(|at| model(*origin, at + 1));
                let path = parts.each_ref().map(|parts| parts.as_ref().map(total));
                if training.is_outer() {
                    (trial.outer, trial.drivers) = (path, parts.map(Option::unwrap_or_default));
                } else {
                    trial.inner.insert(*origin, path);
                }
            }
        }
        trial
    }

    /// Adds a multiple of `other`, wherever both have a forecast.
    pub fn add(&mut self, other: &Self, weight: f64) {
        let inner = self.inner.iter_mut().filter_map(|(at, own)| Some((own, other.inner.get(at)?)));
        for (own, other) in inner.chain([(&mut self.outer, &other.outer)]) {
            for (own, other) in own.iter_mut().zip(other) {
                *own = own.map(|own| own + weight * other.unwrap_or(0.0));
            }
        }
        for at in 0..LEADS {
            let scaled = |driver: &Driver| Driver { push: weight * driver.push, ..driver.clone() };
            self.drivers[at].extend(other.drivers[at].iter().map(scaled));
            self.networks[at] += other.networks[at];
        }
    }
}
