//! Every outlook ever published.

use std::sync::Arc;

use chrono::{DateTime, SecondsFormat, Utc};
use climate::Month;
use formats::row;
use formats::write::{Cell, Table};
use pipeline::Method;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Clock, Issue, OutlookReply, Page, Status};
use crate::Reply;

/// Newest first: by init, then by revision.
#[derive(Debug, Clone, Default)]
pub struct Archive(Vec<Arc<Issue>>);

impl FromIterator<Arc<Issue>> for Archive {
    fn from_iter<I: IntoIterator<Item = Arc<Issue>>>(issues: I) -> Self {
        let mut issues = Vec::from_iter(issues);
        issues.sort_by_key(|issue| {
            std::cmp::Reverse((issue.outlook.init, issue.issued_at, issue.revision))
        });
        Self(issues)
    }
}

impl Archive {
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Issue> {
        self.0.iter().map(|issue| &**issue)
    }

    pub fn of<'a>(&'a self, method: &Method) -> impl DoubleEndedIterator<Item = &'a Issue> {
        self.all().filter(move |issue| issue.outlook.method == *method)
    }

    pub fn reply<'a>(&self, issue: &'a Issue, clock: Clock) -> OutlookReply<'a> {
        let newest = self.of(&issue.outlook.method).next();
        OutlookReply::new(issue, clock, newest.is_some_and(|newest| !std::ptr::eq(newest, issue)))
    }
}

/// Revisions of outlooks, newest first.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ArchivePage {
    #[serde(flatten)]
    pub page: Page,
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
    pub status: Status,
    /// Whether a newer revision or a newer init exists.
    pub superseded: bool,
    /// Computed when a newer month was already observed, and so never scored as issued.
    pub retrospective: bool,
    /// Whether its skill is overstated, because predictors were chosen on the years scored.
    pub in_sample: bool,
    #[schema(example = "positive watch")]
    pub alert: String,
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
            superseded: reply.superseded,
            retrospective: reply.retrospective,
            in_sample: reply.outlook.in_sample,
            alert: reply.alert.describe(),
            headline: reply.headline,
            address: reply.address,
        }
    }
}

impl Reply for ArchivePage {
    fn table(&self) -> Table {
        let row = |entry: &ArchiveEntry| {
            let issued_at = entry.issued_at.to_rfc3339_opts(SecondsFormat::Secs, true);
            let mut row =
                row![Cell::text(entry.init), entry.revision, Cell::text(&entry.method), issued_at];
            row.extend(row![
                Cell::text(entry.status),
                entry.superseded,
                entry.retrospective,
                entry.in_sample
            ]);
            row.extend(row![&*entry.alert, &*entry.headline, entry.address.as_deref()]);
            row
        };
        let columns = "init,revision,method,issued_at,status,superseded,retrospective,in_sample,\
                       alert,headline,address";
        Table::new(columns, self.outlooks.iter().map(row))
    }
}
