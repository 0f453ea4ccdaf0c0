//! The default method: a weighted sum of the statistical families, and then of that and the coupled
//! systems where those have a forecast. The weights are stacked regression (Breiman 1996), held close
//! to prior weights w₀:
//!
//! ```text
//! w = argmin over w ≥ 0 of  Σᵢ gᵢ (yᵢ − w · fᵢ)² / sᵢ²  +  100 |w − w₀|²
//! ```
//!
//! Each i is an inner init and a lead, fᵢ holds the families' forecasts and yᵢ the outcome. sᵢ is the
//! index's spread at that lead, and gᵢ a Gaussian weight that pools neighbouring leads. The weights
//! need not add up to 1: without skill, they shrink the forecast towards climatology.

use climate::{ByLead, Lead, Month};
use ndarray::{Array1, Array2, Axis};

use super::coupled::systems_used;
use super::definition::{Family, FitRequest};
use crate::cross_validation::FamilyForecasts;
use crate::math::{gaussian_weight, rms};
use crate::{Error, Fold, Method};

pub(super) const FAMILY: Family = Family {
    members: || {
        STATISTICAL.into_iter().map(|(method, _)| method).chain([Method::COUPLED]).collect()
    },
    pools_leads: true,
    ..Family::new("blend", forecast)
};

/// Each family with its prior weight.
const STATISTICAL: [(Method, f64); 4] = [
    (Method::OSCILLATOR, 0.45),
    (Method::RIDGE, 0.35),
    (Method::NETWORKS, 0.15),
    (Method::DAMPED_PERSISTENCE, 0.05),
];
/// The prior weights of the coupled systems and of the statistical blend. They add up to more than
/// 1 because both are shrunk already.
const MULTI_MODEL_PRIORS: [f64; 2] = [0.75, 0.3];
/// One system alone is noisier, and beyond [`PROVEN_LEAD`] the systems' worth is untested.
const CAUTIOUS_PRIORS: [f64; 2] = [0.5, 0.55];
const PROVEN_LEAD: i32 = 6;
/// The families are so alike that a few decades cannot rank them, so the prior is strong.
const PRIOR_STRENGTH: f64 = 100.0;
/// The standard deviation of the weight that pools leads.
const POOLED_MONTHS: f64 = 1.5;
/// The coupled systems' gain in accuracy is shrunk as if this many more years had shown none.
const YEARS_WITHOUT_GAIN: f64 = 5.0;
/// Systems that make the inner errors this much larger are not used at that lead, whatever the prior.
const CLEARLY_WORSE: f64 = 1.05;

fn forecast(request: &FitRequest) -> Result<FamilyForecasts, Error> {
    let fold = request.fold;
    let member = |method: &Method| FamilyForecasts {
        weights: ByLead::from_fn(|_| vec![(method.clone(), 1.0)]),
        ..request.fitted[method].clone()
    };
    let families = STATISTICAL.map(|(method, _)| member(&method));
    let mut blend = combine(fold, &families, |_| STATISTICAL.map(|(_, prior)| prior));

    let systems = systems_used(fold);
    let with_coupled = combine(fold, &[member(&Method::COUPLED), blend.clone()], |lead| {
        let proven = lead.months() <= PROVEN_LEAD && systems[lead] > 1;
        if proven { MULTI_MODEL_PRIORS } else { CAUTIOUS_PRIORS }
    });
    let ratios = ByLead::from_fn(|lead| error_ratio(fold, &with_coupled, &blend, lead));
    for lead in Lead::all() {
        if with_coupled.outer[lead].is_some() && ratios[lead] < CLEARLY_WORSE {
            blend.outer[lead] = with_coupled.outer[lead];
            blend.contributions[lead].clone_from(&with_coupled.contributions[lead]);
            blend.weights[lead].clone_from(&with_coupled.weights[lead]);
            // The statistical errors go back much further, so they keep setting the width.
            blend.error_scale[lead] = Some(ratios[lead]);
        }
    }
    Ok(blend)
}

/// The weighted sum of the families, wherever all of them have a forecast.
pub(crate) fn combine<const N: usize>(
    fold: &Fold,
    families: &[FamilyForecasts; N],
    priors: impl Fn(Lead) -> [f64; N],
) -> FamilyForecasts {
    let inner = ByLead::from_fn(|lead| {
        let row = |init: &Month| {
            let forecasts = families.iter().map(|family| family.inner.get(init)?[lead]);
            Some((*init, forecasts.collect::<Option<Array1<f64>>>()?))
        };
        families[0].inner.keys().filter_map(row).collect::<Vec<_>>()
    });
    let equations = ByLead::from_fn(|lead| NormalEquations::new(fold, lead, N, &inner[lead]));
    let weights = ByLead::from_fn(|lead| weights(&equations, lead, priors(lead).to_vec().into()));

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

/// The RMS inner error of `forecasts` over that of `baseline`, on the years that they share. It is
/// pooled with the neighbouring leads and shrunk towards 1.
fn error_ratio(
    fold: &Fold,
    forecasts: &FamilyForecasts,
    baseline: &FamilyForecasts,
    lead: Lead,
) -> f64 {
    let (mut squares, mut baseline_squares, mut years) = (0.0, 0.0, 0.0);
    for other in Lead::all() {
        let error = |of: &FamilyForecasts, init: &Month| of.inner_error(fold, *init, other);
        let Some(usual) = rms(baseline.inner.keys().filter_map(|init| error(baseline, init)))
        else {
            continue;
        };
        let weight = gaussian_weight(lead, other, 1.0) / (usual * usual);
        for (a, b) in
            baseline.inner.keys().filter_map(|i| error(forecasts, i).zip(error(baseline, i)))
        {
            squares += weight * a * a;
            baseline_squares += weight * b * b;
            years += f64::from(other == lead);
        }
    }
    let ratio = if years > 0.0 { squares / baseline_squares } else { 1.0 };
    ((years * ratio + YEARS_WITHOUT_GAIN) / (years + YEARS_WITHOUT_GAIN)).sqrt()
}
