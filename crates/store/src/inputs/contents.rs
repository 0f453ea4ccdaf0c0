//! What a manifest holds, month by month, so that two of them can be compared.

use std::collections::BTreeMap;
use std::fmt;

use climate::{Location, Month};
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::rain::{RainMonth, StoredRain};
use super::{InputKey, Manifest};
use crate::error::parse;
use crate::{Result, Store, unreadable};

/// One input.
#[derive(Debug, Clone, PartialEq)]
pub struct Contents {
    pub product: String,
    /// The hash of its grid, if it has maps.
    pub grid: Option<Vec<u8>>,
    /// Where it falls, if it is rain.
    pub location: Option<Location>,
    pub months: BTreeMap<Month, Content>,
    /// The revision that holds all of the months, if it is a series.
    pub series: Option<i64>,
}

/// One month of one input.
#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    /// A map, by its id.
    Frame(i64),
    /// A number, rain, or the forecasts from that init.
    Value(Value),
}

/// Identifies the value, so that an operator who accepts it does not accept a later one too.
impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Frame(id) => write!(f, "frame {id}"),
            Self::Value(value) => {
                write!(f, "value {}", hex::encode(Sha256::digest(value.to_string())))
            }
        }
    }
}

impl Content {
    /// Why the gate suspected it when it was read, if it is rain.
    pub fn doubt(&self) -> Option<String> {
        match self {
            Self::Value(value) => RainMonth::deserialize(value).ok()?.doubt,
            Self::Frame(_) => None,
        }
    }
}

impl Contents {
    pub fn frames(&self) -> impl Iterator<Item = i64> + '_ {
        self.months.values().filter_map(|content| match content {
            Content::Frame(id) => Some(*id),
            Content::Value(_) => None,
        })
    }
}

impl Store {
    pub async fn contents(&self, manifest: &Manifest) -> Result<BTreeMap<InputKey, Contents>> {
        let mut inputs = BTreeMap::new();
        let frames: Vec<(i64, String, String, Vec<u8>, String)> =
            sqlx::query_as("select id, input, product, grid, month from frames where id = any($1)")
                .bind(Vec::from_iter(&manifest.frames))
                .fetch_all(&self.pool)
                .await?;
        for (id, input, product, grid, month) in frames {
            let empty = Contents {
                product,
                grid: Some(grid),
                location: None,
                months: BTreeMap::new(),
                series: None,
            };
            let contents = inputs.entry(parse(&input)?).or_insert(empty);
            contents.months.insert(parse(&month)?, Content::Frame(id));
        }
        for row in self.series_rows(&Vec::from_iter(manifest.series.iter().copied())).await? {
            let read = || match parse(&row.input)? {
                input @ InputKey::Rain(_) => {
                    let StoredRain { location, months } = row.content::<StoredRain<Value>>()?;
                    Ok((input, location, months))
                }
                input => Ok((input, None, row.content()?)),
            };
            if let Some((input, location, values)) = unreadable::skip("series", row.id, read()) {
                let months =
                    values.into_iter().map(|(m, value)| (m, Content::Value(value))).collect();
                let (product, series) = (row.product, Some(row.id));
                inputs.insert(input, Contents { product, grid: None, location, months, series });
            }
        }
        Ok(inputs)
    }

    /// The manifest of these inputs. A series without a revision is stored first.
    pub async fn manifest_of(&self, inputs: Vec<(&InputKey, &Contents)>) -> Result<Manifest> {
        let mut manifest = Manifest::default();
        for (input, contents) in inputs {
            manifest.frames.extend(contents.frames());
            let values = contents.months.iter().filter_map(|(month, content)| match content {
                Content::Value(value) => Some((*month, value)),
                Content::Frame(_) => None,
            });
            let values: BTreeMap<_, _> = values.collect();
            if let Some(id) = contents.series {
                manifest.series.insert(id);
            } else if !values.is_empty() {
                let location = contents.location.clone();
                let json = match input.is_rain() {
                    true => serde_json::to_string(&StoredRain { location, months: values })?,
                    false => serde_json::to_string(&values)?,
                };
                manifest.series.insert(self.put_content(input, &contents.product, json).await?.id);
            }
        }
        Ok(manifest)
    }
}
