//! Where inputs come from: the state of each source, and of each of its files.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use climate::Month;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

use crate::stored::Format;
use crate::{IndexValues, Result, Store, unreadable};

/// How a source fared. Its texts are fit for anyone to read: they hold no path, address or key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceState {
    /// A provider's feed such as `ersst-v6`, an input given as a file such as `z850`, or `sample`.
    pub name: String,
    pub product: Option<String>,
    /// Only the source of the SST is. The outlook goes ahead without any other.
    pub required: bool,
    /// The last month in its data; for forecasts, their last init.
    pub newest: Option<Month>,
    pub last_attempt: DateTime<Utc>,
    /// Why it is failing or overdue now. `None` once it has recovered.
    pub error: Option<String>,
    /// What else there is to say, such as the result of a cross-check.
    pub note: Option<String>,
}

/// What is known of one file at a provider.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Download {
    pub attempted_at: DateTime<Utc>,
    /// Attempts that have failed since the last success.
    pub failures: u32,
    /// Why the last attempt failed, unless the file simply was not there.
    pub error: Option<String>,
    /// From the last success. A failure leaves it as it was.
    #[serde(rename = "held")]
    pub stored: Option<StoredFile>,
}

/// What was kept of a file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredFile {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    /// The file's own grid, in words.
    pub grid: Option<String>,
    /// The ids of its maps: one for each input that it supplies.
    pub frames: BTreeMap<Month, Vec<i64>>,
    /// A published index, or one start's forecasts by target.
    pub values: IndexValues,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rain: Option<StoredRainFile>,
    /// The last month that had ended, by our clock, when it was read.
    pub read_through: Option<Month>,
}

/// What was kept of a grid of rainfall.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredRainFile {
    /// The ids of its regions' records.
    pub series: BTreeSet<i64>,
    pub newest: Option<Month>,
    /// What was left out.
    pub notices: Vec<String>,
}

/// While it lives, no other process ingests.
pub struct IngestLock {
    connection: PgConnection,
}

fn read<T: DeserializeOwned>(known: Format, format: i32, json: &str) -> Result<T> {
    known.check(format)?;
    Ok(serde_json::from_str(json)?)
}

impl Store {
    /// The SST's source comes first.
    pub async fn sources(&self) -> Result<Vec<SourceState>> {
        let query = "select position, format, state::text from sources order by position";
        let rows: Vec<(i32, i32, String)> = sqlx::query_as(query).fetch_all(&self.pool).await?;
        let state = |(position, format, json): (i32, i32, String)| {
            unreadable::skip("sources", position, read(Format::SOURCE, format, &json))
        };
        Ok(rows.into_iter().filter_map(state).collect())
    }

    /// Replaces the whole list, so that a source that is no longer configured leaves it.
    pub async fn set_sources(&self, states: &[SourceState]) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        sqlx::query("delete from sources").execute(&mut *transaction).await?;
        sqlx::query(
            "insert into sources select position, state, $2
             from json_array_elements($1::json) with ordinality as listed (state, position)",
        )
        .bind(serde_json::to_string(states)?)
        .bind(Format::SOURCE.0)
        .execute(&mut *transaction)
        .await?;
        Ok(transaction.commit().await?)
    }

    pub async fn downloads(&self, source: &str) -> Result<BTreeMap<String, Download>> {
        let query =
            sqlx::query_as("select key, format, record::text from downloads where source = $1");
        let rows: Vec<(String, i32, String)> = query.bind(source).fetch_all(&self.pool).await?;
        let record = |(key, format, json): (String, i32, String)| {
            let record = read(Format::DOWNLOAD, format, &json);
            let record = unreadable::skip("downloads", format_args!("{source} {key}"), record)?;
            Some((key, record))
        };
        Ok(rows.into_iter().filter_map(record).collect())
    }

    pub async fn set_download(&self, source: &str, key: &str, record: &Download) -> Result<()> {
        sqlx::query(
            "insert into downloads values ($1, $2, $3::json, $4)
             on conflict (source, key) do update set (record, format) = ($3::json, $4)",
        )
        .bind(source)
        .bind(key)
        .bind(serde_json::to_string(record)?)
        .bind(Format::DOWNLOAD.0)
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// `None` while another process has the lock. It ends with its connection, so also with a crash.
    pub async fn try_lock_ingest(&self) -> Result<Option<IngestLock>> {
        let mut connection = self.pool.acquire().await?.detach();
        // The server notices within a few minutes if our host has vanished.
        sqlx::query("set tcp_keepalives_idle = 60").execute(&mut connection).await?;
        sqlx::query("set tcp_keepalives_interval = 10").execute(&mut connection).await?;
        let lock = sqlx::query_scalar("select pg_try_advisory_lock(hashtext('iod ingest'))");
        let ours: bool = lock.fetch_one(&mut connection).await?;
        Ok(ours.then_some(IngestLock { connection }))
    }
}

impl IngestLock {
    /// Dropping the lock ends it too, but only once the server has noticed.
    pub async fn end(mut self) -> Result<()> {
        sqlx::query("select pg_advisory_unlock_all()").execute(&mut self.connection).await?;
        Ok(sqlx::Connection::close(self.connection).await?)
    }
}
