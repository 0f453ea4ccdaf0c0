use std::f64::consts::{FRAC_2_PI, FRAC_2_SQRT_PI, SQRT_2};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use statrs::function::erf::{erfc, erfc_inv};

use crate::RainTotal;

/// A two-piece normal distribution (Wallis 2014): two halves of normal curves that meet at the mode,
/// with standard deviations σ (1 − skew) below it and σ (1 + skew) above. With no skew it is a normal
/// distribution, and with no spread all its probability lies on the mean. Rainfall has a form of its
/// own, given by `rain`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Distribution {
    /// The expected value, in the predictand's units.
    pub mean: f64,
    /// The standard deviation.
    pub spread: f64,
    /// Between −1 and 1. Above 0, the upper tail is the longer one.
    #[serde(default)]
    pub skew: f64,
    /// Only for rainfall, whose `mean` and `spread` follow from this, and whose `skew` is unused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rain: Option<RainTotal>,
}

impl From<RainTotal> for Distribution {
    fn from(rain: RainTotal) -> Self {
        let (mean, spread) = rain.moments();
        Self { mean, spread, skew: 0.0, rain: Some(rain) }
    }
}

impl Distribution {
    pub const fn normal(mean: f64, spread: f64) -> Self {
        Self::skewed(mean, spread, 0.0)
    }

    pub const fn skewed(mean: f64, spread: f64, skew: f64) -> Self {
        Self { mean, spread, skew, rain: None }
    }

    /// The distribution of the same quantity plus `offset`.
    pub fn shifted(self, offset: f64) -> Self {
        let rain = self.rain.map(|rain| RainTotal { fallen: offset + rain.fallen, ..rain });
        Self { mean: offset + self.mean, rain, ..self }
    }

    /// The distribution of minus the quantity.
    fn mirrored(&self) -> Self {
        Self::skewed(-self.mean, self.spread, -self.skew)
    }

    /// The mode, and σ.
    fn mode_and_scale(&self) -> (f64, f64) {
        let scale = self.spread / (1.0 + (3.0 - 4.0 * FRAC_2_PI) * self.skew.powi(2)).sqrt();
        (self.mean - 2.0 * FRAC_2_PI.sqrt() * self.skew * scale, scale)
    }

    /// The probability of `x` or less.
    pub fn cdf(&self, x: f64) -> f64 {
        if let Some(rain) = &self.rain {
            return rain.chance_below(x, true);
        }
        if self.spread == 0.0 {
            return f64::from(x >= self.mean);
        }
        let (mode, scale) = self.mode_and_scale();
        let beyond = |side: f64| side * erfc((x - mode).abs() / (side * scale) / SQRT_2) / 2.0;
        if x <= mode { beyond(1.0 - self.skew) } else { 1.0 - beyond(1.0 + self.skew) }
    }

    /// The probability of `x` or more.
    pub fn exceedance(&self, x: f64) -> f64 {
        match &self.rain {
            Some(rain) => 1.0 - rain.chance_below(x, false),
            None => self.mirrored().cdf(-x),
        }
    }

    /// The value with probability `p` below it, for `p` strictly between 0 and 1.
    pub fn quantile(&self, p: f64) -> f64 {
        if let Some(rain) = &self.rain {
            return rain.quantile(p);
        }
        let (mode, scale) = self.mode_and_scale();
        let distance =
            |side: f64, beyond: f64| side * scale * SQRT_2 * erfc_inv(2.0 * beyond / side);
        match p <= (1.0 - self.skew) / 2.0 {
            true => mode - distance(1.0 - self.skew, p),
            false => mode + distance(1.0 + self.skew, 1.0 - p),
        }
    }

    /// The continuous ranked probability score, in closed form (Gneiting and Thorarinsdottir 2010).
    pub fn crps(&self, observed: f64) -> f64 {
        if let Some(rain) = &self.rain {
            return rain.crps(observed);
        }
        let (mode, scale) = self.mode_and_scale();
        if self.spread == 0.0 {
            return (observed - mode).abs();
        }
        // The formula is for an outcome below the mode; above it, the two sides change places.
        let skew = if observed <= mode { self.skew } else { -self.skew };
        let (near, far, distance) = (1.0 - skew, 1.0 + skew, (observed - mode).abs() / scale);
        let z = distance / near;
        let shortfall = FRAC_2_PI.sqrt() * (-0.5 * z * z).exp() - z * erfc(z / SQRT_2);
        let constant = SQRT_2 * far * (far * far - near * near) - (near.powi(3) + far.powi(3));
        scale * (near * near * shortfall + distance + FRAC_2_SQRT_PI * constant / 4.0)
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

    /// The forecast that knows nothing but the climate. Rainfall brings its own; any other is normal.
    pub fn climatology(&self, reference: f64, climate_spread: f64) -> Self {
        let rain = self.rain.map(|rain| rain.climate.forecast());
        Self { rain, ..Self::normal(reference, climate_spread) }
    }

    pub fn terciles(&self, climatology: &Self) -> Terciles {
        let [lower, upper] = match &climatology.rain {
            Some(rain) => [rain.climate.lower, rain.climate.upper],
            None => [1.0 / 3.0, 2.0 / 3.0].map(|level| climatology.quantile(level)),
        };
        let (not_below, not_above) = (self.exceedance(lower), self.cdf(upper));
        let normal = (not_below + not_above - 1.0).max(0.0);
        Terciles { below: 1.0 - not_below, normal, above: 1.0 - not_above, lower, upper }
    }
}

/// The chances of the three classes that climatology makes equally likely.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Terciles {
    pub below: f64,
    pub normal: f64,
    pub above: f64,
    /// The bounds of the normal class, which includes them.
    pub lower: f64,
    pub upper: f64,
}

impl Terciles {
    /// The chances, with below normal as the negative phase and above normal as the positive one.
    pub fn as_phases(&self) -> Phases {
        Phases { negative: self.below, neutral: self.normal, positive: self.above }
    }

    /// The class of a value, named likewise.
    pub fn class_of(&self, value: f64) -> Phase {
        Phase::between(value, self.lower, self.upper)
    }
}

/// Values, in the predictand's units, that the outcome should stay below with a given probability.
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
    /// Unlike a threshold, each bound is neutral.
    pub(crate) fn between(value: f64, lower: f64, upper: f64) -> Self {
        match value {
            _ if value < lower => Self::Negative,
            _ if value > upper => Self::Positive,
            _ => Self::Neutral,
        }
    }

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
