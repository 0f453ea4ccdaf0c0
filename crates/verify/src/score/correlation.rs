//! The anomaly correlation, and its part in the mean squared skill score.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::bootstrap::Sample;
use crate::estimate::Replicates;
use crate::{Case, Estimate};

/// Why the MSSS is what it is (Murphy 1988): it equals `(potential − conditional_bias −
/// unconditional_bias + reference_bias) / (1 + reference_bias)`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MsssTerms {
    /// The squared correlation: the skill that a perfectly rescaled forecast would have.
    pub potential: Estimate,
    /// What is lost because the forecast's swings are too large or too small.
    pub conditional_bias: Estimate,
    /// What is lost because the forecast is too high or too low on average.
    pub unconditional_bias: Estimate,
    /// The same loss for the reference, which the scored years need not average to.
    pub reference_bias: Estimate,
}

pub fn acc(sample: &Sample) -> Replicates {
    sample.sums(Moments::terms).map(|sums| Moments::new(sums).correlation)
}

pub fn msss_terms(sample: &Sample) -> MsssTerms {
    let sums = sample.sums(Moments::terms);
    let term = |of: fn(Moments) -> f64| sums.map(|sums| of(Moments::new(sums)).powi(2)).into();
    MsssTerms {
        potential: term(|m| m.correlation),
        conditional_bias: term(|m| m.correlation - m.forecast_spread / m.observed_spread),
        unconditional_bias: term(|m| (m.forecast_mean - m.observed_mean) / m.observed_spread),
        reference_bias: term(|m| m.observed_mean / m.observed_spread),
    }
}

/// Of the departures from the reference.
struct Moments {
    forecast_mean: f64,
    observed_mean: f64,
    forecast_spread: f64,
    observed_spread: f64,
    correlation: f64,
}

impl Moments {
    fn terms(case: &Case) -> [f64; 6] {
        let (f, o) = (case.forecast_departure(), case.observed_departure());
        [1.0, f, o, f * f, o * o, f * o]
    }

    fn new([n, f, o, ff, oo, fo]: [f64; 6]) -> Self {
        let [f, o, ff, oo, fo] = [f, o, ff, oo, fo].map(|sum| sum / n);
        let (forecast_spread, observed_spread) = (spread(f, ff), spread(o, oo));
        let correlation = ((fo - f * o) / (forecast_spread * observed_spread)).clamp(-1.0, 1.0);
        Self {
            forecast_mean: f,
            observed_mean: o,
            forecast_spread,
            observed_spread,
            // Any two points lie on a line.
            correlation: if n > 2.0 { correlation } else { f64::NAN },
        }
    }
}

/// NaN for a series that varies only by rounding, so that rounding is never correlated.
fn spread(mean: f64, mean_square: f64) -> f64 {
    let variance = mean_square - mean * mean;
    if variance > 1e-12 * mean_square + 1e-24 { variance.sqrt() } else { f64::NAN }
}
