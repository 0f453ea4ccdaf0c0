//! A real, empty database for each test.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use sqlx::{AssertSqlSafe, Connection, PgConnection};

use crate::{Cluster, Store};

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
