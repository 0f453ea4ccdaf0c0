use std::collections::BTreeSet;

use climate::{Grid, Month, Poles, Series};
use sha2::{Digest, Sha256};
use sqlx::{Postgres, Transaction};

use super::{InputKey, Stored, cells};
use crate::error::parse;
use crate::{Result, Store, packed};

/// One month's map on the working grid.
#[derive(Debug, Clone, Copy)]
pub struct NewFrame<'a> {
    pub month: Month,
    pub grid: &'a Grid,
    pub map: &'a [f32],
    /// Of an SST, taken on the product's own grid.
    pub poles: Option<Poles>,
}

/// Frames that are stored together or not at all, so that a file that turns out bad leaves nothing.
pub struct FrameBatch(Transaction<'static, Postgres>);

impl Store {
    pub async fn begin_frames(&self) -> Result<FrameBatch> {
        Ok(FrameBatch(self.pool.begin().await?))
    }

    /// West minus east in those of the frames that are the SST's.
    pub async fn gradient(&self, frames: &BTreeSet<i64>) -> Result<Series> {
        let rows: Vec<(String, f64)> = sqlx::query_as(
            "select month, west - east from frames
             where id = any($1) and input = 'sst' and west is not null",
        )
        .bind(frames.iter().copied().collect::<Vec<_>>())
        .fetch_all(&self.pool)
        .await?;
        rows.into_iter().map(|(month, gradient)| Ok((parse(&month)?, gradient))).collect()
    }
}

impl FrameBatch {
    pub async fn commit(self) -> Result<()> {
        Ok(self.0.commit().await?)
    }

    /// Adds a revision, unless the newest one has the same values.
    pub async fn put(
        &mut self,
        input: &InputKey,
        product: &str,
        frame: NewFrame<'_>,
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
        .fetch_optional(&mut *self.0)
        .await?;
        let revision = match newest {
            Some((id, _, held)) if held == hash[..] => return Ok(Stored { id, added: false }),
            Some((_, revision, _)) => revision + 1,
            None => 1,
        };
        let id = sqlx::query_scalar(
            "with grid as (insert into grids values ($6, $7::json) on conflict do nothing)
             insert into frames (input, product, month, revision, hash, grid, cells, west, east, coverage)
             values ($1, $2, $3, $4, $5, $6, $8, $9, $10, $11) returning id",
        )
        .bind(&input)
        .bind(product)
        .bind(&month)
        .bind(revision)
        .bind(&hash[..])
        .bind(&grid_hash[..])
        .bind(serde_json::to_string(frame.grid)?)
        .bind(packed::compress(&planes)?)
        .bind(frame.poles.map(|poles| poles.west))
        .bind(frame.poles.map(|poles| poles.east))
        .bind(frame.poles.map(|poles| poles.coverage))
        .fetch_one(&mut *self.0)
        .await?;
        Ok(Stored { id, added: true })
    }
}
