//! Maps, one month at a time.

use std::collections::BTreeSet;

use climate::{BoxMeans, Grid, Month, Series};
use sha2::{Digest, Sha256};

use super::{InputKey, Revision, cells};
use crate::error::parse;
use crate::stored::{Format, packed};
use crate::{Result, Store};

/// One month's map on the working grid, compressed. A whole file is read into these before any is
/// stored, so that one that turns out bad leaves nothing, and no transaction waits for a slow one.
#[derive(Debug, Clone)]
pub struct PackedFrame {
    pub month: Month,
    /// The columns `west`, `east` and `coverage` of an SST.
    poles: Option<[f64; 3]>,
    cells: Vec<u8>,
    /// Of the grid, the values and the poles.
    hash: Vec<u8>,
}

fn grid_hash(grid: &Grid) -> Result<Vec<u8>> {
    Ok(Sha256::digest(postcard::to_stdvec(grid)?).to_vec())
}

impl PackedFrame {
    pub fn new(month: Month, grid: &Grid, map: &[f32], means: Option<&BoxMeans>) -> Result<Self> {
        let poles = means.and_then(|means| means.get("west").zip(means.get("east")));
        let poles = poles.map(|(west, east)| [west.mean, east.mean, west.coverage + east.coverage]);
        let planes = cells::planes(map);
        let hash = Sha256::new_with_prefix(grid_hash(grid)?).chain_update(&planes);
        let hash = hash.chain_update(postcard::to_stdvec(&poles)?).finalize().to_vec();
        Ok(Self { month, poles, cells: packed::compress(&planes)?, hash })
    }
}

impl Store {
    /// Adds a revision of each month, unless its newest one has the same values. No run sees a
    /// frame until a snapshot names it.
    pub async fn put_frames(
        &self,
        input: &InputKey,
        product: &str,
        grid: &Grid,
        frames: &[PackedFrame],
    ) -> Result<Vec<Revision>> {
        let (input, grid_hash) = (input.to_string(), grid_hash(grid)?);
        let mut transaction = self.pool.begin().await?;
        sqlx::query("insert into grids values ($1, $2::json) on conflict do nothing")
            .bind(&grid_hash)
            .bind(serde_json::to_string(grid)?)
            .execute(&mut *transaction)
            .await?;
        let mut revisions = Vec::new();
        for frame in frames {
            let (id, added) = sqlx::query_as(
                "with newest as (
                     select id, revision, hash = $4 as same from frames
                     where (input, product, month) = ($1, $2, $3) order by revision desc limit 1
                 ), added as (
                     insert into frames (input, product, month, revision, hash, grid, cells,
                                         west, east, coverage, format)
                     select $1, $2, $3, coalesce((select revision from newest), 0) + 1,
                         $4, $5, $6, $7, $8, $9, $10
                     where not exists (select from newest where same) returning id
                 )
                 select id, true from added union all select id, false from newest where same",
            )
            .bind(&input)
            .bind(product)
            .bind(frame.month.to_string())
            .bind(&frame.hash)
            .bind(&grid_hash)
            .bind(&frame.cells)
            .bind(frame.poles.map(|poles| poles[0]))
            .bind(frame.poles.map(|poles| poles[1]))
            .bind(frame.poles.map(|poles| poles[2]))
            .bind(Format::FRAME.0)
            .fetch_one(&mut *transaction)
            .await?;
            revisions.push(Revision { id, added });
        }
        transaction.commit().await?;
        Ok(revisions)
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
