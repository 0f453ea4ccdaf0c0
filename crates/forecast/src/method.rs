use std::fmt;

use schemars::JsonSchema;
use serde_with::{DeserializeFromStr, SerializeDisplay};

/// The name of a way to forecast. The module `family` parses it, and says what each needs.
#[derive(
    Debug,
    Clone,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    SerializeDisplay,
    DeserializeFromStr,
    JsonSchema,
)]
#[schemars(with = "String", inline, example = &"blend")]
pub struct Method {
    pub(crate) family: &'static str,
    /// One system of the `coupled` family, written `coupled:CFSv2`.
    system: Option<String>,
}

impl Method {
    pub const BLEND: Self = Self::of("blend");
    pub const OSCILLATOR: Self = Self::of("oscillator");
    pub const RIDGE: Self = Self::of("ridge");
    pub const NETWORKS: Self = Self::of("networks");
    /// On the user's own series and fields.
    pub const REGRESSION: Self = Self::of("regression");
    pub const DAMPED_PERSISTENCE: Self = Self::of("damped-persistence");
    pub const PAPER: Self = Self::of("paper");
    pub const SCREENED: Self = Self::of("screened");
    pub const PERSISTENCE: Self = Self::of("persistence");
    pub const CLIMATOLOGY: Self = Self::of("climatology");
    /// The calibrated mean of the coupled systems.
    pub const COUPLED: Self = Self::of("coupled");

    pub(crate) const fn of(family: &'static str) -> Self {
        Self { family, system: None }
    }

    /// One coupled system alone, calibrated.
    pub fn coupled(system: &str) -> Self {
        Self { system: Some(system.to_owned()), ..Self::COUPLED }
    }

    pub fn system(&self) -> Option<&str> {
        self.system.as_deref()
    }
}

impl Default for Method {
    fn default() -> Self {
        Self::BLEND
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.system {
            Some(system) => f.pad(&format!("{}:{system}", self.family)),
            None => f.pad(self.family),
        }
    }
}
