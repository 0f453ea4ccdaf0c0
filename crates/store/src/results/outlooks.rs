//! The archive. A published outlook never changes; revised data give a new revision.

use chrono::{DateTime, Utc};
use climate::Month;
use pipeline::{Method, Outlook};
use serde::Deserialize;
use sqlx::PgConnection;
use sqlx::types::Json;

use crate::{Result, RunId, SnapshotId, Store};

/// One revision's entry in the archive.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Issue {
    /// Rises in the order of publication.
    pub id: i64,
    pub method: Method,
    pub init: Month,
    /// From 1, for each method and init.
    pub revision: u32,
    pub issued_at: DateTime<Utc>,
    /// Issued by a monthly cycle with the services' own method. The last such is the outlook.
    pub main: bool,
    pub sample: bool,
    /// Computed when a newer month was already there.
    pub retrospective: bool,
    pub run: RunId,
    pub snapshot: SnapshotId,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Published {
    pub issue: Issue,
    pub outlook: Outlook,
}

/// The start of a query for an [`Issue`] and further columns.
macro_rules! select_issue {
    ($rest:literal) => {
        concat!(
            "select json_build_object(
                 'id', o.id, 'method', method, 'init', init, 'revision', revision,
                 'issued_at', issued_at, 'main', main, 'sample', sample,
                 'retrospective', retrospective, 'run', run,
                 'snapshot', (select snapshot from runs where id = run)
             )",
            $rest
        )
    };
}

type Row = (Json<Issue>, String);

fn published((Json(issue), outlook): Row) -> Result<Published> {
    Ok(Published { issue, outlook: serde_json::from_str(&outlook)? })
}

impl Store {
    /// The outlook that the last monthly cycle published.
    pub async fn newest_outlook(&self) -> Result<Option<Published>> {
        let query = select_issue!(", outlook from outlooks o where main order by id desc limit 1");
        sqlx::query_as(query).fetch_optional(&self.pool).await?.map(published).transpose()
    }

    /// One revision, or else the last. Without a method, the main one is preferred.
    pub async fn outlook(
        &self,
        method: Option<&Method>,
        init: Month,
        revision: Option<u32>,
    ) -> Result<Option<Published>> {
        let row = sqlx::query_as(select_issue!(
            ", outlook from outlooks o
             where init = $2 and ($1 is null or method = $1) and ($3 is null or revision = $3)
             order by main and $1 is null desc, id desc limit 1"
        ))
        .bind(method.map(Method::to_string))
        .bind(init.to_string())
        .bind(revision.map(i64::from))
        .fetch_optional(&self.pool);
        row.await?.map(published).transpose()
    }

    /// What was published after the issue with this id, oldest first. 0 gives the whole archive.
    pub async fn outlooks_after(&self, id: i64) -> Result<Vec<Published>> {
        let query = select_issue!(", outlook from outlooks o where id > $1 order by id");
        let rows = sqlx::query_as(query).bind(id).fetch_all(&self.pool).await?;
        rows.into_iter().map(published).collect()
    }
}

/// Publishes a run's outlook, unless it repeats the last one. A requested outlook enters only as
/// the first of an earlier init, with the services' settings, so that it never displaces an issue.
pub(crate) async fn archive(
    connection: &mut PgConnection,
    run: RunId,
    outlook: &Outlook,
) -> Result<Option<u32>> {
    let revision: Option<i32> = sqlx::query_scalar(
        "with earlier as (select revision from outlooks where (method, init) = ($2, $3)),
              now as (select sample, newest_init from snapshots order by id desc limit 1)
         insert into outlooks (method, init, revision, run, main, sample, retrospective, outlook)
         select $2, $3, (select count(*) + 1 from earlier), r.id, purpose = 'outlook',
                now.sample, now.newest_init > $3, $4
         from runs r, now, cycle where r.id = $1 and case purpose
             when 'request' then now.newest_init > $3 and not exists (select from earlier)
                 and plan -> 'settings' = cycle.settings and plan ->> 'protocol' = 'nested'
             else $4 is distinct from (
                 select outlook from outlooks where main = (purpose = 'outlook')
                     and (main or (method, init) = ($2, $3))
                 order by id desc limit 1
             )
         end
         returning revision",
    )
    .bind(run)
    .bind(outlook.method.to_string())
    .bind(outlook.init.to_string())
    .bind(serde_json::to_string(outlook)?)
    .fetch_optional(connection)
    .await?;
    Ok(revision.map(i32::unsigned_abs))
}
