use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use climate::Month;
use pipeline::{InputStatus, InputUse, Outlook};
use serde::Deserialize;
use sqlx::PgExecutor;
use sqlx::types::Json;

use super::InputKey;
use crate::error::parse;
use crate::{Error, Result, SnapshotId, Store, changes};

/// The revisions that make up a snapshot, by their ids.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Manifest {
    pub frames: BTreeSet<i64>,
    pub series: BTreeSet<i64>,
    /// The inputs that were asked for and have never been delivered.
    pub missing: BTreeSet<InputKey>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Snapshot {
    pub id: SnapshotId,
    /// Where the index comes from.
    pub product: String,
    pub sample: bool,
    /// The newest month of the SST.
    pub newest: Month,
    /// Whether its months have passed the gate, which came after the first release.
    pub gated: bool,
    pub created_at: DateTime<Utc>,
}

impl Store {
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
             from frames where id = any($1) and input = 'sst' and boxes::text <> '{}'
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
            "insert into snapshots (frames, series, product, sample, newest, newest_init,
                                    missing, gated)
             select $1, $2, $3, $4, $5, coalesce((
                 select max(month) from series, json_object_keys(content::json) month
                 where id = any($2) and input = 'observed' and month <= $5
             ), $5), $7, true where not exists (
                 select from snapshots where (id, frames, series, missing) = ($6, $1, $2, $7)
                     and gated
             ) returning id",
        )
        .bind(&frames)
        .bind(&series)
        .bind(product)
        .bind(sample)
        .bind(newest)
        .bind(current.as_ref().map(|snapshot| snapshot.id))
        .bind(manifest.missing.iter().map(InputKey::to_string).collect::<Vec<_>>())
        .fetch_optional(&mut *transaction)
        .await?;
        if added.is_some() {
            crate::runs::request_cycle(&mut *transaction).await?;
            changes::announce(&mut *transaction).await?;
        }
        transaction.commit().await?;
        added.or(current.map(|snapshot| snapshot.id)).ok_or(Error::NoSnapshot)
    }

    pub async fn manifest(&self, snapshot: SnapshotId) -> Result<Manifest> {
        let query = sqlx::query_as("select frames, series, missing from snapshots where id = $1");
        let (frames, series, missing): (Vec<i64>, Vec<i64>, Vec<String>) =
            query.bind(snapshot).fetch_one(&self.pool).await?;
        Ok(Manifest {
            frames: frames.into_iter().collect(),
            series: series.into_iter().collect(),
            missing: missing.iter().map(|input| parse(input)).collect::<Result<_>>()?,
        })
    }

    /// As it is published: see [`list_missing`].
    pub async fn with_missing_inputs(
        &self,
        snapshot: SnapshotId,
        outlook: Outlook,
    ) -> Result<Outlook> {
        list_missing(&self.pool, snapshot, outlook).await
    }

    pub async fn newest_snapshot(&self) -> Result<Option<Snapshot>> {
        newest_snapshot(&self.pool).await
    }
}

/// Adds to an outlook's inputs, as late, those that its snapshot should have had and lacks.
pub(crate) async fn list_missing(
    executor: impl PgExecutor<'_>,
    snapshot: SnapshotId,
    mut outlook: Outlook,
) -> Result<Outlook> {
    let query = sqlx::query_scalar("select unnest(missing) from snapshots where id = $1");
    let missing: Vec<String> = query.bind(snapshot).fetch_all(executor).await?;
    for input in missing {
        let input: InputKey = parse(&input)?;
        let Some(kind) = input.kind() else { continue };
        let (name, status) = (input.name().to_owned(), InputStatus::Late);
        outlook.inputs.retain(|listed| (&listed.name, listed.kind) != (&name, kind));
        outlook.inputs.push(InputUse {
            name,
            kind,
            product: None,
            first: None,
            newest: None,
            status,
        });
    }
    Ok(outlook)
}

async fn newest_snapshot(executor: impl PgExecutor<'_>) -> Result<Option<Snapshot>> {
    let snapshot: Option<Json<Snapshot>> = sqlx::query_scalar(
        "select to_json(s) from (
             select id, product, sample, newest, gated, created_at
             from snapshots order by id desc limit 1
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
