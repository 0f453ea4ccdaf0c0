use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use schemars::JsonSchema;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::Error;

/// The name of a place or of a series. It is held inline, so that a predictand can be copied.
#[derive(
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    SerializeDisplay,
    DeserializeFromStr,
    JsonSchema,
)]
#[schemars(with = "String", inline)]
pub struct Name {
    bytes: [u8; Self::MAX_BYTES],
    length: u8,
}

impl Name {
    /// In UTF-8.
    pub const MAX_BYTES: usize = 64;
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length.into()])
            .expect("it was copied from a whole string")
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let refuse = |problem| Err(Error::Name { given: text.escape_debug().collect(), problem });
        if text.is_empty() {
            return refuse("is empty".to_owned());
        }
        if text.len() > Self::MAX_BYTES {
            return refuse(format!("is longer than {} bytes", Self::MAX_BYTES));
        }
        if text.contains(',') {
            return refuse("has a comma, which separates the names in a list".to_owned());
        }
        if text.contains(char::is_control) {
            return refuse("has a control character".to_owned());
        }
        let mut bytes = [0; Self::MAX_BYTES];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Ok(Self { bytes, length: text.len() as u8 })
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}
