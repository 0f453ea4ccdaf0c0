//! The default method. It starts from a weighted sum of the statistical families, whose weights are
//! stacked regression (Breiman 1996), held close to prior weights w₀:
//!
//! ```text
//! w = argmin over w ≥ 0 of  Σᵢ gᵢ (yᵢ − w · fᵢ)² / sᵢ²  +  100 |w − w₀|²
//! ```
//!
//! Each i is an inner init and a lead, fᵢ holds the families' forecasts and yᵢ the outcome. sᵢ is the
//! index's spread at that lead, and gᵢ a Gaussian weight that pools neighbouring leads. The weights
//! need not add up to 1: without skill, they shrink the forecast towards climatology.
//!
//! The coupled systems, and then the user's own inputs, are added to that by `averaging.rs`.

use climate::{ByLead, Lead, Month};
use ndarray::{Array1, Array2, Axis};

use super::averaging::{Averaging, Hypothesis};
use super::definition::{Family, FitRequest};
use super::regression::SPIKE_AND_SLAB;
use crate::cross_validation::FamilyForecasts;
use crate::math::{gaussian_weight, rms};
use crate::{Error, Fold, Method};

pub(super) const FAMILY: Family = Family {
    members: || STATISTICAL.into_iter().chain([Method::REGRESSION, Method::COUPLED]).collect(),
    pools_leads: true,
    ..Family::new("blend", forecast)
};

/// Their prior weights are in `priors.rs`.
const STATISTICAL: [Method; 4] =
    [Method::OSCILLATOR, Method::RIDGE, Method::NETWORKS, Method::DAMPED_PERSISTENCE];
/// The families are so alike that a few decades cannot rank them, so the prior is strong.
const PRIOR_STRENGTH: f64 = 100.0;
/// The standard deviation of the weight that pools leads.
const POOLED_MONTHS: f64 = 1.5;
/// Hypotheses about the weights of the statistical blend and of the coupled systems. They add up to
/// more than 1 because both are shrunk already.
const COUPLED_WEIGHTS: [[f64; 2]; 4] = [[1.0, 0.0], [0.8, 0.25], [0.58, 0.5], [0.3, 0.8]];
/// Their priors. A mean of several systems has beaten the statistical blend up to [`PROVEN_LEAD`], and
/// the inner splits understate it, as they calibrate it on fewer of its few years. One system or two
/// may well be worse, and so may any at longer leads.
const MULTI_MODEL_PRIORS: [f64; 4] = [0.005, 0.005, 0.01, 0.98];
const CAUTIOUS_PRIORS: [f64; 4] = [0.4, 0.3, 0.2, 0.1];
const PROVEN_LEAD: i32 = 6;
const SEVERAL: usize = 3;

fn forecast(request: &FitRequest) -> Result<FamilyForecasts, Error> {
    let fold = request.fold;
    let member = |method: &Method| FamilyForecasts {
        weights: ByLead::from_fn(|_| vec![(method.clone(), 1.0)]),
        ..request.fitted[method].clone()
    };
    let families = STATISTICAL.map(|method| member(&method));
    let statistical = combine(fold, &families, fold.priors().weights);
    let blend = add_coupled(fold, &statistical, &member(&Method::COUPLED));
    let blend = SPIKE_AND_SLAB.apply(fold, &blend, &member(&Method::REGRESSION));
    // The statistical errors go back furthest, so they set the width, scaled by what the rest gained.
    Ok(FamilyForecasts { inner: statistical.inner, ..blend })
}

pub(crate) fn add_coupled(
    fold: &Fold,
    statistical: &FamilyForecasts,
    coupled: &FamilyForecasts,
) -> FamilyForecasts {
    let several_systems = |init: Month, lead: Lead| {
        let systems = fold.inputs.coupled.values();
        systems.filter_map(|system| system.get(&init)?.get(init + lead)).count() >= SEVERAL
    };
    let hypotheses = &|lead: Lead| {
        let proven = lead.months() <= PROVEN_LEAD && several_systems(fold.init, lead);
        let priors = if proven { MULTI_MODEL_PRIORS } else { CAUTIOUS_PRIORS };
        let hypothesis = |(weights, prior)| Hypothesis { weights, prior };
        COUPLED_WEIGHTS.into_iter().zip(priors).map(hypothesis).collect()
    };
    let comparable = &|init, lead| several_systems(init, lead) == several_systems(fold.init, lead);
    Averaging { hypotheses, pooled_months: POOLED_MONTHS, comparable }.apply(
        fold,
        statistical,
        coupled,
    )
}

/// The weighted sum of the families, wherever all of them have a forecast.
pub(crate) fn combine<const N: usize>(
    fold: &Fold,
    families: &[FamilyForecasts; N],
    priors: [f64; N],
) -> FamilyForecasts {
    let inner = ByLead::from_fn(|lead| {
        let row = |init: &Month| {
            let forecasts = families.iter().map(|family| family.inner.get(init)?[lead]);
            Some((*init, forecasts.collect::<Option<Array1<f64>>>()?))
        };
        families[0].inner.keys().filter_map(row).collect::<Vec<_>>()
    });
    let equations = ByLead::from_fn(|lead| NormalEquations::new(fold, lead, N, &inner[lead]));
    let weights = ByLead::from_fn(|lead| weights(&equations, lead, priors.to_vec().into()));

    let mut sum = FamilyForecasts::default();
    for lead in Lead::all() {
        sum.outer[lead] = families.iter().all(|family| family.outer[lead].is_some()).then_some(0.0);
        inner[lead].iter().for_each(|row| sum.inner.entry(row.0).or_default()[lead] = Some(0.0));
    }
    families.iter().enumerate().for_each(|(k, family)| sum.add(family, |lead| weights[lead][k]));
    sum
}

/// `gram · w = right`
struct NormalEquations {
    gram: Array2<f64>,
    right: Array1<f64>,
}

impl NormalEquations {
    /// Those of one lead, in units of the index's spread there.
    fn new(fold: &Fold, lead: Lead, size: usize, rows: &[(Month, Array1<f64>)]) -> Self {
        let mut sums = Self { gram: Array2::zeros((size, size)), right: Array1::zeros(size) };
        let spread = rms(fold.outer().training.rows(lead).iter().map(|row| row.1));
        for (init, forecasts) in rows {
            if let Some((observed, spread)) = fold.target.get(*init + lead).zip(spread) {
                let forecasts = forecasts / spread;
                sums.gram += &(&forecasts.view().insert_axis(Axis(1)) * &forecasts);
                sums.right.scaled_add(observed / spread, &forecasts);
            }
        }
        sums
    }

    /// Non-negative least squares, by coordinate descent from `start` (Franc et al. 2005).
    fn solve_non_negative(&self, start: Array1<f64>) -> Array1<f64> {
        let (mut weights, mut largest_step) = (start, f64::INFINITY);
        while largest_step > 1e-13 {
            largest_step = 0.0;
            for k in 0..weights.len() {
                let residual = self.right[k] - self.gram.row(k).dot(&weights);
                let step = (residual / self.gram[(k, k)]).max(-weights[k]);
                weights[k] += step;
                largest_step = step.abs().max(largest_step);
            }
        }
        weights
    }
}

fn weights(equations: &ByLead<NormalEquations>, lead: Lead, priors: Array1<f64>) -> Array1<f64> {
    let (gram, right) = (Array2::eye(priors.len()) * PRIOR_STRENGTH, &priors * PRIOR_STRENGTH);
    let mut pooled = NormalEquations { gram, right };
    for other in Lead::all() {
        let weight = gaussian_weight(lead, other, POOLED_MONTHS);
        pooled.gram.scaled_add(weight, &equations[other].gram);
        pooled.right.scaled_add(weight, &equations[other].right);
    }
    pooled.solve_non_negative(priors)
}
