//! Whole monthly series, and all the forecasts of one coupled system, as JSON by month.

use std::collections::BTreeMap;

use climate::{CoupledSystem, Month, NamedSeries, Series};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{InputKey, Revision};
use crate::stored::Format;
use crate::{Result, Store};

/// Monthly values, such as one start's forecasts by target.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct IndexValues {
    /// Of the default predictand, if they were given as that. Format 1 has nothing else.
    #[serde(flatten)]
    pub index: Series,
    /// The mean SST of each box, if they were given as maps.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub boxes: BTreeMap<String, Series>,
}

impl IndexValues {
    pub fn by_init(system: CoupledSystem) -> BTreeMap<Month, Self> {
        let mut starts = BTreeMap::<_, Self>::new();
        for (init, values) in system.index {
            starts.entry(init).or_default().index = values;
        }
        for (name, forecasts) in system.boxes {
            for (init, values) in forecasts {
                starts.entry(init).or_default().boxes.insert(name.clone(), values);
            }
        }
        starts
    }

    pub(super) fn system(starts: BTreeMap<Month, Self>) -> CoupledSystem {
        let mut system = CoupledSystem::default();
        for (init, Self { index, boxes }) in starts {
            system.index.extend((!index.is_empty()).then_some((init, index)));
            for (name, values) in boxes {
                system.boxes.entry(name).or_default().insert(init, values);
            }
        }
        system
    }
}

#[derive(sqlx::FromRow)]
pub(super) struct SeriesRow {
    pub id: i64,
    pub input: String,
    pub product: String,
    format: i32,
    content: String,
}

impl SeriesRow {
    pub fn content<T: DeserializeOwned>(&self) -> Result<T> {
        Format::SERIES.check(self.format)?;
        Ok(serde_json::from_str(&self.content)?)
    }
}

impl Store {
    /// Stores a whole predictor series or published index, unless it is unchanged.
    pub async fn put_series(&self, input: &InputKey, series: &NamedSeries) -> Result<Revision> {
        self.put_content(input, &series.product, serde_json::to_string(&series.values)?).await
    }

    /// Stores all the forecasts of one system, whose name is also its product.
    pub async fn put_coupled(
        &self,
        system: &str,
        forecasts: &BTreeMap<Month, IndexValues>,
    ) -> Result<Revision> {
        let input = InputKey::Coupled(system.to_owned());
        self.put_content(&input, system, serde_json::to_string(forecasts)?).await
    }

    pub(super) async fn series_rows(&self, ids: &[i64]) -> Result<Vec<SeriesRow>> {
        let query = sqlx::query_as("select * from series where id = any($1)");
        Ok(query.bind(ids).fetch_all(&self.pool).await?)
    }

    pub(super) async fn put_content(
        &self,
        input: &InputKey,
        product: &str,
        content: String,
    ) -> Result<Revision> {
        let (id, added) = sqlx::query_as(
            "with newest as (
                 select id, revision, content = $3 as same from series
                 where (input, product) = ($1, $2) order by revision desc limit 1
             ), added as (
                 insert into series (input, product, revision, content, format)
                 select $1, $2, coalesce((select revision from newest), 0) + 1, $3, $4
                 where not exists (select from newest where same) returning id
             )
             select id, true from added union all select id, false from newest where same",
        )
        .bind(input.to_string())
        .bind(product)
        .bind(content)
        .bind(Format::SERIES.0)
        .fetch_one(&self.pool)
        .await?;
        Ok(Revision { id, added })
    }
}
