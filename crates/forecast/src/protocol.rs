use std::fmt;
use std::str::FromStr;

use climate::Month;
use schemars::JsonSchema;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::Error;

/// What a forecast's fit may see.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    SerializeDisplay,
    DeserializeFromStr,
    JsonSchema,
)]
#[schemars(with = "String", inline, example = &"nested")]
pub enum Protocol {
    /// The twelve months after the init are withheld from everything fitted.
    #[default]
    Nested,
    /// Nothing after the init is used.
    Retroactive,
    /// As published: anomalies and regions from all years, then one year left out.
    Paper,
    /// The same, with each member trained on 70% of its sample.
    Paper70,
    /// The same, with each member trained on 80% of its sample.
    Paper80,
}

/// How many months after an init are withheld with it.
pub(crate) const WITHHELD_MONTHS: i32 = 12;

impl Protocol {
    pub const ALL: [Self; 5] =
        [Self::Nested, Self::Retroactive, Self::Paper, Self::Paper70, Self::Paper80];

    pub fn name(self) -> &'static str {
        match self {
            Self::Nested => "nested",
            Self::Retroactive => "retroactive",
            Self::Paper => "paper",
            Self::Paper70 => "paper-70",
            Self::Paper80 => "paper-80",
        }
    }

    /// Whether the months that a forecast is scored on help to choose its predictors.
    pub fn in_sample(self) -> bool {
        !matches!(self, Self::Nested | Self::Retroactive)
    }

    /// Whether the fit for `init` must not see `month`.
    pub fn withholds(self, init: Month, month: Month) -> bool {
        match self {
            Self::Nested => (1..=WITHHELD_MONTHS).contains(&(month - init)),
            Self::Retroactive => month > init,
            Self::Paper | Self::Paper70 | Self::Paper80 => false,
        }
    }

    pub(crate) fn sample_share(self) -> f32 {
        match self {
            Self::Paper70 => 0.7,
            Self::Paper80 => 0.8,
            _ => 1.0,
        }
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Protocol {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|p| p.name().eq_ignore_ascii_case(text.trim()));
        let allowed = Self::ALL.map(Self::name).join(", ");
        found.ok_or(Error::Unknown { kind: "protocol", given: text.to_owned(), allowed })
    }
}
