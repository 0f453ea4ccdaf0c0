//! The size of the forecast mean's error.

use crate::estimate::Replicates;
use crate::sample::{Sample, Sums};

pub fn bias(sample: &Sample) -> Replicates {
    errors(sample).map(|[errors, _, n]| errors / n)
}

pub fn rmse(sample: &Sample) -> Replicates {
    errors(sample).map(|[_, squares, n]| (squares / n).sqrt())
}

pub fn msss(sample: &Sample) -> Replicates {
    sample.skill(|attempt| attempt.error().powi(2))
}

fn errors(sample: &Sample) -> Sums<3> {
    sample.sums(|case| [case.own.error(), case.own.error().powi(2), 1.0])
}
