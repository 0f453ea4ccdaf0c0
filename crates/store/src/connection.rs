use std::collections::BTreeMap;
use std::time::Duration;

use graphile_worker::WorkerUtils;
use sqlx::migrate::{Migration, Migrator};
use sqlx::postgres::PgPoolOptions;
use sqlx::{Connection, Executor, PgPool};

use crate::{Error, Result};

const MAX_CONNECTIONS: u32 = 8;
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(5);
/// A connection that has just answered is not pinged before its next query.
const TRUSTED_FOR: Duration = Duration::from_millis(200);
/// A client that is frozen or cut off must not keep its locks, ours or the job engine's. And our
/// queries go by keys, so planning each for its values would cost more than running it.
const SESSION: &str =
    "set idle_in_transaction_session_timeout = '15s'; set plan_cache_mode = force_generic_plan";

/// The database. Clones share one pool of connections.
#[derive(Debug, Clone)]
pub struct Store {
    pub(crate) pool: PgPool,
}

impl Store {
    /// Checks the address only. Connections are made, and made again, as they are needed.
    pub fn connect(url: &str) -> Result<Self> {
        let options = PgPoolOptions::new()
            .max_connections(MAX_CONNECTIONS)
            .acquire_timeout(ACQUIRE_TIMEOUT)
            .test_before_acquire(false)
            .before_acquire(|connection, state| {
                Box::pin(async move {
                    if state.idle_for > TRUSTED_FOR {
                        connection.ping().await?;
                    }
                    Ok(true)
                })
            })
            .after_connect(|connection, _| {
                Box::pin(async { connection.execute(SESSION).await.map(drop) })
            });
        Ok(Self { pool: options.connect_lazy(url)? })
    }

    pub fn pool(&self) -> &PgPool {
        &self.pool
    }

    pub async fn ping(&self) -> Result<()> {
        sqlx::query("select 1").execute(&self.pool).await?;
        Ok(())
    }

    /// Brings the schema up to date. Any number of processes may call it at once, and on a current
    /// schema it only reads, so that the services need no right to change it.
    pub async fn migrate(&self) -> Result<()> {
        let mut migrator: Migrator = sqlx::migrate!("../../migrations");
        // The previous release keeps running while the next is rolled out.
        migrator.set_ignore_missing(true);
        let applied = self.applied_migrations().await?;
        let is_applied =
            |own: &Migration| applied.get(&own.version) == Some(&own.checksum.to_vec());
        if migrator.iter().all(is_applied) {
            return Ok(());
        }
        let failed = |error: &dyn ToString| Error::Migration(error.to_string());
        let queue = WorkerUtils::new(self.pool.clone(), "graphile_worker");
        queue.migrate().await.map_err(|error| failed(&error))?;
        migrator.run(&self.pool).await.map_err(|error| failed(&error))
    }

    /// The checksum of each, by its version.
    async fn applied_migrations(&self) -> Result<BTreeMap<i64, Vec<u8>>> {
        const NO_SUCH_TABLE: &str = "42P01";
        let query = sqlx::query_as("select version, checksum from _sqlx_migrations where success");
        match query.fetch_all(&self.pool).await {
            Err(sqlx::Error::Database(error)) if error.code().as_deref() == Some(NO_SUCH_TABLE) => {
                Ok(BTreeMap::new())
            }
            applied => Ok(applied?.into_iter().collect()),
        }
    }
}
