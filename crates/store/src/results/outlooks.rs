//! The archive. A published outlook never changes; revised data give a new revision.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use climate::{Month, Predictand};
use pipeline::{Method, Outlook};
use sqlx::PgExecutor;

use crate::error::parse;
use crate::stored::{self, Format};
use crate::{Error, Result, RunId, SnapshotId, Store, changes, unreadable};

/// One revision's entry in the archive.
#[derive(Debug, Clone, PartialEq)]
pub struct OutlookRecord {
    /// Rises in the order of publication.
    pub id: i64,
    pub predictand: Predictand,
    pub method: Method,
    pub init: Month,
    /// From 1, for each predictand, method and init.
    pub revision: u32,
    pub issued_at: DateTime<Utc>,
    /// Issued by a monthly cycle with the services' own method. The last such that has not been
    /// withdrawn is the outlook.
    pub main: bool,
    pub sample: bool,
    /// Computed when a newer month was already there.
    pub retrospective: bool,
    pub withdrawn: bool,
    pub run: RunId,
    pub snapshot: SnapshotId,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Published {
    pub issue: OutlookRecord,
    pub outlook: Outlook,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Withdrawal {
    pub reason: String,
    pub withdrawn_at: DateTime<Utc>,
}

#[derive(sqlx::FromRow)]
pub(super) struct Row {
    id: i64,
    predictand: String,
    method: String,
    init: String,
    revision: i32,
    issued_at: DateTime<Utc>,
    main: bool,
    sample: bool,
    retrospective: bool,
    withdrawn: bool,
    run: RunId,
    snapshot: SnapshotId,
    format: i32,
    outlook: String,
}

impl Row {
    fn read(&self) -> Result<Published> {
        let Self { id, issued_at, main, sample, retrospective, withdrawn, run, snapshot, .. } =
            *self;
        Format::OUTLOOK.check(self.format)?;
        let issue = OutlookRecord {
            id,
            predictand: parse(&self.predictand)?,
            method: parse(&self.method)?,
            init: parse(&self.init)?,
            revision: self.revision.unsigned_abs(),
            issued_at,
            main,
            sample,
            retrospective,
            withdrawn,
            run,
            snapshot,
        };
        Ok(Published { issue, outlook: stored::from_json::<stored::Outlook, _>(&self.outlook)? })
    }

    pub(super) fn read_or_skip(self) -> Option<Published> {
        unreadable::skip("outlooks", self.id, self.read())
    }
}

/// A query for [`Row`]s, with a literal SQL clause.
macro_rules! select_outlooks {
    ($clause:literal) => {
        sqlx::query_as::<_, $crate::results::outlooks::Row>(concat!(
            "select * from (
                 select *, id in (select outlook from withdrawals) as withdrawn,
                     (select snapshot from runs where id = run)
                 from outlooks
             ) outlooks ",
            $clause
        ))
    };
}
pub(super) use select_outlooks;

/// The outlook that is served, which is a withdrawn one only if all are.
pub(super) async fn served(
    executor: impl PgExecutor<'_>,
    predictand: Predictand,
) -> Result<Option<Published>> {
    // The later ones stand in for any that cannot be read.
    let query =
        select_outlooks!("where main and predictand = $1 order by withdrawn, id desc limit 3");
    Ok(query
        .bind(predictand.to_string())
        .fetch_all(executor)
        .await?
        .into_iter()
        .find_map(Row::read_or_skip))
}

impl Store {
    /// The outlook that is served.
    pub async fn newest_outlook(&self, predictand: Predictand) -> Result<Option<Published>> {
        served(&self.pool, predictand).await
    }

    /// Whether the last outlook of the DMI that a monthly cycle published is withdrawn.
    pub async fn last_outlook_is_withdrawn(&self) -> Result<bool> {
        let query = sqlx::query_scalar(
            "select exists (select from withdrawals where outlook =
                 (select max(id) from outlooks where main and predictand = $1))",
        );
        Ok(query.bind(Predictand::DMI.to_string()).fetch_one(&self.pool).await?)
    }

    /// One revision, or else the last. Without a method, the main one is preferred.
    pub async fn outlook(
        &self,
        predictand: Predictand,
        method: Option<&Method>,
        init: Month,
        revision: Option<u32>,
    ) -> Result<Option<Published>> {
        let query = select_outlooks!(
            "where (init, predictand) = ($2, $4)
               and ($1 is null or method = $1) and ($3 is null or revision = $3)
             order by main and $1 is null desc, id desc limit 1"
        );
        let query = query.bind(method.map(Method::to_string)).bind(init.to_string());
        let row = query
            .bind(revision.map(i64::from))
            .bind(predictand.to_string())
            .fetch_optional(&self.pool)
            .await?;
        row.as_ref().map(Row::read).transpose()
    }

    /// What was published after the issue with this id, oldest first. 0 gives the whole archive.
    pub async fn outlooks_after(&self, id: i64) -> Result<Vec<Published>> {
        let rows = select_outlooks!("where id > $1 order by id").bind(id).fetch_all(&self.pool);
        Ok(rows.await?.into_iter().filter_map(Row::read_or_skip).collect())
    }

    /// By the id of the issue.
    pub async fn withdrawals(&self) -> Result<BTreeMap<i64, Withdrawal>> {
        let query = sqlx::query_as("select outlook, reason, withdrawn_at from withdrawals");
        let rows: Vec<(i64, _, _)> = query.fetch_all(&self.pool).await?;
        let entry = |(id, reason, withdrawn_at)| (id, Withdrawal { reason, withdrawn_at });
        Ok(rows.into_iter().map(entry).collect())
    }

    /// Marks a revision as wrong, for good. It stays in the archive. With `all_predictands`, so are
    /// the outlooks of the others that were published with it, or later while it was the last.
    /// Gives the number of those.
    pub async fn withdraw(
        &self,
        issue: &OutlookRecord,
        reason: &str,
        all_predictands: bool,
    ) -> Result<usize> {
        let mut transaction = self.begin_exclusive().await?;
        let query = sqlx::query_scalar(
            "insert into withdrawals
             select other.id, $2 from outlooks this, outlooks other
             where this.id = $1 and (other.id = this.id or (
                 $3 and other.main and this.main and other.init = this.init and other.run >= this.run
                 and not exists (
                     select from outlooks later
                     where later.main and later.predictand = this.predictand
                       and later.run > this.run and later.run <= other.run
                 )
             ))
             on conflict do nothing returning outlook",
        );
        let query = query.bind(issue.id).bind(reason).bind(all_predictands);
        let added: Vec<i64> = query.fetch_all(&mut *transaction).await?;
        if added.is_empty() {
            return Err(Error::AlreadyWithdrawn { init: issue.init, revision: issue.revision });
        }
        changes::announce(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(added.iter().filter(|id| **id != issue.id).count())
    }
}
