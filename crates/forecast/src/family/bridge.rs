//! From a forecast of the SST's own index x to one of a published index y.
//!
//! Models of the SST forecast x, which agrees with their inputs. Then
//!
//! ```text
//! ŷ(t + τ) = β x̂(t + τ) + ρ(τ) g(t)        g = y − β x
//! ```
//!
//! where β is the least-squares slope of y on x, and ρ the autocorrelation of the gap g.

use climate::{ByLead, Lead, Month};

use crate::math::slope;
use crate::model::{Contribution, InitialState, Model, TrainingData};

pub(super) struct Bridged<M> {
    model: M,
    scale: f64,
    /// `None` where the SST's own index is the target.
    autocorrelation: Option<ByLead<f64>>,
}

impl<M> Bridged<M> {
    pub fn fit(data: &TrainingData, model: M) -> Self {
        if !data.target_is_published {
            return Self { model, scale: 1.0, autocorrelation: None };
        }
        let pair = |month| data.sst_index.get(month).zip(data.target.get(month));
        let months = data.target.iter().map(|(month, _)| month);
        let scale = slope(months.clone().filter_map(pair).map(|(x, y)| (x, y, 1.0)));
        let gap = |month: Month| pair(month).map(|(x, y)| y - scale * x);
        let autocorrelation = ByLead::from_fn(|lead| {
            let point = |month| Some((gap(month)?, gap(month + lead).unwrap_or(0.0), 1.0));
            slope(months.clone().filter_map(point))
        });
        Self { model, scale, autocorrelation: Some(autocorrelation) }
    }

    fn remaining_gap<X>(&self, state: &InitialState<X>, lead: Lead) -> Option<f64> {
        Some(self.autocorrelation?[lead] * (state.target - self.scale * state.sst_index))
    }
}

impl<X, M: Model<X>> Model<X> for Bridged<M> {
    fn predict(&self, state: &InitialState<X>, lead: Lead) -> Option<f64> {
        let gap = self.remaining_gap(state, lead).unwrap_or(0.0);
        Some(self.scale * self.model.predict(state, lead)? + gap)
    }

    fn explain(&self, state: &InitialState<X>, lead: Lead) -> Vec<Contribution> {
        let scaled = self.model.explain(state, lead).into_iter().map(|c| c.times(self.scale));
        scaled.chain(self.remaining_gap(state, lead).map(Contribution::of_initial_index)).collect()
    }
}
