//! Shares of cases: how often the forecast mean called an event, or an interval held the outcome.

use crate::sample::Sample;
use crate::{Case, Estimate, Phase};

pub const EVENTS: [Phase; 2] = [Phase::Negative, Phase::Positive];

/// A forecast of no departure has no sign, and so misses.
pub fn sign_hit_rate(sample: &Sample) -> Estimate {
    sample.share(
        |case| case.is_extreme(),
        |case| case.forecast_departure() * case.observed_departure() > 0.0,
    )
}

pub fn hit_rate(sample: &Sample, events: &[Phase]) -> Estimate {
    sample.share(|case| events.contains(&case.observed_phase()), |case| is_right(case))
}

pub fn false_alarm_ratio(sample: &Sample, events: &[Phase]) -> Estimate {
    sample.share(|case| events.contains(&forecast_phase(case)), |case| !is_right(case))
}

fn forecast_phase(case: &Case) -> Phase {
    case.phase_of(case.forecast.mean)
}

fn is_right(case: &Case) -> bool {
    forecast_phase(case) == case.observed_phase()
}

/// The share of outcomes within the forecast's central interval of probability `level`.
pub fn coverage(sample: &Sample, level: f64) -> Estimate {
    let (low, high) = ((1.0 - level) / 2.0, (1.0 + level) / 2.0);
    let inside = |case: &Case| {
        (case.forecast.quantile(low)..=case.forecast.quantile(high)).contains(&case.observed)
    };
    sample.share(|_| true, |case| inside(case))
}
