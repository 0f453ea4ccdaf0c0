//! Proper scores of the forecast distribution, and their skill over climatology.

use crate::Phase;
use crate::estimate::Replicates;
use crate::sample::{Pair, Sample};

pub fn crps(sample: &Sample) -> Replicates {
    sample.mean_loss(|pair| pair.crps)
}

pub fn crpss(sample: &Sample) -> Replicates {
    sample.skill(|pair| pair.crps)
}

pub fn brier(sample: &Sample, phase: Phase) -> Replicates {
    sample.mean_loss(|pair| brier_loss(pair, phase))
}

pub fn brier_skill(sample: &Sample, phase: Phase) -> Replicates {
    sample.skill(|pair| brier_loss(pair, phase))
}

pub fn rps(sample: &Sample) -> Replicates {
    sample.mean_loss(ranked_loss)
}

pub fn rpss(sample: &Sample) -> Replicates {
    sample.skill(ranked_loss)
}

fn brier_loss(pair: &Pair, phase: Phase) -> f64 {
    (pair.probabilities.of(phase) - f64::from(pair.observed_phase == phase)).powi(2)
}

/// With three categories, the two cumulative errors are those of the outer ones.
fn ranked_loss(pair: &Pair) -> f64 {
    brier_loss(pair, Phase::Negative) + brier_loss(pair, Phase::Positive)
}
