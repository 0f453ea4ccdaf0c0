//! Every outlook ever published.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use climate::Month;
use formats::row;
use formats::write::{Cell, Table};
use pipeline::Method;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Clock, Issue, OutlookReply, Portion, Status};
use crate::{Reply, words};

#[derive(Debug, Clone, Default)]
pub struct Archive {
    /// Newest first: by init, then by revision.
    issues: Vec<Arc<Issue>>,
    /// What the last monthly cycle published.
    current: Option<Arc<Issue>>,
}

impl Archive {
    /// Issues come in the order of publication. `monthly` marks the monthly cycle's own outlook.
    pub fn add(&mut self, issue: Issue, monthly: bool) {
        let issue = Arc::new(issue);
        let place = self.issues.partition_point(|other| other.outlook.init > issue.outlook.init);
        self.issues.insert(place, issue.clone());
        if monthly {
            self.current = Some(issue);
        }
    }

    pub fn current(&self) -> Option<&Issue> {
        self.current.as_deref()
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Issue> {
        self.issues.iter().map(|issue| &**issue)
    }

    pub fn of<'a>(&'a self, method: &Method) -> impl DoubleEndedIterator<Item = &'a Issue> {
        self.all().filter(move |issue| issue.outlook.method == *method)
    }

    pub fn newest(&self, method: &Method) -> Option<&Issue> {
        self.current().filter(|issue| issue.outlook.method == *method).or(self.of(method).next())
    }

    /// One revision, or else the last.
    pub fn find(&self, method: &Method, init: Month, revision: Option<u32>) -> Option<&Issue> {
        let first = self.issues.partition_point(|issue| issue.outlook.init > init);
        let of_init = self.issues[first..].iter().take_while(|issue| issue.outlook.init == init);
        of_init
            .filter(|issue| issue.outlook.method == *method)
            .find(|issue| revision.is_none() || issue.revision == revision)
            .map(|issue| &**issue)
    }

    /// A later monthly outlook also supersedes the methods that were not issued again.
    pub fn reply<'a>(&self, issue: &'a Issue, clock: Clock) -> OutlookReply<'a> {
        let replaced = self.newest(&issue.outlook.method).is_some_and(|n| !std::ptr::eq(n, issue));
        let overtaken = self.current().is_some_and(|now| now.outlook.init > issue.outlook.init);
        OutlookReply::new(issue, clock, replaced || overtaken)
    }
}

/// Revisions of outlooks, newest first.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ArchivePage {
    #[serde(flatten)]
    pub page: Portion,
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
            alert: words::alert(&reply.outlook.alert),
            headline: reply.headline,
            address: reply.address,
        }
    }
}

impl Reply for ArchivePage {
    fn table(&self) -> Table {
        let row = |entry: &ArchiveEntry| {
            let issued_at = words::instant(entry.issued_at);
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
