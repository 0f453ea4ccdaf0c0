use std::{fmt, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::Error;
use crate::limits::MAX_UNITS;

/// The units of one or two hidden layers, written `5` or `4:2`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr,
)]
pub struct Layers {
    first: usize,
    second: Option<usize>,
}

impl Layers {
    pub const fn one(units: usize) -> Self {
        Self { first: units, second: None }
    }

    pub const fn two(first: usize, second: usize) -> Self {
        Self { first, second: Some(second) }
    }

    pub(crate) fn hidden(self) -> impl Iterator<Item = usize> {
        std::iter::once(self.first).chain(self.second)
    }

    /// Each layer's `(sources, units)`, from the first hidden layer to the output.
    pub(crate) fn connections(self, inputs: usize) -> impl Iterator<Item = (usize, usize)> {
        std::iter::once(inputs).chain(self.hidden()).zip(self.hidden().chain([1]))
    }

    /// A network's weights are kept layer by layer and unit by unit, each unit's bias first.
    pub(crate) fn weight_count(self, inputs: usize) -> usize {
        self.connections(inputs).map(|(sources, units)| (sources + 1) * units).sum()
    }

    pub(crate) fn is_valid(self) -> bool {
        self.hidden().all(|units| (1..=MAX_UNITS).contains(&units))
    }
}

impl FromStr for Layers {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let layers = match text.split_once(':') {
            None => text.parse().map(Self::one),
            Some((first, second)) => {
                first.parse().and_then(|first| Ok(Self::two(first, second.parse()?)))
            }
        };
        layers.ok().filter(|layers| layers.is_valid()).ok_or_else(|| Error::Layers(text.into()))
    }
}

impl fmt::Display for Layers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.second {
            None => write!(f, "{}", self.first),
            Some(second) => write!(f, "{}:{second}", self.first),
        }
    }
}
