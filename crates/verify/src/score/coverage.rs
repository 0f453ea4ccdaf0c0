use crate::bootstrap::Sample;
use crate::estimate::Replicates;

/// The share of outcomes within the forecast's central interval of probability `level`.
pub fn coverage(sample: &Sample, level: f64) -> Replicates {
    sample.mean(|case| {
        let [low, high] = [-level, level].map(|side| case.forecast.quantile((1.0 + side) / 2.0));
        f64::from((low..=high).contains(&case.observed))
    })
}
