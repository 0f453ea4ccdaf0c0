use serde::{Deserialize, Serialize};

use crate::{Distribution, Phase, Phases, Terciles};

/// One forecast and its outcome, in the predictand's units.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// The year of the init. The bootstrap keeps the cases of one year together.
    pub year: i32,
    pub forecast: Distribution,
    pub observed: f64,
    /// What climatology and trend alone predict.
    pub reference: f64,
    /// The standard deviation of past outcomes around their reference.
    pub climate_spread: f64,
    /// The phases begin at plus and minus this value. Without phases, the outer terciles are scored
    /// in their place.
    pub threshold: Option<f64>,
}

impl Case {
    /// The forecast that knows nothing but the climate.
    pub fn climatology(&self) -> Distribution {
        self.forecast.climatology(self.reference, self.climate_spread)
    }

    pub fn terciles(&self) -> Terciles {
        self.forecast.terciles(&self.climatology())
    }

    pub(crate) fn phase_of(&self, value: f64) -> Phase {
        match self.threshold {
            Some(threshold) => Phase::of(value, threshold),
            None => self.terciles().class_of(value),
        }
    }

    /// The chances that `forecast` gives this case's phases.
    pub(crate) fn phases(&self, forecast: &Distribution) -> Phases {
        match self.threshold {
            Some(threshold) => forecast.phases(threshold),
            None => forecast.terciles(&self.climatology()).as_phases(),
        }
    }

    pub fn forecast_departure(&self) -> f64 {
        self.forecast.mean - self.reference
    }

    pub fn observed_departure(&self) -> f64 {
        self.observed - self.reference
    }

    pub fn observed_phase(&self) -> Phase {
        self.phase_of(self.observed)
    }

    /// Whether the outcome lay at least one standard deviation from the reference.
    pub fn is_extreme(&self) -> bool {
        self.observed_departure().abs() >= self.climate_spread
    }

    pub(crate) fn is_complete(&self) -> bool {
        let spreads = [self.forecast.spread, self.climate_spread];
        self.numbers().iter().all(|x| x.is_finite())
            && self.forecast.skew.abs() < 1.0
            && self.forecast.rain.is_none_or(|rain| rain.is_valid())
            && spreads.iter().all(|spread| *spread >= 0.0)
    }

    pub(crate) fn numbers(&self) -> [f64; 7] {
        let Self { forecast, observed, reference, climate_spread, threshold, .. } = *self;
        [
            forecast.mean,
            forecast.spread,
            forecast.skew,
            observed,
            reference,
            climate_spread,
            threshold.unwrap_or(0.0),
        ]
    }
}
