//! The forecasts to beat. With y the index's departure and τ the lead, each is
//!
//! ```text
//! ŷ(t + τ) = α(τ) y(t)
//! ```
//!
//! where α is 0 for climatology, 1 for persistence, and for damped persistence the least-squares
//! slope of y(t + τ) on y(t) (van den Dool 2007, chapter 4).

use std::collections::BTreeMap;

use climate::{ByLead, Lead, Month};

use super::definition::Family;
use crate::Fold;
use crate::cross_validation::{FamilyForecasts, cross_validate};
use crate::math::slope;
use crate::model::{Contribution, InitialState, Model, TrainingData};

pub(super) const CLIMATOLOGY: Family =
    Family::new("climatology", |request| Ok(forecast(request.fold, |_, _| 0.0)));
pub(super) const PERSISTENCE: Family =
    Family::new("persistence", |request| Ok(forecast(request.fold, |_, _| 1.0)));
pub(super) const DAMPED_PERSISTENCE: Family =
    Family::new("damped-persistence", |request| Ok(forecast(request.fold, damping)));

pub(super) fn forecast(fold: &Fold, alpha: fn(&TrainingData, Lead) -> f64) -> FamilyForecasts {
    cross_validate(fold, &BTreeMap::new(), |data, _| {
        Some(Persistence(ByLead::from_fn(|lead| alpha(data, lead))))
    })
}

/// α of damped persistence.
pub(super) fn damping(data: &TrainingData, lead: Lead) -> f64 {
    let point = |(init, weight): (Month, f64)| {
        Some((data.target.get(init)?, data.target.get(init + lead)?, weight))
    };
    slope(data.pooled_inits().filter_map(point))
}

/// α at each lead.
struct Persistence(ByLead<f64>);

impl Model for Persistence {
    fn predict(&self, state: &InitialState<()>, lead: Lead) -> Option<f64> {
        // Adding zero turns climatology's −0 into 0.
        Some(self.0[lead] * state.target + 0.0)
    }

    fn explain(&self, state: &InitialState<()>, lead: Lead) -> Vec<Contribution> {
        let persisting = self.predict(state, lead).filter(|_| self.0[lead] != 0.0);
        persisting.map(Contribution::of_initial_index).into_iter().collect()
    }
}
