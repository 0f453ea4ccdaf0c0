//! A snapshot as the values that the science takes.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use climate::{CalendarMonth, Field, Grid, Inputs, NamedSeries, Poles, Sst};
use futures::TryStreamExt;
use sqlx::types::Json;

use super::{InputKey, SnapshotId, cells};
use crate::error::parse;
use crate::{Error, Result, Store, packed};

#[derive(sqlx::FromRow)]
struct FrameRow {
    input: String,
    product: String,
    month: String,
    grid: Vec<u8>,
    cells: Vec<u8>,
    west: Option<f64>,
    east: Option<f64>,
    coverage: Option<f64>,
}

impl Store {
    pub async fn load_snapshot(&self, snapshot: SnapshotId) -> Result<Inputs> {
        let mut fields = self.load_frames(snapshot, None).await?;
        let mut inputs = Inputs::new(fields.remove(&InputKey::Sst).ok_or(Error::NoSst)?);
        inputs.sst_check = fields.remove(&InputKey::SstCheck);
        for (input, gridded) in fields {
            if let InputKey::Field(name) = input {
                inputs.fields.insert(name, gridded.field);
            }
        }
        let rows: Vec<(String, String, String)> = sqlx::query_as(
            "select input, product, content from series
             where id in (select unnest(series) from snapshots where id = $1)",
        )
        .bind(snapshot)
        .fetch_all(&self.pool)
        .await?;
        for (input, product, content) in rows {
            let named =
                || serde_json::from_str(&content).map(|values| NamedSeries { product, values });
            match parse(&input)? {
                InputKey::Observed => inputs.observed = Some(named()?),
                InputKey::Series(name) => _ = inputs.series.insert(name, named()?),
                InputKey::Coupled(system) => {
                    inputs.coupled.insert(system, serde_json::from_str(&content)?);
                }
                gridded => return Err(Error::Encoding(format!("{gridded} is not a series"))),
            }
        }
        Ok(inputs)
    }

    /// The SST of one calendar month in every year, which is all that its anomaly map needs.
    pub async fn load_sst_of(&self, snapshot: SnapshotId, month: CalendarMonth) -> Result<Field> {
        let mut fields = self.load_frames(snapshot, Some(month)).await?;
        Ok(fields.remove(&InputKey::Sst).ok_or(Error::NoSst)?.field)
    }

    /// Every gridded input, or only the SST of one calendar month.
    async fn load_frames(
        &self,
        snapshot: SnapshotId,
        sst_of: Option<CalendarMonth>,
    ) -> Result<BTreeMap<InputKey, Sst>> {
        let grids: Vec<(Vec<u8>, Json<Grid>)> =
            sqlx::query_as("select hash, grid from grids").fetch_all(&self.pool).await?;
        let grids: BTreeMap<_, _> = grids.into_iter().collect();
        let mut rows = sqlx::query_as::<_, FrameRow>(
            "select input, product, month, grid, cells, west, east, coverage from frames
             where id in (select unnest(frames) from snapshots where id = $1)
               and ($2 is null or (input = 'sst' and right(month, 2)::int = $2))",
        )
        .bind(snapshot)
        .bind(sst_of.map(|month| month.number() as i32))
        .fetch(&self.pool);

        let mut fields = BTreeMap::new();
        while let Some(row) = rows.try_next().await? {
            let (month, grid) = (parse(&row.month)?, &grids[&row.grid].0);
            let gridded = match fields.entry(parse(&row.input)?) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Sst {
                    field: Field::new(&row.product, grid.clone()),
                    poles: BTreeMap::new(),
                }),
            };
            if gridded.field.product != row.product || gridded.field.grid() != grid {
                return Err(Error::Encoding(format!("{} has two products or grids", row.input)));
            }
            let planes = packed::decompress(&row.cells)?;
            gridded.field.insert(month, cells::from_planes(&planes, grid.cells())?);
            if let (Some(west), Some(east), Some(coverage)) = (row.west, row.east, row.coverage) {
                gridded.poles.insert(month, Poles { west, east, coverage });
            }
        }
        Ok(fields)
    }
}
