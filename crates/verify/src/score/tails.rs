//! Whether the tails are right. Intervals can cover nine outcomes in ten overall, and still miss on one
//! side whenever the forecast leans that way.

use crate::estimate::Replicates;
use crate::sample::{Pair, Sample};
use crate::{Case, Estimate, Phase};

/// An event is strong from this many times the threshold.
pub const STRONG_EVENT: f64 = 2.0;
/// A forecast leans towards a phase when its departure reaches this share of the threshold.
const LEAN: f64 = 0.5;
const TAIL_LEVELS: [f64; 4] = [0.01, 0.05, 0.95, 0.99];

/// The phase that the forecast leans towards.
pub fn lean(case: &Case) -> Phase {
    Phase::of(case.forecast_departure(), LEAN * case.threshold)
}

pub fn above_q95(sample: &Sample, leaning: Phase) -> Estimate {
    sample.share(|case| lean(case) == leaning, |case| case.observed > case.forecast.quantile(0.95))
}

pub fn below_q05(sample: &Sample, leaning: Phase) -> Estimate {
    sample.share(|case| lean(case) == leaning, |case| case.observed < case.forecast.quantile(0.05))
}

pub fn strong_events(sample: &Sample, phase: Phase) -> usize {
    let strong = |case: &Case| Phase::of(case.observed, STRONG_EVENT * case.threshold) == phase;
    sample.cases.iter().filter(|case| strong(case)).count()
}

pub fn strong_events_expected(sample: &Sample, phase: Phase) -> f64 {
    let chance = |case: &Case| case.forecast.phases(STRONG_EVENT * case.threshold).of(phase);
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
