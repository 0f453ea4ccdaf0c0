//! Thresholds and probabilities, as users type them.

use std::str::FromStr;

use climate::Index;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::DeserializeFromStr;

use crate::Error;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, DeserializeFromStr)]
pub struct Probability(pub f64);

/// The event is the index at or above this value, or at or below it if it is negative.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, DeserializeFromStr, JsonSchema)]
#[schemars(inline)]
pub struct Threshold(pub f64);

fn number_between(text: &str, low: f64, high: f64) -> Result<f64, Error> {
    let number = text.trim().replace('−', "-").parse().ok();
    let number = number.filter(|number| (low..=high).contains(number));
    number.ok_or_else(|| Error::Range { given: text.to_owned(), low, high })
}

impl FromStr for Probability {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        number_between(text, 0.0, 1.0).map(Self)
    }
}

impl FromStr for Threshold {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        number_between(text, -Self::largest(), Self::largest()).map(Self)
    }
}

impl Threshold {
    /// The largest that any predictand allows.
    pub fn largest() -> f64 {
        Index::LARGEST_THRESHOLD
    }

    pub fn is_reached_by(self, index: f64) -> bool {
        if self.0 < 0.0 { index <= self.0 } else { index >= self.0 }
    }

    pub fn probability(self, forecast: &verify::Distribution) -> f64 {
        if self.0 < 0.0 { forecast.cdf(self.0) } else { forecast.exceedance(self.0) }
    }
}
