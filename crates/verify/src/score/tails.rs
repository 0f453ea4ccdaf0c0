//! Whether the tails are right. Intervals can cover nine outcomes in ten overall, and still miss on one
//! side whenever the forecast leans that way.

use crate::estimate::Replicates;
use crate::sample::{Pair, Sample};
use crate::{Case, Estimate, Phase};

/// An event is strong from this many times the threshold.
pub const STRONG_EVENT: f64 = 2.0;
/// A forecast leans towards a phase when its departure reaches this share of the threshold.
const LEAN: f64 = 0.5;
/// Without phases, an event is strong where climatology gives it this chance.
const STRONG_EVENT_CHANCE: f64 = 0.05;
const TAIL_LEVELS: [f64; 4] = [0.01, 0.05, 0.95, 0.99];

/// The phase that the forecast leans towards. Without phases, the tercile of its median.
pub fn lean(case: &Case) -> Phase {
    match case.threshold {
        Some(threshold) => Phase::of(case.forecast_departure(), LEAN * threshold),
        None => case.phase_of(case.forecast.quantile(0.5)),
    }
}

/// Where the strong events of a phase begin.
fn strong_from(case: &Case, phase: Phase) -> f64 {
    match (case.threshold, phase) {
        (Some(threshold), Phase::Negative) => -STRONG_EVENT * threshold,
        (Some(threshold), _) => STRONG_EVENT * threshold,
        (None, Phase::Negative) => case.climatology().quantile(STRONG_EVENT_CHANCE),
        (None, _) => case.climatology().quantile(1.0 - STRONG_EVENT_CHANCE),
    }
}

pub fn above_q95(sample: &Sample, leaning: Phase) -> Estimate {
    sample.share(|case| lean(case) == leaning, |case| case.observed > case.forecast.quantile(0.95))
}

pub fn below_q05(sample: &Sample, leaning: Phase) -> Estimate {
    sample.share(|case| lean(case) == leaning, |case| case.observed < case.forecast.quantile(0.05))
}

pub fn strong_events(sample: &Sample, phase: Phase) -> usize {
    let strong = |case: &Case| match phase {
        Phase::Negative => case.observed <= strong_from(case, phase),
        _ => case.observed >= strong_from(case, phase),
    };
    sample.cases.iter().filter(|case| strong(case)).count()
}

pub fn strong_events_expected(sample: &Sample, phase: Phase) -> f64 {
    let chance = |case: &Case| match phase {
        Phase::Negative => case.forecast.cdf(strong_from(case, phase)),
        _ => case.forecast.exceedance(strong_from(case, phase)),
    };
    sample.cases.iter().fold(0.0, |sum, case| sum + chance(case))
}

pub fn tail_score(sample: &Sample) -> Replicates {
    sample.mean_loss(tail_loss)
}

pub fn tail_skill(sample: &Sample) -> Replicates {
    sample.skill(tail_loss)
}

/// The mean pinball loss of the outermost quantiles: a quantile-weighted score (Gneiting and Ranjan
/// 2011). It is proper, unlike any score of the extreme outcomes alone (Lerch et al. 2017).
fn tail_loss(pair: &Pair) -> f64 {
    let pinball = |level: f64| {
        let miss = pair.observed - pair.forecast.quantile(level);
        miss * (level - f64::from(miss < 0.0))
    };
    TAIL_LEVELS.map(pinball).iter().sum::<f64>() / TAIL_LEVELS.len() as f64
}
