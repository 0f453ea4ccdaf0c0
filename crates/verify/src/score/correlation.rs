//! The anomaly correlation with its part in the mean squared skill score, and the rank correlation.

use super::declare::{Listed, score_table};
use crate::Estimate;
use crate::estimate::Replicates;
use crate::sample::{Sample, ScoredCase};

score_table! {
    /// Why the MSSS is what it is (Murphy 1988): it equals `(potential − conditional_bias −
    /// unconditional_bias + reference_bias) / (1 + reference_bias)`.
    MsssTerms(moments: &[Moments]) {
        /// The squared correlation: the skill that a perfectly rescaled forecast would have.
        potential: Estimate = squared(moments, |m| m.correlation),
        /// What is lost because the forecast's swings are too large or too small.
        conditional_bias: Estimate =
            squared(moments, |m| m.correlation - m.forecast_spread / m.observed_spread),
        /// What is lost because the forecast is too high or too low on average.
        unconditional_bias: Estimate =
            squared(moments, |m| (m.forecast_mean - m.observed_mean) / m.observed_spread),
        /// The same loss for the reference, which the scored years need not average to.
        reference_bias: Estimate = squared(moments, |m| m.observed_mean / m.observed_spread),
    }
}

/// The Pearson correlation of the forecast and observed departures (Wilks 2019).
pub fn acc(sample: &Sample) -> Replicates {
    Replicates(moments(sample).iter().map(|moments| moments.correlation).collect())
}

/// Spearman's correlation of the same. Resamples keep the ranks that the real sample gave.
pub fn rank_correlation(sample: &Sample) -> Replicates {
    let moments = moments_of(sample, |case| case.ranks);
    Replicates(moments.iter().map(|moments| moments.correlation).collect())
}

fn squared(moments: &[Moments], of: impl Fn(&Moments) -> f64) -> Replicates {
    Replicates(moments.iter().map(|moments| of(moments).powi(2)).collect())
}

pub(crate) struct Moments {
    forecast_mean: f64,
    observed_mean: f64,
    forecast_spread: f64,
    observed_spread: f64,
    correlation: f64,
}

/// Of the departures from the reference, in each replicate.
pub fn moments(sample: &Sample) -> Vec<Moments> {
    moments_of(sample, |case| (case.forecast_departure(), case.observed_departure()))
}

fn moments_of(sample: &Sample, pair: impl Fn(&ScoredCase) -> (f64, f64)) -> Vec<Moments> {
    let mean = |term: fn(f64, f64) -> f64| {
        let sums = sample.sum(|case| term(pair(case).0, pair(case).1));
        sums.zip(&sample.count, |sum, cases| sum / cases).0
    };
    let (f, o) = (mean(|f, _| f), mean(|_, o| o));
    let (ff, oo, fo) = (mean(|f, _| f * f), mean(|_, o| o * o), mean(|f, o| f * o));
    let of_replicate = |(i, cases): (usize, &f64)| {
        let (forecast_spread, observed_spread) = (spread(f[i], ff[i]), spread(o[i], oo[i]));
        let correlation = (fo[i] - f[i] * o[i]) / (forecast_spread * observed_spread);
        Moments {
            forecast_mean: f[i],
            observed_mean: o[i],
            forecast_spread,
            observed_spread,
            // Any two points lie on a line.
            correlation: if *cases > 2.0 { correlation.clamp(-1.0, 1.0) } else { f64::NAN },
        }
    };
    sample.count.0.iter().enumerate().map(of_replicate).collect()
}

/// NaN for a series that varies only by rounding, so that rounding is never correlated.
fn spread(mean: f64, mean_square: f64) -> f64 {
    let variance = mean_square - mean * mean;
    if variance > 1e-12 * mean_square + 1e-24 { variance.sqrt() } else { f64::NAN }
}
