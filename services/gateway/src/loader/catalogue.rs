//! Reads what has been published of one predictand.

use std::collections::BTreeMap;
use std::sync::Arc;

use api::figure::why::AnomalyMap;
use climate::{CalendarMonth, Month, Predictand};
use evaluation::{Archive, Clock, ForecastSystem, IssuedOutlook, TrackRecords, Withdrawal};
use pipeline::{Forecast, Method, Survey};
use store::{HindcastSet, Published, Purpose, RunId, RunRecord, RunState, SnapshotId, Store};

use crate::catalogue::Catalogue;

/// Results never change, so it remembers them and reads only what is new.
#[derive(Default)]
pub struct CatalogueLoader {
    predictand: Predictand,
    archive: Archive,
    last_issue: i64,
    withdrawals: BTreeMap<i64, store::Withdrawal>,
    /// The snapshot of each issue, by its method, init and revision.
    snapshots: BTreeMap<(Method, Month, Option<u32>), SnapshotId>,
    /// With the snapshot that it was read from.
    ocean: Option<(SnapshotId, Arc<AnomalyMap>)>,
    hindcasts: BTreeMap<(Method, RunId), Vec<Forecast>>,
    surveys: BTreeMap<(CalendarMonth, CalendarMonth, RunId), Arc<Survey>>,
}

impl CatalogueLoader {
    pub fn new(predictand: Predictand) -> Self {
        Self { predictand, ..Self::default() }
    }

    /// `None` until the predictand has data.
    pub async fn read(
        &mut self,
        store: &Store,
        runs: &[RunRecord],
        clock: Clock,
    ) -> store::Result<Option<Catalogue>> {
        self.read_archive(store).await?;
        let (cycle, Some(snapshot)) =
            (store.cycle(self.predictand).await?, store.newest_snapshot().await?)
        else {
            return Ok(None);
        };
        let (planned_method, planned_index) =
            cycle.map(|cycle| (cycle.method, cycle.observed_index)).unzip();
        let current = self.archive.current().map(|issue| &issue.outlook);
        // Data that give no index must not take the last outlook off the air.
        let last_index = current.map(|outlook| pipeline::ObservedIndex {
            index: outlook.index.clone(),
            months: outlook.recent.clone(),
        });
        let Some(index) = planned_index.flatten().or(last_index) else { return Ok(None) };
        let method =
            current.map(|outlook| outlook.method.clone()).or(planned_method).unwrap_or_default();
        let sets = store.hindcast_sets(self.predictand).await?;
        Ok(Some(Catalogue {
            sample: snapshot.sample,
            track_records: Arc::new(TrackRecords::by_method(&self.archive, &index)),
            index: Arc::new(index),
            archive: self.archive.clone(),
            hindcasts: self.hindcasts(store, &sets, &method).await?,
            awaited: awaited(runs.iter().filter(|run| run.plan.main() == self.predictand), &sets),
            surveys: self.surveys(store).await?,
            ocean: self.ocean.as_ref().map(|(_, map)| map.clone()),
            clock,
            method,
        }))
    }

    async fn read_archive(&mut self, store: &Store) -> store::Result<()> {
        let withdrawals = store.withdrawals().await?;
        // A withdrawal changes an issue that has been read, and is rare, so all are read again.
        let start = if withdrawals == self.withdrawals { self.last_issue } else { 0 };
        let published = store.outlooks_after(start).await?;
        if start == 0 {
            self.archive = Archive::default();
        }
        for Published { issue, outlook } in published {
            self.last_issue = issue.id;
            if issue.predictand != self.predictand {
                continue;
            }
            let store::OutlookRecord {
                id, issued_at, revision, retrospective, sample, main, ..
            } = issue;
            let withdrawal = withdrawals.get(&id).cloned();
            let withdrawal = withdrawal.map(|store::Withdrawal { reason, withdrawn_at }| {
                Withdrawal { reason, withdrawn_at }
            });
            let revision = Some(revision);
            self.snapshots.insert((issue.method, issue.init, revision), issue.snapshot);
            self.archive.add(
                IssuedOutlook { outlook, issued_at, revision, retrospective, sample, withdrawal },
                main,
            );
        }
        self.withdrawals = withdrawals;
        self.read_ocean(store).await
    }

    async fn read_ocean(&mut self, store: &Store) -> store::Result<()> {
        let Some(IssuedOutlook { outlook, revision, .. }) = self.archive.current() else {
            return Ok(());
        };
        let (init, snapshot) =
            (outlook.init, self.snapshots[&(outlook.method.clone(), outlook.init, *revision)]);
        if self.ocean.as_ref().is_none_or(|(read, map)| (*read, map.month) != (snapshot, init)) {
            let sst = store.load_sst_of(snapshot, init.calendar()).await?;
            self.ocean =
                sst.and_then(|sst| Some((snapshot, Arc::new(AnomalyMap::new(&sst, init)?))));
        }
        Ok(())
    }

    async fn hindcasts(
        &mut self,
        store: &Store,
        sets: &[HindcastSet],
        main: &Method,
    ) -> store::Result<Arc<[Forecast]>> {
        self.hindcasts
            .retain(|(method, run), _| sets.iter().any(|s| (&s.method, &s.run) == (method, run)));
        let mut sets: Vec<&HindcastSet> = sets.iter().collect();
        sets.sort_by_key(|set| set.method != *main);
        let mut served = Vec::new();
        for HindcastSet { method, init_month, run, .. } in sets {
            let key = (method.clone(), *run);
            if !self.hindcasts.contains_key(&key) {
                self.hindcasts.insert(key.clone(), store.hindcasts(*run, method).await?);
            }
            served.extend(
                self.hindcasts[&key].iter().filter(|f| f.init.calendar() == *init_month).cloned(),
            );
        }
        Ok(served.into())
    }

    async fn surveys(&mut self, store: &Store) -> store::Result<Vec<Arc<Survey>>> {
        let listed = store.survey_list(self.predictand).await?;
        self.surveys.retain(|key, _| listed.contains(key));
        for key @ (init, target, run) in listed {
            if !self.surveys.contains_key(&key) {
                let survey = store.survey(run, init, target).await?;
                self.surveys.extend(survey.map(|survey| (key, Arc::new(survey))));
            }
        }
        Ok(self.surveys.values().cloned().collect())
    }
}

/// The hindcasts that are planned but missing: their run is unfinished, or it has stopped and no
/// earlier run's are served.
fn awaited<'a>(
    runs: impl Iterator<Item = &'a RunRecord>,
    sets: &[HindcastSet],
) -> Vec<(ForecastSystem, CalendarMonth)> {
    let mut awaited = Vec::new();
    for RunRecord { plan, state, .. } in runs.filter(|run| run.purpose != Purpose::Request) {
        let stopped = matches!(state, RunState::Parked | RunState::Failed | RunState::Cancelled);
        for init in plan.inits.iter() {
            let fills = |set: &HindcastSet| {
                (&set.method, set.protocol, set.init_month) == (&plan.method, plan.protocol, init)
            };
            if state.is_unfinished() || (stopped && !sets.iter().any(fills)) {
                let of = |method| (ForecastSystem { method, protocol: plan.protocol }, init);
                awaited.extend(plan.methods().into_iter().map(of));
            }
        }
    }
    awaited
}
