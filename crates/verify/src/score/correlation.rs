//! The anomaly correlation, and its part in the mean squared skill score.

use super::table::{Listed, score_table};
use crate::Estimate;
use crate::estimate::Replicates;
use crate::judged::Judged;
use crate::sample::{Sample, Sums};

score_table! {
    /// Why the MSSS is what it is (Murphy 1988): it equals `(potential − conditional_bias −
    /// unconditional_bias + reference_bias) / (1 + reference_bias)`.
    MsssTerms(sums: &Sums<6>) {
        /// The squared correlation: the skill that a perfectly rescaled forecast would have.
        potential: Estimate = squared(sums, |m| m.correlation),
        /// What is lost because the forecast's swings are too large or too small.
        conditional_bias: Estimate =
            squared(sums, |m| m.correlation - m.forecast_spread / m.observed_spread),
        /// What is lost because the forecast is too high or too low on average.
        unconditional_bias: Estimate =
            squared(sums, |m| (m.forecast_mean - m.observed_mean) / m.observed_spread),
        /// The same loss for the reference, which the scored years need not average to.
        reference_bias: Estimate = squared(sums, |m| m.observed_mean / m.observed_spread),
    }
}

pub fn acc(sample: &Sample) -> Replicates {
    sample.sums(Moments::terms).map(|sums| Moments::new(sums).correlation)
}

pub fn msss_terms(sample: &Sample) -> MsssTerms {
    MsssTerms::of(&sample.sums(Moments::terms))
}

fn squared(sums: &Sums<6>, of: impl Fn(Moments) -> f64) -> Replicates {
    sums.map(|sums| of(Moments::new(sums)).powi(2))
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
    fn terms(case: &Judged) -> [f64; 6] {
        let (f, o) = (case.forecast_departure(), case.observed_departure());
        [1.0, f, o, f * f, o * o, f * o]
    }

    #[inline(always)]
    fn new([n, f, o, ff, oo, fo]: [f64; 6]) -> Self {
        let share = n.recip();
        let [f, o, ff, oo, fo] = [f * share, o * share, ff * share, oo * share, fo * share];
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
#[inline(always)]
fn spread(mean: f64, mean_square: f64) -> f64 {
    let variance = mean_square - mean * mean;
    if variance > 1e-12 * mean_square + 1e-24 { variance.sqrt() } else { f64::NAN }
}
