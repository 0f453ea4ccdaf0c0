use std::fmt;
use std::str::FromStr;

use climate::{SST, SST_CHECK};

/// An input's place in [`climate::Inputs`].
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum InputKey {
    Sst,
    SstCheck,
    Field(String),
    Series(String),
    Observed,
    Coupled(String),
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
            _ => return Err(format!("\"{text}\" is not a kind of input")),
        })
    }
}
