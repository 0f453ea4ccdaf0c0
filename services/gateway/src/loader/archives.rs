//! Reads the published outlooks of every predictand.

use std::collections::BTreeMap;

use climate::{Month, Predictand};
use evaluation::{Archive, IssuedOutlook, Withdrawal};
use pipeline::Method;
use store::{OutlookRecord, Published, SnapshotId, Store};

/// Outlooks never change, so it remembers them and reads only those that are new.
#[derive(Default)]
pub struct ArchiveLoader {
    pub archives: BTreeMap<Predictand, Archive>,
    last_issue: i64,
    withdrawals: BTreeMap<i64, store::Withdrawal>,
    /// The snapshot of each issue of the DMI, by its method, init and revision.
    snapshots: BTreeMap<(Method, Month, Option<u32>), SnapshotId>,
}

impl ArchiveLoader {
    /// Answers whether anything has changed.
    pub async fn read(&mut self, store: &Store) -> store::Result<bool> {
        let withdrawals = store.withdrawals().await?;
        // A withdrawal changes an issue that has been read, and is rare, so all are read again.
        let start = if withdrawals == self.withdrawals { self.last_issue } else { 0 };
        let published = store.outlooks_after(start).await?;
        if start == 0 {
            self.archives.clear();
        }
        self.withdrawals = withdrawals;
        let changed = !published.is_empty();
        published.into_iter().for_each(|published| self.add(published));
        Ok(changed)
    }

    /// The snapshot and init of the DMI's outlook that is served.
    pub fn current(&self) -> Option<(SnapshotId, Month)> {
        let IssuedOutlook { outlook, revision, .. } =
            self.archives.get(&Predictand::DMI)?.current()?;
        Some((self.snapshots[&(outlook.method.clone(), outlook.init, *revision)], outlook.init))
    }

    fn add(&mut self, Published { issue, outlook }: Published) {
        let OutlookRecord { id, predictand, issued_at, retrospective, sample, main, .. } = issue;
        self.last_issue = id;
        let withdrawal = self.withdrawals.get(&id).cloned();
        let withdrawal = withdrawal
            .map(|store::Withdrawal { reason, withdrawn_at }| Withdrawal { reason, withdrawn_at });
        let revision = Some(issue.revision);
        if predictand == Predictand::DMI {
            self.snapshots.insert((issue.method, issue.init, revision), issue.snapshot);
        }
        self.archives.entry(predictand).or_default().add(
            IssuedOutlook { outlook, issued_at, revision, retrospective, sample, withdrawal },
            main,
        );
    }
}
