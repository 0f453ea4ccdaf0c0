use climate::{Grid, Month, Poles};
use sha2::{Digest, Sha256};

use super::{InputKey, Stored, cells};
use crate::{Result, Store};

/// One month's map on the working grid.
#[derive(Debug, Clone, Copy)]
pub struct Frame<'a> {
    pub month: Month,
    pub grid: &'a Grid,
    pub map: &'a [f32],
    /// Of an SST, taken on the product's own grid.
    pub poles: Option<Poles>,
}

impl Store {
    /// Adds a revision, unless the newest one has the same values.
    pub async fn put_frame(
        &self,
        input: &InputKey,
        product: &str,
        frame: Frame<'_>,
    ) -> Result<Stored> {
        let (input, month) = (input.to_string(), frame.month.to_string());
        let grid_hash = Sha256::digest(postcard::to_stdvec(frame.grid)?);
        let planes = cells::planes(frame.map);
        let poles = postcard::to_stdvec(&frame.poles)?;
        let hash = Sha256::new_with_prefix(grid_hash).chain_update(&planes).chain_update(poles);
        let hash = hash.finalize();

        let newest: Option<(i64, i32, Vec<u8>)> = sqlx::query_as(
            "select id, revision, hash from frames where (input, product, month) = ($1, $2, $3)
             order by revision desc limit 1",
        )
        .bind(&input)
        .bind(product)
        .bind(&month)
        .fetch_optional(&self.pool)
        .await?;
        let revision = match newest {
            Some((id, _, held)) if held == hash[..] => return Ok(Stored { id, added: false }),
            Some((_, revision, _)) => revision + 1,
            None => 1,
        };
        let id = sqlx::query_scalar(
            "with grid as (insert into grids values ($6, $7::json) on conflict do nothing)
             insert into frames (input, product, month, revision, hash, grid, cells, west, east)
             values ($1, $2, $3, $4, $5, $6, $8, $9, $10) returning id",
        )
        .bind(&input)
        .bind(product)
        .bind(&month)
        .bind(revision)
        .bind(&hash[..])
        .bind(&grid_hash[..])
        .bind(serde_json::to_string(frame.grid)?)
        .bind(cells::compress(&planes)?)
        .bind(frame.poles.map(|poles| poles.west))
        .bind(frame.poles.map(|poles| poles.east))
        .fetch_one(&self.pool)
        .await?;
        Ok(Stored { id, added: true })
    }
}
