//! Every outlook ever published.

use std::sync::Arc;

use climate::{CalendarMonth, Month};
use pipeline::Method;

use super::outlook::IssuedOutlook;

#[derive(Debug, Clone, Default)]
pub struct Archive {
    /// Newest first: by init, then by revision.
    issues: Vec<Arc<IssuedOutlook>>,
    /// What the monthly cycles published, in that order.
    monthly: Vec<Arc<IssuedOutlook>>,
}

impl Archive {
    /// Issues come in the order of publication. `monthly` marks the monthly cycle's own outlook.
    pub fn add(&mut self, issue: IssuedOutlook, monthly: bool) {
        let issue = Arc::new(issue);
        let place = self.issues.partition_point(|other| other.outlook.init > issue.outlook.init);
        self.issues.insert(place, issue.clone());
        if monthly {
            self.monthly.push(issue);
        }
    }

    /// What the last monthly cycle published that still stands.
    pub fn current(&self) -> Option<&IssuedOutlook> {
        first_standing(self.monthly.iter().rev().map(|issue| &**issue))
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = &IssuedOutlook> {
        self.issues.iter().map(|issue| &**issue)
    }

    pub fn of<'a>(&'a self, method: &Method) -> impl DoubleEndedIterator<Item = &'a IssuedOutlook> {
        self.all().filter(move |issue| issue.outlook.method == *method)
    }

    pub fn newest(&self, method: &Method) -> Option<&IssuedOutlook> {
        self.current()
            .filter(|issue| issue.outlook.method == *method)
            .or_else(|| first_standing(self.of(method)))
    }

    /// The newest from one month of the year that still stands.
    pub fn newest_from(&self, method: &Method, init: CalendarMonth) -> Option<&IssuedOutlook> {
        first_standing(self.of(method).filter(|issue| issue.outlook.init.calendar() == init))
    }

    /// One revision, or else the last that still stands.
    pub fn find(
        &self,
        method: &Method,
        init: Month,
        revision: Option<u32>,
    ) -> Option<&IssuedOutlook> {
        let first = self.issues.partition_point(|issue| issue.outlook.init > init);
        let of_init = self.issues[first..].iter().take_while(|issue| issue.outlook.init == init);
        let of_method =
            of_init.map(|issue| &**issue).filter(|issue| issue.outlook.method == *method);
        first_standing(of_method.filter(|issue| revision.is_none() || issue.revision == revision))
    }

    /// A later monthly outlook also supersedes the methods that were not issued again.
    pub fn is_superseded(&self, issue: &IssuedOutlook) -> bool {
        let replaced = self.newest(&issue.outlook.method).is_some_and(|newest| {
            let stands_in = issue.withdrawal.is_some() && newest.issued_at < issue.issued_at;
            !std::ptr::eq(newest, issue) && !stands_in
        });
        let overtaken = self.current().is_some_and(|now| now.outlook.init > issue.outlook.init);
        replaced || overtaken
    }

    /// The withdrawn outlook in whose place `issue` is served, if any.
    pub fn stands_in_for(&self, issue: &IssuedOutlook) -> Option<&IssuedOutlook> {
        let is_current = self.current().is_some_and(|current| std::ptr::eq(current, issue));
        let last: &IssuedOutlook = self.monthly.last()?;
        (is_current && !std::ptr::eq(last, issue)).then_some(last)
    }
}

/// The first that has not been withdrawn, or else the first of all.
fn first_standing<'a>(
    issues: impl Iterator<Item = &'a IssuedOutlook>,
) -> Option<&'a IssuedOutlook> {
    issues.min_by_key(|issue| issue.withdrawal.is_some())
}
