//! One place's rain, as a series whose JSON also says where the place is.

use std::collections::BTreeMap;

use climate::{Location, Month, RainRecord};
use pipeline::gate::Suspect;
use serde::{Deserialize, Serialize};

use super::{InputKey, Revision};
use crate::{Result, Store};

/// `T` is [`RainMonth`], or its JSON.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredRain<T> {
    pub location: Option<Location>,
    pub months: BTreeMap<Month, T>,
}

/// The fields are in the order of their names, as a month's JSON has them when it is stored again.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct RainMonth {
    /// Why the gate suspects it. The maps that show it are not kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mm: Option<f64>,
    /// The total of the season that ends with this month.
    #[serde(skip_serializing_if = "Option::is_none")]
    season: Option<f64>,
}

impl StoredRain<RainMonth> {
    pub fn record(self, product: &str) -> RainRecord {
        let all = || self.months.iter();
        RainRecord {
            product: product.to_owned(),
            months: all().filter_map(|(month, own)| Some((*month, own.mm?))).collect(),
            seasons: all().filter_map(|(last, own)| Some((*last - 2, own.season?))).collect(),
            location: self.location,
        }
    }
}

impl Store {
    /// Stores a place's whole record, unless it is unchanged.
    pub async fn put_rain(
        &self,
        place: &str,
        record: &RainRecord,
        suspects: &[Suspect],
    ) -> Result<Revision> {
        let mut months = BTreeMap::<Month, RainMonth>::new();
        for (month, total) in record.months.iter() {
            months.entry(month).or_default().mm = Some(total);
        }
        for (first, total) in record.seasons.iter() {
            months.entry(first + 2).or_default().season = Some(total);
        }
        for Suspect { month, reason } in suspects {
            months.entry(*month).or_default().doubt = Some(reason.clone());
        }
        let json =
            serde_json::to_string(&StoredRain { location: record.location.clone(), months })?;
        self.put_content(&InputKey::Rain(place.to_owned()), &record.product, json).await
    }
}
