//! The kinds of input, and the key that names one input.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{SST, SST_CHECK};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum InputKind {
    Sst,
    /// A published index that is forecast in place of the SST's own.
    Observed,
    SstCheck,
    Field,
    Series,
    /// Another system's forecasts.
    Coupled,
}

/// An input's place in [`crate::Inputs`].
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum InputKey {
    Sst,
    SstCheck,
    Field(String),
    Series(String),
    Observed,
    Coupled(String),
    /// One place's rainfall.
    Rain(String),
}

impl InputKey {
    /// The gridded input of this name.
    pub fn gridded(name: &str) -> Self {
        match name {
            SST => Self::Sst,
            SST_CHECK => Self::SstCheck,
            name => Self::Field(name.to_owned()),
        }
    }

    pub fn is_rain(&self) -> bool {
        matches!(self, Self::Rain(_))
    }

    /// As users know it. All places share the name `rain`.
    pub fn name(&self) -> &str {
        match self {
            Self::Sst => SST,
            Self::SstCheck => SST_CHECK,
            Self::Observed => "observed",
            Self::Rain(_) => "rain",
            Self::Field(name) | Self::Series(name) | Self::Coupled(name) => name,
        }
    }

    /// As the subject of a message.
    pub fn label(&self) -> String {
        match self {
            Self::Rain(place) => format!("rain at {place}"),
            other => other.name().to_owned(),
        }
    }

    /// `None` for rain, which is no input of any index.
    pub fn kind(&self) -> Option<InputKind> {
        Some(match self {
            Self::Sst => InputKind::Sst,
            Self::SstCheck => InputKind::SstCheck,
            Self::Field(_) => InputKind::Field,
            Self::Series(_) => InputKind::Series,
            Self::Observed => InputKind::Observed,
            Self::Coupled(_) => InputKind::Coupled,
            Self::Rain(_) => return None,
        })
    }
}

impl fmt::Display for InputKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sst => f.write_str(SST),
            Self::SstCheck => f.write_str(SST_CHECK),
            Self::Field(name) => write!(f, "field:{name}"),
            Self::Series(name) => write!(f, "series:{name}"),
            Self::Observed => f.write_str("observed"),
            Self::Coupled(system) => write!(f, "coupled:{system}"),
            Self::Rain(place) => write!(f, "rain:{place}"),
        }
    }
}

impl FromStr for InputKey {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(match text.split_once(':').unwrap_or((text, "")) {
            (SST, "") => Self::Sst,
            (SST_CHECK, "") => Self::SstCheck,
            ("observed", "") => Self::Observed,
            ("field", name) => Self::Field(name.to_owned()),
            ("series", name) => Self::Series(name.to_owned()),
            ("coupled", system) => Self::Coupled(system.to_owned()),
            ("rain", place) => Self::Rain(place.to_owned()),
            _ => return Err(format!("\"{text}\" is not a kind of input")),
        })
    }
}
