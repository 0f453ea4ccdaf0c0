//! Fits a model in each split of a fold, and collects its forecasts.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use climate::{ByLead, Lead, Month};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::fold::Fold;
use crate::method::Method;
use crate::model::{Contribution, Features, InitialState, Model, TrainingData};

/// The forecast departures from one init.
pub(crate) type Trajectory = ByLead<Option<f64>>;

/// What a family forecasts in one fold.
#[derive(Debug, Clone, Default)]
pub(crate) struct FamilyForecasts {
    /// From the fold's own init.
    pub outer: Trajectory,
    /// From each init of the inner splits, by a fit that did not see the months after it.
    pub inner: BTreeMap<Month, Trajectory>,
    /// The expected size of the errors of `outer` over that of the inner ones, where it is not 1.
    pub error_scale: ByLead<Option<f64>>,
    /// The remaining fields describe `outer`.
    pub contributions: ByLead<Vec<Contribution>>,
    /// The weight of each family that it combines.
    pub weights: ByLead<Vec<(Method, f64)>>,
    pub networks: ByLead<NetworkCount>,
}

/// `fit` receives only the index and the features of the months that its split does not hide.
pub(crate) fn cross_validate<X, M: Model<X>>(
    fold: &Fold,
    features: &BTreeMap<Month, X>,
    fit: impl Fn(&TrainingData, &Features<X>) -> Option<M>,
) -> FamilyForecasts {
    let state_at = |init: &Month| {
        let (target, sst_index) = (fold.target.get(*init)?, fold.sst_index.get(*init)?);
        Some(InitialState { init: *init, target, sst_index, features: features.get(init) })
    };
    let mut forecasts = FamilyForecasts::default();
    for split in &fold.splits {
        let Some(model) = fit(&split.training, &split.visible(features)) else { continue };
        for state in split.inits.iter().filter_map(state_at) {
            let trajectory = ByLead::from_fn(|lead| model.predict(&state, lead));
            if split.is_outer() {
                forecasts.outer = trajectory;
                forecasts.contributions = ByLead::from_fn(|lead| model.explain(&state, lead));
            } else {
                forecasts.inner.insert(state.init, trajectory);
            }
        }
    }
    forecasts
}

impl FamilyForecasts {
    /// Adds a multiple of `other`, wherever both have a forecast.
    pub fn add(&mut self, other: &Self, weight: impl Fn(Lead) -> f64) {
        for (lead, weight) in Lead::all().map(|lead| (lead, weight(lead))) {
            let add = |own: &mut Trajectory, other: Option<&Trajectory>| {
                let term = other.and_then(|other| other[lead]).unwrap_or(0.0);
                own[lead] = own[lead].map(|own| own + weight * term);
            };
            add(&mut self.outer, Some(&other.outer));
            self.inner.iter_mut().for_each(|(init, own)| add(own, other.inner.get(init)));
            self.add_explanation(other, lead, weight);
            self.networks[lead] += other.networks[lead];
        }
    }

    /// Adds a multiple of the contributions and weights of `other`.
    pub fn add_explanation(&mut self, other: &Self, lead: Lead, weight: f64) {
        let contributions = other.contributions[lead].iter().map(|part| part.times(weight));
        self.contributions[lead].extend(contributions);
        let nested = other.weights[lead].iter().map(|(name, own)| (name.clone(), weight * own));
        self.weights[lead].extend(nested);
    }
}

/// How many ensemble members were trained for a forecast, and how many of them never converged.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
