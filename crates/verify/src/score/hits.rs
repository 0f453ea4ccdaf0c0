//! Whether the forecast mean called an event.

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
    Phase::of(case.forecast.mean, case.threshold)
}

fn is_right(case: &Case) -> bool {
    forecast_phase(case) == case.observed_phase()
}
