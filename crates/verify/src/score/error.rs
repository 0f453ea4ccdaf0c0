//! The size of the forecast mean's error.

use crate::estimate::Replicates;
use crate::sample::Sample;

pub fn bias(sample: &Sample) -> Replicates {
    sample.mean(|case| case.own.error())
}

pub fn rmse(sample: &Sample) -> Replicates {
    sample.sums(|case| [case.own.error().powi(2), 1.0]).map(|[squares, n]| (squares / n).sqrt())
}

pub fn msss(sample: &Sample) -> Replicates {
    sample.skill(|attempt| attempt.error().powi(2))
}
