//! Thresholds and probabilities, as users type them.

use std::str::FromStr;

use climate::{Index, Predictand};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::DeserializeFromStr;

use crate::Error;

/// More than the wettest three months on record, at Cherrapunji in 1861.
const LARGEST_RAIN_MM: f64 = 20_000.0;
const LARGEST_OF_A_SERIES: f64 = 1e15;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, DeserializeFromStr)]
pub struct Probability(pub f64);

/// An event: the outcome reaches a value from one side.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, DeserializeFromStr, JsonSchema)]
#[schemars(inline)]
pub struct Threshold {
    /// In the predictand's units.
    #[serde(rename = "threshold")]
    pub value: f64,
    pub side: Side,
}

/// Which side of a threshold the event lies on. It includes the threshold itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, DeserializeFromStr, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Below,
    Above,
}

fn number(text: &str) -> Result<f64, Error> {
    text.trim().replace('−', "-").parse().map_err(|_| Error::Number(text.to_owned()))
}

fn between(number: f64, [low, high]: [f64; 2]) -> Result<f64, Error> {
    let within = Some(number).filter(|number| (low..=high).contains(number));
    within.ok_or_else(|| Error::Range { given: number.to_string(), low, high })
}

impl FromStr for Probability {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        between(number(text)?, [0.0, 1.0]).map(Self)
    }
}

impl FromStr for Threshold {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        number(text).map(Self::from)
    }
}

/// At or above the value, or at or below it if it is negative.
impl From<f64> for Threshold {
    fn from(value: f64) -> Self {
        Self { value, side: if value < 0.0 { Side::Below } else { Side::Above } }
    }
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Below, Self::Above];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Below => "below",
            Self::Above => "above",
        }
    }
}

impl FromStr for Side {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let side =
            Self::BOTH.into_iter().find(|side| side.name().eq_ignore_ascii_case(text.trim()));
        side.ok_or_else(|| Error::Side(text.to_owned()))
    }
}

impl Threshold {
    /// The lowest and the highest value that make sense.
    pub fn range(predictand: Predictand) -> [f64; 2] {
        match predictand {
            Predictand::Index(_) => [-Index::LARGEST_THRESHOLD, Index::LARGEST_THRESHOLD],
            Predictand::Rain(_) => [0.0, LARGEST_RAIN_MM],
            Predictand::Series(_) => [-LARGEST_OF_A_SERIES, LARGEST_OF_A_SERIES],
        }
    }

    /// The event on `side`, if that is given. Fails where the value makes no sense for the predictand.
    pub fn of(self, predictand: Predictand, side: Option<Side>) -> Result<Self, Error> {
        if predictand.place().is_some() && self.value < 0.0 {
            return Err(Error::NegativeRain(-self.value));
        }
        let value = between(self.value, Self::range(predictand))?;
        Ok(Self { value, side: side.unwrap_or(self.side) })
    }

    pub fn is_reached_by(self, outcome: f64) -> bool {
        match self.side {
            Side::Below => outcome <= self.value,
            Side::Above => outcome >= self.value,
        }
    }

    pub fn probability(self, forecast: &verify::Distribution) -> f64 {
        match self.side {
            Side::Below => forecast.cdf(self.value),
            Side::Above => forecast.exceedance(self.value),
        }
    }
}
