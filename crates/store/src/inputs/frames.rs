//! Maps, one month at a time.

use std::collections::{BTreeMap, BTreeSet};

use climate::{BoxMean, BoxMeans, Grid, Month, Predictand, Series};
use sha2::{Digest, Sha256};

use super::{InputKey, Revision, byte_shuffle};
use crate::error::parse;
use crate::stored::{Format, packed};
use crate::{Error, Result, Store};

/// One month's map on the working grid, compressed. A whole file is read into these before any is
/// stored, so that one that turns out bad leaves nothing, and no transaction waits for a slow one.
#[derive(Debug, Clone)]
pub struct PackedFrame {
    pub month: Month,
    /// As JSON: the mean and the coverage of each box, by its name.
    boxes: String,
    cells: Vec<u8>,
    /// Of the grid, the values and the boxes.
    hash: Vec<u8>,
}

fn grid_hash(grid: &Grid) -> Result<Vec<u8>> {
    Ok(Sha256::digest(postcard::to_vec(grid).map_err(Error::encoding)?).to_vec())
}

/// Those of the stored boxes that an index still uses.
pub(super) fn box_means(json: &str) -> Result<BoxMeans> {
    let stored: BTreeMap<String, (f64, f64)> = serde_json::from_str(json)?;
    let listed = Predictand::indices().flat_map(Predictand::boxes).map(|own| own.name);
    let mean = |name| stored.get(name).map(|&(mean, coverage)| (name, BoxMean { mean, coverage }));
    Ok(listed.filter_map(mean).collect())
}

impl PackedFrame {
    pub fn new(month: Month, grid: &Grid, map: &[f32], means: Option<&BoxMeans>) -> Result<Self> {
        let boxes = means.into_iter().flatten().map(|(name, own)| (name, (own.mean, own.coverage)));
        let boxes = serde_json::to_string(&boxes.collect::<BTreeMap<_, _>>())?;
        let planes = byte_shuffle::shuffle(map);
        let hash = Sha256::new_with_prefix(grid_hash(grid)?).chain_update(&planes);
        let hash = hash.chain_update(&boxes).finalize().to_vec();
        Ok(Self { month, boxes, cells: packed::compress(&planes)?, hash })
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
                                         boxes, format)
                     select $1, $2, $3, coalesce((select revision from newest), 0) + 1,
                         $4, $5, $6, $7::json, $8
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
            .bind(&frame.boxes)
            .bind(Format::FRAME.0)
            .fetch_one(&mut *transaction)
            .await?;
            revisions.push(Revision { id, added });
        }
        transaction.commit().await?;
        Ok(revisions)
    }

    /// An index as these frames give it, before any baseline is subtracted.
    pub async fn index_of(&self, frames: &BTreeSet<i64>, predictand: Predictand) -> Result<Series> {
        let query = sqlx::query_as("select month, boxes::text from frames where id = any($1)");
        let rows: Vec<(String, String)> =
            query.bind(Vec::from_iter(frames)).fetch_all(&self.pool).await?;
        let value = |(month, boxes): (String, String)| {
            let means = box_means(&boxes).ok()?;
            let terms =
                predictand.boxes().iter().map(|own| Some(own.weight * means.get(own.name)?.mean));
            Some((parse(&month).ok()?, terms.sum::<Option<f64>>()?))
        };
        Ok(rows.into_iter().filter_map(value).collect())
    }
}
