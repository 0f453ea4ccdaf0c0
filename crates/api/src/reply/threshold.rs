//! Thresholds and probabilities, as users type them.

use std::str::FromStr;

use serde_with::DeserializeFromStr;

use crate::Error;

/// A number from `LOW` to `HIGH`.
#[derive(Debug, Clone, Copy, PartialEq, DeserializeFromStr)]
pub struct Bounded<const LOW: i8, const HIGH: i8>(pub f64);

pub type Probability = Bounded<0, 1>;
/// In °C. The event is the index at or above it, or at or below it if it is negative.
pub type Threshold = Bounded<-5, 5>;

impl<const LOW: i8, const HIGH: i8> FromStr for Bounded<LOW, HIGH> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (low, high) = (f64::from(LOW), f64::from(HIGH));
        let number = text.trim().replace('−', "-").parse().ok();
        (number.filter(|number| (low..=high).contains(number)).map(Self))
            .ok_or_else(|| Error::Range { given: text.to_owned(), low, high })
    }
}

impl Threshold {
    pub fn is_reached_by(self, index: f64) -> bool {
        if self.0 < 0.0 { index <= self.0 } else { index >= self.0 }
    }

    pub fn probability(self, forecast: &verify::Distribution) -> f64 {
        if self.0 < 0.0 { forecast.cdf(self.0) } else { forecast.exceedance(self.0) }
    }

    /// "+0.4 °C or more" or "−0.4 °C or less".
    pub fn describe(self) -> String {
        let (sign, side) = if self.0 < 0.0 { ('−', "less") } else { ('+', "more") };
        format!("{sign}{} °C or {side}", self.0.abs())
    }
}
