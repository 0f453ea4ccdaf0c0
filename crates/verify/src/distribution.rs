use std::f64::consts::{PI, SQRT_2};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use statrs::function::erf::{erfc, erfc_inv};

/// A normal distribution of the index. With no spread, all its probability lies on the mean.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Distribution {
    /// The expected value, in °C.
    pub mean: f64,
    /// The standard deviation, in °C.
    pub spread: f64,
}

impl Distribution {
    pub const fn normal(mean: f64, spread: f64) -> Self {
        Self { mean, spread }
    }

    /// The distribution of the same quantity plus `offset`.
    pub fn shifted(self, offset: f64) -> Self {
        Self { mean: offset + self.mean, ..self }
    }

    /// The probability of `x` or less.
    pub fn cdf(&self, x: f64) -> f64 {
        self.tail(self.mean - x)
    }

    /// The probability of `x` or more.
    pub fn exceedance(&self, x: f64) -> f64 {
        self.tail(x - self.mean)
    }

    /// The probability of lying at least `distance` from the mean, on one side.
    fn tail(&self, distance: f64) -> f64 {
        if self.spread == 0.0 {
            return f64::from(distance <= 0.0);
        }
        erfc(distance / self.spread / SQRT_2) / 2.0
    }

    /// The value with probability `p` below it, for `p` strictly between 0 and 1.
    pub fn quantile(&self, p: f64) -> f64 {
        self.mean - self.spread * SQRT_2 * erfc_inv(2.0 * p)
    }

    /// The continuous ranked probability score, in closed form (Gneiting et al. 2005).
    pub fn crps(&self, observed: f64) -> f64 {
        let error = observed - self.mean;
        if self.spread == 0.0 {
            return error.abs();
        }
        let density = (-0.5 * (error / self.spread).powi(2)).exp() / (2.0 * PI).sqrt();
        error * (2.0 * self.cdf(observed) - 1.0) + self.spread * (2.0 * density - 1.0 / PI.sqrt())
    }

    pub fn quantiles(&self) -> Quantiles {
        let [q05, q25, q50, q75, q95] = [0.05, 0.25, 0.5, 0.75, 0.95].map(|p| self.quantile(p));
        Quantiles { q05, q25, q50, q75, q95 }
    }

    pub fn phases(&self, threshold: f64) -> Phases {
        let positive = self.exceedance(threshold);
        let negative = self.cdf(-threshold).min(1.0 - positive);
        Phases { negative, neutral: 1.0 - positive - negative, positive }
    }
}

/// Values of the index, in °C, that the outcome should stay below with a given probability.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Quantiles {
    /// One outcome in twenty should fall below this.
    pub q05: f64,
    /// One outcome in four should fall below this.
    pub q25: f64,
    /// The median.
    pub q50: f64,
    /// One outcome in four should fall above this.
    pub q75: f64,
    /// One outcome in twenty should fall above this.
    pub q95: f64,
}

/// The probability of each phase, from 0 to 1. They add up to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Phases {
    /// The index is at or below minus the threshold.
    pub negative: f64,
    /// The index lies between the thresholds.
    pub neutral: f64,
    /// The index is at or above the threshold.
    pub positive: f64,
}

impl Phases {
    pub fn of(&self, phase: Phase) -> f64 {
        match phase {
            Phase::Negative => self.negative,
            Phase::Neutral => self.neutral,
            Phase::Positive => self.positive,
        }
    }
}

/// The state of the dipole. A value on a threshold is not neutral.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Negative,
    Neutral,
    Positive,
}

impl Phase {
    pub fn of(index: f64, threshold: f64) -> Self {
        if index >= threshold {
            Self::Positive
        } else if index <= -threshold {
            Self::Negative
        } else {
            Self::Neutral
        }
    }
}
