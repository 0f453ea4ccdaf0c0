use std::collections::BTreeMap;
use std::fmt;

use chrono::{DateTime, Utc};
use climate::Predictand;
use pipeline::{Outlook, Plan};
use serde::{Deserialize, Serialize};
use sqlx::PgExecutor;

use crate::stored::{self, Format};
use crate::{Result, RunId, SnapshotId, Store, unreadable};

/// Why a run exists, from the most urgent to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// The monthly outlook.
    Outlook,
    /// A second outlook by another method.
    Companion,
    /// Asked for through the API.
    Request,
    /// Hindcasts that no outlook needs yet.
    Backfill,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunState {
    Waiting,
    Running,
    /// One of its jobs keeps killing its worker. Its finished work is kept for a retry.
    Parked,
    Done,
    Failed,
    Cancelled,
    /// Newer data or other settings made it pointless.
    Superseded,
}

impl RunState {
    /// Whether it will go on by itself.
    pub fn is_unfinished(self) -> bool {
        matches!(self, Self::Waiting | Self::Running)
    }
}

impl fmt::Display for Purpose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for RunState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct RunRecord {
    pub id: RunId,
    pub purpose: Purpose,
    pub state: RunState,
    pub snapshot: SnapshotId,
    #[serde(deserialize_with = "stored::field::<stored::Plan, _, _>")]
    pub plan: Plan,
    pub method_version: u32,
    /// The version of the program that planned it.
    pub release: String,
    /// Unknown until the run has started.
    pub folds: Option<u32>,
    pub screened: u32,
    pub fitted: u32,
    pub error: Option<String>,
    /// The predictands of its plan that it could not forecast, each with the reason.
    pub left_out: BTreeMap<Predictand, String>,
    /// Its hindcasts and surveys have been deleted.
    pub pruned: bool,
    pub created_at: DateTime<Utc>,
    pub started_at: Option<DateTime<Utc>>,
    pub finished_at: Option<DateTime<Utc>>,
}

impl RunRecord {
    pub(super) fn read(format: i32, json: &str) -> Result<Self> {
        Format::RUN.check(format)?;
        Ok(serde_json::from_str(json)?)
    }
}

/// What [`RunRecord::read`] takes, from the row `r`.
macro_rules! columns {
    () => {
        "format, (to_jsonb(r) - 'outlook' - 'edition')::text"
    };
}
pub(super) use columns;

/// The runs that a literal SQL clause selects, with one value as `$1`.
macro_rules! runs {
    ($executor:expr, $clause:literal $(, $value:expr)?) => {{
        let query = concat!("select id, ", columns!(), " from runs r ", $clause);
        let rows: Vec<(RunId, i32, String)> =
            sqlx::query_as(query)$(.bind($value))?.fetch_all($executor).await?;
        rows.into_iter().filter_map(|(id, format, json)| {
            unreadable::skip("runs", id, RunRecord::read(format, &json))
        })
    }};
}

pub(super) async fn find(executor: impl PgExecutor<'_>, id: RunId) -> Result<Option<RunRecord>> {
    Ok(runs!(executor, "where id = $1", id).next())
}

pub(super) async fn unfinished(executor: impl PgExecutor<'_>) -> Result<Vec<RunRecord>> {
    Ok(runs!(executor, "where state in ('waiting', 'running') order by id").collect())
}

impl Store {
    pub async fn run(&self, id: RunId) -> Result<Option<RunRecord>> {
        find(&self.pool, id).await
    }

    /// Those that are waiting or running, oldest first.
    pub async fn unfinished_runs(&self) -> Result<Vec<RunRecord>> {
        unfinished(&self.pool).await
    }

    /// Newest first.
    pub async fn recent_runs(&self, limit: u32) -> Result<Vec<RunRecord>> {
        Ok(runs!(&self.pool, "order by id desc limit $1", i64::from(limit)).collect())
    }

    /// The parked ones, then the others that have ended, the last to end first.
    pub async fn ended_runs(&self, limit: u32) -> Result<Vec<RunRecord>> {
        let limit = i64::from(limit);
        Ok(runs!(
            &self.pool,
            "where finished_at is not null order by state <> 'parked', finished_at desc limit $1",
            limit
        )
        .collect())
    }

    /// The run of the last monthly outlook, whatever has become of it.
    pub async fn outlook_run(&self) -> Result<Option<RunRecord>> {
        Ok(runs!(&self.pool, "where purpose = 'outlook' order by id desc limit 1").next())
    }

    /// What a requested run issued, whether or not it entered the archive.
    pub async fn requested_outlook(&self, run: RunId) -> Result<Option<Outlook>> {
        let query = "select outlook from runs where id = $1 and outlook is not null";
        let json: Option<String> =
            sqlx::query_scalar(query).bind(run).fetch_optional(&self.pool).await?;
        json.map(|json| stored::from_json::<stored::Outlook, _>(&json)).transpose()
    }
}
