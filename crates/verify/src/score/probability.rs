//! Proper scores of the forecast distribution, and their skill over climatology.

use crate::Phase;
use crate::estimate::Replicates;
use crate::judged::Attempt;
use crate::sample::Sample;

pub fn crps(sample: &Sample) -> Replicates {
    sample.mean_loss(Attempt::crps)
}

pub fn crpss(sample: &Sample) -> Replicates {
    sample.skill(Attempt::crps)
}

pub fn brier(sample: &Sample, phase: Phase) -> Replicates {
    sample.mean_loss(|attempt| brier_loss(attempt, phase))
}

pub fn brier_skill(sample: &Sample, phase: Phase) -> Replicates {
    sample.skill(|attempt| brier_loss(attempt, phase))
}

pub fn rps(sample: &Sample) -> Replicates {
    sample.mean_loss(ranked_loss)
}

pub fn rpss(sample: &Sample) -> Replicates {
    sample.skill(ranked_loss)
}

fn brier_loss(attempt: &Attempt, phase: Phase) -> f64 {
    (attempt.probability(phase) - f64::from(attempt.ended_in(phase))).powi(2)
}

/// With three categories, the two cumulative errors are those of the outer ones.
fn ranked_loss(attempt: &Attempt) -> f64 {
    brier_loss(attempt, Phase::Negative) + brier_loss(attempt, Phase::Positive)
}
