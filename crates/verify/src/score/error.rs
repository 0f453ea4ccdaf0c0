//! The size of the forecast mean's error.

use crate::bootstrap::Sample;
use crate::estimate::Replicates;

pub fn bias(sample: &Sample) -> Replicates {
    sample.mean(|case| case.forecast.mean - case.observed)
}

pub fn rmse(sample: &Sample) -> Replicates {
    sample
        .sums(|case| [(case.forecast.mean - case.observed).powi(2), 1.0])
        .map(|[squares, n]| (squares / n).sqrt())
}

pub fn msss(sample: &Sample) -> Replicates {
    sample.skill(|forecast, case| (forecast.mean - case.observed).powi(2))
}
