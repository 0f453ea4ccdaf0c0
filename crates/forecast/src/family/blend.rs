//! The default method: the statistical families weighed together, and then against the coupled
//! systems where those have a forecast.
//!
//! Weights come from the inner blocks alone, and need not add up to 1: where the families have
//! shown no skill, they shrink the forecast towards climatology.

use climate::{LEADS, Month};
use ndarray::{Array1, Array2, Axis};

use super::{Family, Job, Needs};
use crate::algebra::{magnitude, nearness};
use crate::fold::Fold;
use crate::trial::Trial;
use crate::{Driver, Error, Method, Share};

/// Each family with the weight that it has before any evidence.
const STATISTICAL: [(Method, f64); 4] = [
    (Method::OSCILLATOR, 0.45),
    (Method::RIDGE, 0.35),
    (Method::NETWORKS, 0.15),
    (Method::DAMPED_PERSISTENCE, 0.05),
];
/// The prior weights of the coupled systems and of the statistical blend. They add up to more than
/// 1 because both are shrunk already.
const MULTI_MODEL_PRIORS: [f64; 2] = [0.75, 0.3];
/// One system alone is noisier, and beyond [`PROVEN_LEADS`] the systems' worth is untested.
const CAUTIOUS_PRIORS: [f64; 2] = [0.5, 0.55];
const PROVEN_LEADS: usize = 6;
/// The ridge penalty towards the prior weights, in forecasts as large as the index's spread. The
/// families are so alike that a few decades cannot rank them.
const PRIOR_STRENGTH: f64 = 100.0;
/// Weights are pooled over the leads within about this many months.
const POOLED_MONTHS: f64 = 1.5;
const DESCENT_SWEEPS: usize = 50;
/// The coupled systems' gain in accuracy is shrunk as if this many more years had shown none.
const YEARS_WITHOUT_GAIN: f64 = 5.0;
/// Systems that make the inner errors this much larger are not used at that lead, whatever the prior.
const CLEARLY_WORSE: f64 = 1.05;

pub(crate) struct Blend;

impl Family for Blend {
    fn method(&self) -> Method {
        Method::BLEND
    }

    fn needs(&self) -> Needs {
        Needs { all_leads: true, ..Needs::default() }
    }

    fn members(&self) -> Vec<Method> {
        STATISTICAL.into_iter().map(|(method, _)| method).chain([Method::COUPLED]).collect()
    }

    fn forecast(&self, job: &Job) -> Result<Trial, Error> {
        let member = |method: &Method| with_own_share(method, &job.members[method]);
        let families = STATISTICAL.map(|(method, _)| member(&method));
        let mut blend = combine(job.fold, &families, |_| STATISTICAL.map(|(_, prior)| prior));

        let pair = [member(&Method::COUPLED), blend.clone()];
        let several_systems = |at: usize| pair[0].drivers[at].len() > 1;
        let mut both = combine(job.fold, &pair, |at| {
            if at < PROVEN_LEADS && several_systems(at) {
                MULTI_MODEL_PRIORS
            } else {
                CAUTIOUS_PRIORS
            }
        });
        // The statistical errors go back much further, so they keep setting the width.
        let gains: Vec<f64> =
            (0..LEADS).map(|at| error_ratio(job.fold, &both, &blend, at)).collect();
        for at in (0..LEADS).filter(|at| both.outer[*at].is_some() && gains[*at] < CLEARLY_WORSE) {
            blend.outer[at] = both.outer[at];
            blend.drivers[at] = std::mem::take(&mut both.drivers[at]);
            blend.shares[at] = std::mem::take(&mut both.shares[at]);
            blend.error_scale[at] = Some(gains[at]);
        }
        Ok(blend)
    }
}

fn with_own_share(method: &Method, trial: &Trial) -> Trial {
    let share = |at: usize| {
        Some(Share { family: method.clone(), weight: 1.0, departure: trial.outer[at]? })
    };
    Trial { shares: std::array::from_fn(|at| share(at).into_iter().collect()), ..trial.clone() }
}

/// The weighted sum of the trials, wherever all of them have a forecast.
fn combine<const N: usize>(
    fold: &Fold,
    trials: &[Trial; N],
    priors: impl Fn(usize) -> [f64; N],
) -> Trial {
    let inner = |origin: &Month, at: usize| -> Option<Array1<f64>> {
        trials.iter().map(|trial| trial.inner.get(origin)?[at]).collect()
    };
    let origins = || trials[0].inner.keys();
    let evidence: Vec<Evidence> = (0..LEADS)
        .map(|at| {
            Evidence::new(
                fold,
                at,
                trials.len(),
                origins().filter_map(|o| Some((*o, inner(o, at)?))),
            )
        })
        .collect();

    let mut sum = Trial::default();
    for at in 0..LEADS {
        let weights = weights(&evidence, at, &Array1::from_iter(priors(at)));
        for origin in origins() {
            sum.inner.entry(*origin).or_default()[at] =
                inner(origin, at).map(|all| all.dot(&weights));
        }
        sum.outer[at] =
            trials.iter().zip(&weights).map(|(trial, w)| Some(w * trial.outer[at]?)).sum();
        for (trial, weight) in trials.iter().zip(&weights) {
            let driver = |own: &Driver| Driver { push: weight * own.push, ..own.clone() };
            let share = |own: &Share| Share { weight: weight * own.weight, ..own.clone() };
            sum.drivers[at].extend(trial.drivers[at].iter().map(driver));
            sum.shares[at].extend(trial.shares[at].iter().map(share));
            sum.networks[at] += trial.networks[at];
        }
    }
    sum
}

/// One lead's normal equations, in units of the index's spread at that lead.
struct Evidence {
    products: Array2<f64>,
    with_observed: Array1<f64>,
}

impl Evidence {
    fn new(
        fold: &Fold,
        at: usize,
        size: usize,
        rows: impl Iterator<Item = (Month, Array1<f64>)>,
    ) -> Self {
        let mut evidence =
            Self { products: Array2::zeros((size, size)), with_observed: Array1::zeros(size) };
        let Some(spread) = magnitude(fold.outer().rows(at + 1).iter().map(|row| row.1)) else {
            return evidence;
        };
        for (origin, forecasts) in rows {
            let Some(observed) = fold.target.get(origin + at as i32 + 1) else { continue };
            let forecasts = forecasts / spread;
            evidence.products += &(&forecasts.view().insert_axis(Axis(1)) * &forecasts);
            evidence.with_observed.scaled_add(observed / spread, &forecasts);
        }
        evidence
    }
}

/// Non-negative least squares with a ridge towards the priors, by coordinate descent.
fn weights(evidence: &[Evidence], at: usize, priors: &Array1<f64>) -> Array1<f64> {
    let mut system = Array2::eye(priors.len()) * PRIOR_STRENGTH;
    let mut right = priors * PRIOR_STRENGTH;
    for (other, evidence) in evidence.iter().enumerate() {
        system.scaled_add(nearness(at, other, POOLED_MONTHS), &evidence.products);
        right.scaled_add(nearness(at, other, POOLED_MONTHS), &evidence.with_observed);
    }
    let mut weights = priors.clone();
    for k in (0..DESCENT_SWEEPS).flat_map(|_| 0..priors.len()) {
        weights[k] =
            (weights[k] + (right[k] - system.row(k).dot(&weights)) / system[(k, k)]).max(0.0);
    }
    weights
}

/// The size of one trial's inner errors as a share of another's, on the years that they share.
fn error_ratio(fold: &Fold, trial: &Trial, baseline: &Trial, at: usize) -> f64 {
    let (mut own, mut other, mut years) = (0.0, 0.0, 0.0);
    for near in 0..LEADS {
        let error = |trial: &Trial, origin: Month| {
            Some(trial.inner.get(&origin)?[near]? - fold.target.get(origin + near as i32 + 1)?)
        };
        let Some(usual) = magnitude(baseline.inner.keys().filter_map(|o| error(baseline, *o)))
        else {
            continue;
        };
        let weight = nearness(at, near, 1.0) / (usual * usual);
        for (a, b) in trial.inner.keys().filter_map(|o| error(trial, *o).zip(error(baseline, *o))) {
            own += weight * a * a;
            other += weight * b * b;
            years += f64::from(near == at);
        }
    }
    if years == 0.0 {
        1.0
    } else {
        ((years * own / other + YEARS_WITHOUT_GAIN) / (years + YEARS_WITHOUT_GAIN)).sqrt()
    }
}
