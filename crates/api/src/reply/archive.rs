//! Every outlook ever published.

use chrono::{DateTime, Utc};
use climate::Month;
use evaluation::{Status, Withdrawal};
use pipeline::Method;
use serde::Serialize;
use utoipa::ToSchema;

use super::{OutlookReply, Pagination};
use crate::table::Table;
use crate::{Reply, schema, words};

/// Revisions of outlooks, newest first.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ArchivePage {
    #[serde(flatten)]
    pub page: Pagination,
    pub outlooks: Vec<ArchiveEntry>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ArchiveEntry {
    #[schema(value_type = String, example = "2026-07")]
    pub init: Month,
    pub revision: Option<u32>,
    #[schema(value_type = String, example = "blend")]
    pub method: Method,
    pub issued_at: DateTime<Utc>,
    #[schema(value_type = schema::Status)]
    pub status: Status,
    /// Null unless it has been withdrawn.
    #[schema(value_type = Option<schema::Withdrawal>)]
    pub withdrawal: Option<Withdrawal>,
    /// Whether a newer revision or a newer init exists.
    pub superseded: bool,
    /// Computed when a newer month was already observed, and so never scored as issued.
    pub retrospective: bool,
    /// Whether its skill is overstated, because predictors were chosen on the years scored.
    pub in_sample: bool,
    #[schema(example = "positive watch")]
    pub alert: Option<String>,
    pub headline: String,
    /// Where this revision stays for good.
    pub address: Option<String>,
}

impl From<OutlookReply<'_>> for ArchiveEntry {
    fn from(reply: OutlookReply) -> Self {
        Self {
            init: reply.outlook.init,
            revision: reply.revision,
            method: reply.outlook.method.clone(),
            issued_at: reply.issued_at,
            status: reply.status,
            withdrawal: reply.withdrawal.cloned(),
            superseded: reply.superseded,
            retrospective: reply.retrospective,
            in_sample: reply.outlook.in_sample,
            alert: words::alert(reply.outlook),
            headline: reply.headline,
            address: reply.address,
        }
    }
}

impl Reply for ArchivePage {
    fn table(&self) -> Table {
        Table::of(&self.outlooks)
            .column("init", |entry| entry.init)
            .column("revision", |entry| entry.revision)
            .column("method", |entry| &entry.method)
            .column("issued_at", |entry| entry.issued_at)
            .column("status", |entry| entry.status)
            .column("superseded", |entry| entry.superseded)
            .columns(["retrospective", "in_sample"], |entry| [entry.retrospective, entry.in_sample])
            .column("alert", |entry| entry.alert.as_ref())
            .column("headline", |entry| &entry.headline)
            .column("address", |entry| entry.address.as_ref())
            .column("withdrawal_reason", |entry| Some(&entry.withdrawal.as_ref()?.reason))
            .build()
    }
}
