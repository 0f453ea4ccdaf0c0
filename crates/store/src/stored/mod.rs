//! The formats of the values in the database.
//!
//! They are types of their own, so that a change to a domain type or to the API cannot change what
//! is stored by accident: it stops the build here. Each row names its format's version. To change
//! a format, raise its version, and keep reading the earlier ones.

mod mapping;
mod outlook;
pub(crate) mod packed;
mod plan;
mod survey;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

use self::mapping::StoredForm;
pub(crate) use self::outlook::{Forecast, ObservedIndex, Outlook};
pub(crate) use self::plan::{Plan, Settings};
pub(crate) use self::survey::Survey;
use crate::{Error, Result};

/// The version that this release writes in a table's `format` column. It reads all up to it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Format(pub i32);

impl Format {
    pub const FRAME: Self = Self(1);
    pub const SERIES: Self = Self(2);
    pub const DOWNLOAD: Self = Self(2);
    pub const SOURCE: Self = Self(1);
    /// A run's plan, and the outlook that it was asked for.
    pub const RUN: Self = Self(3);
    pub const CYCLE: Self = Self(2);
    /// From 2 on, a distribution has a skew.
    pub const HINDCASTS: Self = Self(2);
    /// From 3 on, a distribution has a skew and an event a strength.
    pub const OUTLOOK: Self = Self(3);
    /// 1 is postcard, and 2 is MessagePack, which names its fields.
    pub const SURVEY: Self = Self(2);
    /// The results of a fold's steps are the pipeline's own types. They last only while a run is
    /// under way, so those of any other version are computed again.
    pub const FOLD: Self = Self(3);

    /// Refuses a row that a later release wrote.
    pub fn check(self, version: i32) -> Result<()> {
        if version > self.0 {
            return Err(Error::Encoding(format!("format {version} needs a later release of iod")));
        }
        Ok(())
    }
}

/// `value` in its stored form `S`, to be serialised.
pub(crate) fn form<S: StoredForm<D>, D>(value: &D) -> S {
    S::from_domain(value)
}

pub(crate) fn to_json<S: StoredForm<D> + Serialize, D>(value: &D) -> Result<String> {
    Ok(serde_json::to_string(&S::from_domain(value))?)
}

pub(crate) fn from_json<S: StoredForm<D> + DeserializeOwned, D>(json: &str) -> Result<D> {
    Ok(serde_json::from_str::<S>(json)?.into_domain())
}

/// For `deserialize_with`: reads a field through its stored form `S`.
pub(crate) fn field<'de, S, D, R>(reader: R) -> std::result::Result<D, R::Error>
where
    S: StoredForm<D> + Deserialize<'de>,
    R: Deserializer<'de>,
{
    S::deserialize(reader).map(S::into_domain)
}
