use climate::{CoupledForecasts, NamedSeries};

use super::{InputKey, Stored};
use crate::{Result, Store};

impl Store {
    /// Stores a whole predictor series or published index, unless it is unchanged.
    pub async fn put_series(&self, input: &InputKey, series: &NamedSeries) -> Result<Stored> {
        self.put_content(input, &series.product, serde_json::to_string(&series.values)?).await
    }

    /// Stores all the forecasts of one system, whose name is also its product.
    pub async fn put_coupled(&self, system: &str, forecasts: &CoupledForecasts) -> Result<Stored> {
        let input = InputKey::Coupled(system.to_owned());
        self.put_content(&input, system, serde_json::to_string(forecasts)?).await
    }

    async fn put_content(
        &self,
        input: &InputKey,
        product: &str,
        content: String,
    ) -> Result<Stored> {
        let (id, added) = sqlx::query_as(
            "with newest as (
                 select id, revision, content = $3 as same from series
                 where (input, product) = ($1, $2) order by revision desc limit 1
             ), added as (
                 insert into series (input, product, revision, content)
                 select $1, $2, coalesce((select revision from newest), 0) + 1, $3
                 where not exists (select from newest where same) returning id
             )
             select id, true from added union all select id, false from newest where same",
        )
        .bind(input.to_string())
        .bind(product)
        .bind(content)
        .fetch_one(&self.pool)
        .await?;
        Ok(Stored { id, added })
    }
}
