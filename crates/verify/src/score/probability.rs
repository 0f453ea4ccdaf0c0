//! Proper scores of the forecast distribution, and their skill over climatology.

use crate::estimate::Replicates;
use crate::sample::{Pair, Sample};
use crate::{Phase, Phases};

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

pub fn tercile_rpss(sample: &Sample) -> Replicates {
    sample.skill(|pair| {
        cumulative_error(pair.terciles.as_phases(), pair.terciles.class_of(pair.observed))
    })
}

fn brier_loss(pair: &Pair, phase: Phase) -> f64 {
    squared_error(pair.probabilities, pair.observed_phase, phase)
}

fn ranked_loss(pair: &Pair) -> f64 {
    cumulative_error(pair.probabilities, pair.observed_phase)
}

fn squared_error(chances: Phases, observed: Phase, phase: Phase) -> f64 {
    (chances.of(phase) - f64::from(observed == phase)).powi(2)
}

/// With three categories, the two cumulative errors are those of the outer ones.
fn cumulative_error(chances: Phases, observed: Phase) -> f64 {
    squared_error(chances, observed, Phase::Negative)
        + squared_error(chances, observed, Phase::Positive)
}
