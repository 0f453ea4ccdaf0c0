//! A real, empty database for each test.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use climate::{CoupledSystem, Inputs};
use local_postgres::Cluster;
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use crate::{IndexValues, InputKey, Manifest, PackedFrame, Result, Store};

/// One per test process. It stops, and deletes its files, when the process ends.
static CLUSTER: LazyLock<Cluster> = LazyLock::new(|| {
    let folder = tempfile::Builder::new().prefix("iod-test-").tempdir_in("/tmp");
    Cluster::launch(&folder.expect("a temporary folder").keep(), true)
        .unwrap_or_else(|error| panic!("{error}"))
});

pub struct TestDatabase {
    pub store: Store,
    /// For `DATABASE_URL`.
    pub url: String,
}

impl TestDatabase {
    /// With the schema.
    pub async fn new() -> Self {
        let database = Self::unmigrated().await;
        database.store.migrate().await.expect("the migrations run");
        database
    }

    pub async fn unmigrated() -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("test_{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let mut admin = PgConnection::connect(&CLUSTER.url()).await.expect("the cluster answers");
        let create = sqlx::query(AssertSqlSafe(format!("create database {name}")));
        create.execute(&mut admin).await.expect("a new database");
        let url = CLUSTER.url_of(&name);
        Self { store: Store::connect(&url).expect("a valid address"), url }
    }
}

impl Store {
    /// Stores what has changed, and names exactly these inputs.
    pub async fn put_inputs(&self, inputs: &Inputs) -> Result<Manifest> {
        let no_boxes = BTreeMap::new();
        let mut fields = vec![(InputKey::Sst, &inputs.sst.field, &inputs.sst.boxes)];
        if let Some(check) = &inputs.sst_check {
            fields.push((InputKey::SstCheck, &check.field, &check.boxes));
        }
        for (name, field) in &inputs.fields {
            fields.push((InputKey::Field(name.clone()), field, &no_boxes));
        }
        let mut manifest = Manifest::default();
        for (input, field, boxes) in fields {
            let pack = |(month, map)| PackedFrame::new(month, field.grid(), map, boxes.get(&month));
            let frames = field.iter().map(pack).collect::<Result<Vec<_>>>()?;
            let revisions = self.put_frames(&input, &field.product, field.grid(), &frames).await?;
            manifest.frames.extend(revisions.iter().map(|revision| revision.id));
        }
        for (name, series) in &inputs.series {
            let input = InputKey::Series(name.clone());
            manifest.series.insert(self.put_series(&input, series).await?.id);
        }
        if let Some(observed) = &inputs.observed {
            manifest.series.insert(self.put_series(&InputKey::Observed, observed).await?.id);
        }
        for (place, record) in &inputs.rain {
            manifest.series.insert(self.put_rain(place, record, &[]).await?.id);
        }
        for (system, forecasts) in &inputs.coupled {
            manifest.series.insert(
                self.put_coupled(
                    system,
                    &IndexValues::by_init(CoupledSystem {
                        index: forecasts.clone(),
                        ..Default::default()
                    }),
                )
                .await?
                .id,
            );
        }
        Ok(manifest)
    }
}
