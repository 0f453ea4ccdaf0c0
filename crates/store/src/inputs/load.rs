//! Stored inputs as the values that the science takes.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use climate::{CalendarMonth, Field, Grid, Inputs, Month, NamedSeries, Sst};
use futures::TryStreamExt;

use super::rain::{RainMonth, StoredRain};
use super::series::SeriesRow;
use super::{IndexValues, InputKey, byte_shuffle, frames};
use crate::error::parse;
use crate::stored::{Format, packed};
use crate::{Error, Result, SnapshotId, Store, unreadable};

#[derive(sqlx::FromRow)]
struct FrameRow {
    id: i64,
    input: String,
    product: String,
    month: String,
    grid: Vec<u8>,
    cells: Vec<u8>,
    boxes: String,
    format: i32,
}

impl FrameRow {
    fn read<'a>(&self, grid: Option<&'a Grid>) -> Result<(InputKey, Month, &'a Grid, Vec<f32>)> {
        Format::FRAME.check(self.format)?;
        let grid = grid.ok_or_else(|| Error::Encoding("its grid is unreadable".to_owned()))?;
        let map = byte_shuffle::unshuffle(&packed::decompress(&self.cells)?, grid.cells())?;
        Ok((parse(&self.input)?, parse(&self.month)?, grid, map))
    }
}

fn add_series(inputs: &mut Inputs, row: &SeriesRow) -> Result<()> {
    let named = || row.content().map(|values| NamedSeries { product: row.product.clone(), values });
    match parse(&row.input)? {
        InputKey::Observed => inputs.observed = Some(named()?),
        InputKey::Series(name) => _ = inputs.series.insert(name, named()?),
        InputKey::Coupled(system) => {
            inputs.add_system(&system, IndexValues::system(row.content()?))
        }
        InputKey::Rain(place) => {
            let record = row.content::<StoredRain<RainMonth>>()?.record(&row.product);
            inputs.rain.insert(place, record);
        }
        gridded => return Err(Error::Encoding(format!("{gridded} is not a series"))),
    }
    Ok(())
}

impl Store {
    pub async fn load_snapshot(&self, snapshot: SnapshotId) -> Result<Inputs> {
        let manifest = self.manifest(snapshot).await?;
        let mut fields = self.load_frames(&Vec::from_iter(manifest.frames), None).await?;
        let mut inputs = Inputs::new(fields.remove(&InputKey::Sst).ok_or(Error::NoSst)?);
        inputs.sst.fill_missing_boxes();
        inputs.sst_check = fields.remove(&InputKey::SstCheck);
        for (input, gridded) in fields {
            inputs.fields.insert(input.name().to_owned(), gridded.field);
        }
        for row in self.series_rows(&Vec::from_iter(manifest.series)).await? {
            match add_series(&mut inputs, &row) {
                // Without it, another index would be forecast.
                Err(error) if parse(&row.input).ok() == Some(InputKey::Observed) => {
                    return Err(error);
                }
                added => _ = unreadable::skip("series", row.id, added),
            }
        }
        Ok(inputs)
    }

    /// The SST of one calendar month in every year, which is all that its anomaly map needs.
    pub async fn load_sst_of(
        &self,
        snapshot: SnapshotId,
        month: CalendarMonth,
    ) -> Result<Option<Field>> {
        let frames = Vec::from_iter(self.manifest(snapshot).await?.frames);
        let mut fields = self.load_frames(&frames, Some(month)).await?;
        Ok(fields.remove(&InputKey::Sst).map(|sst| sst.field))
    }

    /// The maps of one input, by their ids. Only an SST has boxes.
    pub async fn load_maps(&self, frames: &[i64]) -> Result<Option<Sst>> {
        Ok(self.load_frames(frames, None).await?.pop_first().map(|(_, gridded)| gridded))
    }

    /// All of the frames, or only the SST of one calendar month.
    async fn load_frames(
        &self,
        frames: &[i64],
        sst_of: Option<CalendarMonth>,
    ) -> Result<BTreeMap<InputKey, Sst>> {
        let grids: Vec<(Vec<u8>, String)> =
            sqlx::query_as("select hash, grid::text from grids").fetch_all(&self.pool).await?;
        let grid = |(hash, json): (_, String)| Some((hash, serde_json::from_str(&json).ok()?));
        let grids: BTreeMap<_, Grid> = grids.into_iter().filter_map(grid).collect();
        let mut rows = sqlx::query_as::<_, FrameRow>(
            "select id, input, product, month, grid, cells, boxes::text, format from frames
             where id in (select unnest($1))
               and ($2 is null or (input = 'sst' and right(month, 2)::int = $2))",
        )
        .bind(frames)
        .bind(sst_of.map(|month| month.number() as i32))
        .fetch(&self.pool);

        let mut fields = BTreeMap::new();
        while let Some(row) = rows.try_next().await? {
            let frame = unreadable::skip("frames", row.id, row.read(grids.get(&row.grid)));
            let Some((input, month, grid, map)) = frame else { continue };
            let gridded = match fields.entry(input) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Sst {
                    field: Field::new(&row.product, grid.clone()),
                    boxes: BTreeMap::new(),
                }),
            };
            if gridded.field.product != row.product || gridded.field.grid() != grid {
                return Err(Error::Encoding(format!("{} has two products or grids", row.input)));
            }
            gridded.field.insert(month, map);
            let means = unreadable::skip("frames", row.id, frames::box_means(&row.boxes));
            gridded
                .boxes
                .extend(means.filter(|means| !means.is_empty()).map(|means| (month, means)));
        }
        Ok(fields)
    }
}
