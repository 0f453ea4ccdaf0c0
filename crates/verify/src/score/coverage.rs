use crate::sample::Sample;
use crate::{Distribution, Estimate};

/// The share of outcomes within the forecast's central interval of probability `level`.
pub fn coverage(sample: &Sample, level: f64) -> Estimate {
    let reach = Distribution { mean: 0.0, spread: 1.0 }.quantile((1.0 + level) / 2.0);
    sample.share(|_| true, |case| case.own.error().abs() <= reach * case.forecast.spread)
}
