//! A case with what several scores want to know about it, worked out once.

use std::cell::OnceCell;
use std::ops::Deref;

use crate::{Case, Distribution, Phase, Phases};

#[derive(Clone)]
pub(crate) struct Judged {
    case: Case,
    pub own: Attempt,
    /// That of the forecast which knows nothing but the climate.
    pub climate: Attempt,
}

/// A distribution, beside the outcome that it was meant to catch.
#[derive(Clone)]
pub(crate) struct Attempt {
    pub forecast: Distribution,
    pub observed: f64,
    threshold: f64,
    phases: OnceCell<Phases>,
    crps: OnceCell<f64>,
}

impl Judged {
    pub fn new(case: &Case) -> Self {
        let (observed, threshold) = (case.observed, case.threshold);
        let attempt = |forecast| {
            let (phases, crps) = Default::default();
            Attempt { forecast, observed, threshold, phases, crps }
        };
        Self { case: *case, own: attempt(case.forecast), climate: attempt(case.climatology()) }
    }
}

impl Deref for Judged {
    type Target = Case;

    fn deref(&self) -> &Case {
        &self.case
    }
}

impl Attempt {
    pub fn error(&self) -> f64 {
        self.forecast.mean - self.observed
    }

    /// The probability that it gave to a phase.
    pub fn probability(&self, phase: Phase) -> f64 {
        self.phases.get_or_init(|| self.forecast.phases(self.threshold)).of(phase)
    }

    pub fn ended_in(&self, phase: Phase) -> bool {
        Phase::of(self.observed, self.threshold) == phase
    }

    pub fn crps(&self) -> f64 {
        *self.crps.get_or_init(|| self.forecast.crps(self.observed))
    }
}
