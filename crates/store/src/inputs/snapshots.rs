use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use climate::{Inputs, Month};
use serde::Deserialize;
use sqlx::PgExecutor;
use sqlx::types::Json;

use super::{InputKey, NewFrame};
use crate::{Error, Result, Store, changes};

pub type SnapshotId = i64;

/// The revisions that make up a snapshot, by their ids.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Manifest {
    pub frames: BTreeSet<i64>,
    pub series: BTreeSet<i64>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Snapshot {
    pub id: SnapshotId,
    /// Where the index comes from.
    pub product: String,
    pub sample: bool,
    /// The newest month of the SST.
    pub newest: Month,
    pub created_at: DateTime<Utc>,
}

impl Store {
    /// Stores what has changed, and names exactly these inputs.
    pub async fn put_inputs(&self, inputs: &Inputs) -> Result<Manifest> {
        let no_poles = BTreeMap::new();
        let mut fields = vec![(InputKey::Sst, &inputs.sst.field, &inputs.sst.poles)];
        if let Some(check) = &inputs.sst_check {
            fields.push((InputKey::SstCheck, &check.field, &check.poles));
        }
        for (name, field) in &inputs.fields {
            fields.push((InputKey::Field(name.clone()), field, &no_poles));
        }
        let (mut manifest, mut batch) = (Manifest::default(), self.begin_frames().await?);
        for (input, field, poles) in fields {
            for (month, map) in field.iter().collect::<Vec<_>>() {
                let poles = poles.get(&month).copied();
                let frame = NewFrame { month, grid: field.grid(), map, poles };
                manifest.frames.insert(batch.put(&input, &field.product, frame).await?.id);
            }
        }
        batch.commit().await?;
        for (name, series) in &inputs.series {
            let input = InputKey::Series(name.clone());
            manifest.series.insert(self.put_series(&input, series).await?.id);
        }
        if let Some(observed) = &inputs.observed {
            manifest.series.insert(self.put_series(&InputKey::Observed, observed).await?.id);
        }
        for (system, forecasts) in &inputs.coupled {
            manifest.series.insert(self.put_coupled(system, forecasts).await?.id);
        }
        Ok(manifest)
    }

    /// Refuses an index other than the one that this database already holds.
    pub async fn check_index_product(&self, product: &str, sample: bool) -> Result<()> {
        check_product(self.newest_snapshot().await?.as_ref(), product, sample)
    }

    /// Makes `manifest` the current snapshot and has the predictor plan from it, unless it is the
    /// current one already. Ingest calls this after a whole pass.
    pub async fn start_cycle(&self, manifest: &Manifest, sample: bool) -> Result<SnapshotId> {
        let frames: Vec<i64> = manifest.frames.iter().copied().collect();
        let series: Vec<i64> = manifest.series.iter().copied().collect();
        let mut transaction = self.begin_exclusive().await?;
        let (product, newest): (String, String) = sqlx::query_as(
            "select coalesce(
                 (select product from series where id = any($2) and input = 'observed'), product
             ), month
             from frames where id = any($1) and input = 'sst' and west is not null
             order by month desc limit 1",
        )
        .bind(&frames)
        .bind(&series)
        .fetch_optional(&mut *transaction)
        .await?
        .ok_or(Error::NoSst)?;
        let current = newest_snapshot(&mut *transaction).await?;
        check_product(current.as_ref(), &product, sample)?;

        let added = sqlx::query_scalar(
            "insert into snapshots (frames, series, product, sample, newest, newest_init)
             select $1, $2, $3, $4, $5, coalesce((
                 select max(month) from series, json_object_keys(content::json) month
                 where id = any($2) and input = 'observed' and month <= $5
             ), $5) where not exists (
                 select from snapshots where id = $6 and frames = $1 and series = $2
             ) returning id",
        )
        .bind(&frames)
        .bind(&series)
        .bind(product)
        .bind(sample)
        .bind(newest)
        .bind(current.as_ref().map(|snapshot| snapshot.id))
        .fetch_optional(&mut *transaction)
        .await?;
        if added.is_some() {
            crate::runs::request_cycle(&mut *transaction).await?;
            changes::announce(&mut *transaction).await?;
        }
        transaction.commit().await?;
        added.or(current.map(|snapshot| snapshot.id)).ok_or(Error::NoSnapshot)
    }

    pub async fn newest_snapshot(&self) -> Result<Option<Snapshot>> {
        newest_snapshot(&self.pool).await
    }
}

async fn newest_snapshot(executor: impl PgExecutor<'_>) -> Result<Option<Snapshot>> {
    let snapshot: Option<Json<Snapshot>> = sqlx::query_scalar(
        "select to_json(s) from (
             select id, product, sample, newest, created_at from snapshots order by id desc limit 1
         ) s",
    )
    .fetch_optional(executor)
    .await?;
    Ok(snapshot.map(|snapshot| snapshot.0))
}

fn check_product(held: Option<&Snapshot>, product: &str, sample: bool) -> Result<()> {
    let name = |product: &str, sample| {
        if sample { format!("the sample ({product})") } else { product.to_owned() }
    };
    match held {
        Some(held) if (held.product.as_str(), held.sample) != (product, sample) => {
            let (held, given) = (name(&held.product, held.sample), name(product, sample));
            Err(Error::SecondIndex { held, given })
        }
        _ => Ok(()),
    }
}
