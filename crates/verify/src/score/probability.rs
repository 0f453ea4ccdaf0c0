//! Proper scores of the forecast distribution, and their skill over climatology.

use crate::bootstrap::Sample;
use crate::estimate::Replicates;
use crate::{Case, Distribution, Phase};

pub fn crps(sample: &Sample) -> Replicates {
    sample.mean(|case| case.forecast.crps(case.observed))
}

pub fn crpss(sample: &Sample) -> Replicates {
    sample.skill(|forecast, case| forecast.crps(case.observed))
}

pub fn brier(sample: &Sample, phase: Phase) -> Replicates {
    sample.mean(|case| brier_loss(&case.forecast, case, phase))
}

pub fn brier_skill(sample: &Sample, phase: Phase) -> Replicates {
    sample.skill(|forecast, case| brier_loss(forecast, case, phase))
}

pub fn rps(sample: &Sample) -> Replicates {
    sample.mean(|case| ranked_loss(&case.forecast, case))
}

pub fn rpss(sample: &Sample) -> Replicates {
    sample.skill(ranked_loss)
}

fn brier_loss(forecast: &Distribution, case: &Case, phase: Phase) -> f64 {
    (forecast.phases(case.threshold).of(phase) - f64::from(case.observed_phase() == phase)).powi(2)
}

/// With three categories, the two cumulative errors are those of the outer ones.
fn ranked_loss(forecast: &Distribution, case: &Case) -> f64 {
    brier_loss(forecast, case, Phase::Negative) + brier_loss(forecast, case, Phase::Positive)
}
