//! The warmth of the whole ocean. The families of the SST see it relative to the global mean g, so
//! for an index whose boxes' weights add up to w ≠ 0 they forecast y − w g, and w ĝ is added:
//!
//! ```text
//! ĝ(t + τ) = L(t) + a(τ) (g(t) − L(t)) + b(τ) (N(t) − g(t))        L(t) = the mean of g over three years to t
//! ```
//!
//! g is a departure from its trend, N is Niño 3.4, which g follows some months later (Trenberth et al.
//! 2002), and a and b are fitted by least squares. So a warm month fades, and a lasting warming stays
//! in full, although no training year may have shown one.

use std::collections::BTreeMap;

use climate::{ByLead, Departures, Lead, Month, Predictand};
use ndarray::{Array1, Array2, Axis, array};

use crate::Fold;
use crate::cross_validation::{FamilyForecasts, cross_validate};
use crate::math::{mean, solve};
use crate::model::{Contribution, Features, InitialState, Model, TrainingData};

/// Long enough to average over an El Niño and the La Niña after it.
const LEVEL_MONTHS: i32 = 36;
/// In °C². It only keeps the equations solvable where the SST lacks the Pacific.
const PENALTY: f64 = 1e-6;

/// One month's g, L and N − g.
struct State {
    global: f64,
    level: f64,
    enso: f64,
}

/// ĝ in every split of the fold.
pub(crate) fn forecast(fold: &Fold) -> FamilyForecasts {
    let global = Departures::fit(fold.global_mean_sst());
    let nino34 = Departures::fit(&fold.inputs.sst.index(Predictand::NINO34));
    let state = |(month, now): (Month, f64)| {
        let enso = nino34.get(month).map_or(0.0, |nino34| nino34 - now);
        Some((month, State { global: now, level: level(month, |past| global.get(past))?, enso }))
    };
    let states: BTreeMap<Month, State> = global.iter().filter_map(state).collect();
    cross_validate(fold, &states, |data, states| {
        Some(Warming(ByLead::from_fn(|lead| coefficients(data, states, lead))))
    })
}

fn level(month: Month, global: impl Fn(Month) -> Option<f64>) -> Option<f64> {
    mean((month - (LEVEL_MONTHS - 1)).through(month).filter_map(global))
}

/// a and b.
fn coefficients(data: &TrainingData, states: &Features<State>, lead: Lead) -> Option<Array1<f64>> {
    let global = |month| Some(states.get(&month)?.global);
    // The states' own levels would include months that this split hides.
    let row = |(init, weight): (Month, f64)| {
        let (now, level) = (states.get(&init)?, level(init, global)?);
        Some((array![now.global - level, now.enso], global(init + lead)? - level, weight))
    };
    let (mut gram, mut right) = (Array2::eye(2) * PENALTY, Array2::zeros((2, 1)));
    for (x, y, weight) in data.pooled_inits().filter_map(row) {
        let column = x.view().insert_axis(Axis(1));
        gram.scaled_add(weight, &(&column * &x));
        right.scaled_add(weight * y, &column);
    }
    Some(solve(gram.view(), right.view())?.remove_axis(Axis(1)))
}

struct Warming(ByLead<Option<Array1<f64>>>);

impl Model<State> for Warming {
    fn predict(&self, state: &InitialState<State>, lead: Lead) -> Option<f64> {
        let State { global, level, enso } = *state.features?;
        Some(level + self.0[lead].as_ref()?.dot(&array![global - level, enso]))
    }

    fn explain(&self, state: &InitialState<State>, lead: Lead) -> Vec<Contribution> {
        Vec::from_iter(self.predict(state, lead).map(|value| ("global mean SST", value).into()))
    }
}
