//! The size of the forecast mean's error.

use crate::estimate::Replicates;
use crate::sample::{Pair, Sample};

pub fn bias(sample: &Sample) -> Replicates {
    sample.mean_loss(Pair::error)
}

pub fn rmse(sample: &Sample) -> Replicates {
    let squares = sample.sum(|case| case.own.error().powi(2));
    squares.zip(&sample.count, |squares, cases| (squares / cases).sqrt())
}

/// 1 − MSE / climatology's MSE (Murphy 1988).
pub fn msss(sample: &Sample) -> Replicates {
    sample.skill(|pair| pair.error().powi(2))
}
