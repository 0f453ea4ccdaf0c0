//! Every outlook ever published.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use climate::Month;
use pipeline::Method;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Clock, Issue, OutlookReply, Portion, Status, Withdrawal};
use crate::row;
use crate::write::{Cell, Table};
use crate::{Reply, words};

#[derive(Debug, Clone, Default)]
pub struct Archive {
    /// Newest first: by init, then by revision.
    issues: Vec<Arc<Issue>>,
    /// What the monthly cycles published, in that order.
    monthly: Vec<Arc<Issue>>,
}

impl Archive {
    /// Issues come in the order of publication. `monthly` marks the monthly cycle's own outlook.
    pub fn add(&mut self, issue: Issue, monthly: bool) {
        let issue = Arc::new(issue);
        let place = self.issues.partition_point(|other| other.outlook.init > issue.outlook.init);
        self.issues.insert(place, issue.clone());
        if monthly {
            self.monthly.push(issue);
        }
    }

    /// What the last monthly cycle published that still stands.
    pub fn current(&self) -> Option<&Issue> {
        first_standing(self.monthly.iter().rev().map(|issue| &**issue))
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Issue> {
        self.issues.iter().map(|issue| &**issue)
    }

    pub fn of<'a>(&'a self, method: &Method) -> impl DoubleEndedIterator<Item = &'a Issue> {
        self.all().filter(move |issue| issue.outlook.method == *method)
    }

    pub fn newest(&self, method: &Method) -> Option<&Issue> {
        self.current()
            .filter(|issue| issue.outlook.method == *method)
            .or_else(|| first_standing(self.of(method)))
    }

    /// One revision, or else the last that still stands.
    pub fn find(&self, method: &Method, init: Month, revision: Option<u32>) -> Option<&Issue> {
        let first = self.issues.partition_point(|issue| issue.outlook.init > init);
        let of_init = self.issues[first..].iter().take_while(|issue| issue.outlook.init == init);
        let of_method =
            of_init.map(|issue| &**issue).filter(|issue| issue.outlook.method == *method);
        first_standing(of_method.filter(|issue| revision.is_none() || issue.revision == revision))
    }

    /// A later monthly outlook also supersedes the methods that were not issued again.
    pub fn reply<'a>(&self, issue: &'a Issue, clock: Clock) -> OutlookReply<'a> {
        let replaced = self.newest(&issue.outlook.method).is_some_and(|newest| {
            let stands_in = issue.withdrawal.is_some() && newest.issued_at < issue.issued_at;
            !std::ptr::eq(newest, issue) && !stands_in
        });
        let overtaken = self.current().is_some_and(|now| now.outlook.init > issue.outlook.init);
        let reply = OutlookReply::new(issue, clock, replaced || overtaken);
        let is_current = self.current().is_some_and(|current| std::ptr::eq(current, issue));
        match self.monthly.last().filter(|last| is_current && !std::ptr::eq(&***last, issue)) {
            Some(withdrawn) => reply.in_place_of(withdrawn),
            None => reply,
        }
    }
}

/// The first that has not been withdrawn, or else the first of all.
fn first_standing<'a>(issues: impl Iterator<Item = &'a Issue>) -> Option<&'a Issue> {
    issues.min_by_key(|issue| issue.withdrawal.is_some())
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
    /// Null unless it has been withdrawn.
    pub withdrawal: Option<Withdrawal>,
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
            withdrawal: reply.withdrawal.cloned(),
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
            row.extend(row![entry.withdrawal.as_ref().map(|withdrawal| &*withdrawal.reason)]);
            row
        };
        let columns = "init,revision,method,issued_at,status,superseded,retrospective,in_sample,\
                       alert,headline,address,withdrawal_reason";
        Table::new(columns, self.outlooks.iter().map(row))
    }
}
