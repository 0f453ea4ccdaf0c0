use crate::Estimate;
use crate::bootstrap::Sample;

/// The share of outcomes within the forecast's central interval of probability `level`.
pub fn coverage(sample: &Sample, level: f64) -> Estimate {
    sample.share(
        |_| true,
        |case| {
            let [low, high] =
                [-level, level].map(|side| case.forecast.quantile((1.0 + side) / 2.0));
            (low..=high).contains(&case.observed)
        },
    )
}
