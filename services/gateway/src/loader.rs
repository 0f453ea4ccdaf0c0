//! Keeps the gateway's memory in step with the database and the calendar.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use api::figure::why::AnomalyMap;
use api::reply::{Source, Sources, Task};
use chrono::Utc;
use climate::{CalendarMonth, Month, Predictand};
use evaluation::{Archive, Clock, ForecastSystem, IssuedOutlook, Status, TrackRecords, Withdrawal};
use pipeline::{Forecast, Method, Survey};
use store::{HindcastSet, Published, Purpose, RunId, RunRecord, RunState, SnapshotId, SourceState};

use crate::app::{App, Operations, PublishedState};
use crate::catalogue::Catalogue;
use crate::routes::runs::describe;

/// How often the progress of runs and the date are looked at.
const TICK: Duration = Duration::from_secs(1);
/// A database that hangs must not keep an outlook from turning stale.
const READ_TIMEOUT: Duration = Duration::from_secs(60);
const RUNS_SHOWN: u32 = 100;

/// Results never change, so it remembers them and reads only what is new.
pub struct Loader {
    app: Arc<App>,
    /// The database's change counter at the last whole load.
    loaded: Option<i64>,
    archive: Archive,
    last_issue: i64,
    withdrawals: BTreeMap<i64, store::Withdrawal>,
    /// The snapshot of each issue, by its method, init and revision.
    snapshots: BTreeMap<(Method, Month, Option<u32>), SnapshotId>,
    /// With the snapshot that it was read from.
    ocean: Option<(SnapshotId, Arc<AnomalyMap>)>,
    task: service::Task,
    failing: bool,
    hindcasts: BTreeMap<(Method, RunId), Vec<Forecast>>,
    surveys: BTreeMap<(CalendarMonth, CalendarMonth, RunId), Arc<Survey>>,
}

impl Loader {
    pub fn new(app: Arc<App>) -> Self {
        let task = service::Task::new(&app.store, "gateway");
        let (loaded, archive, last_issue, withdrawals, snapshots, ocean, hindcasts, surveys) =
            Default::default();
        Self {
            app,
            loaded,
            archive,
            last_issue,
            withdrawals,
            snapshots,
            ocean,
            task,
            failing: true,
            hindcasts,
            surveys,
        }
    }

    pub async fn follow(mut self) -> Infallible {
        let mut changes = self.app.store.watch_changes();
        loop {
            let _changed_or_ticked = tokio::time::timeout(TICK, changes.changed()).await;
            self.refresh().await;
        }
    }

    /// Whatever fails, what was loaded before is still served.
    pub async fn refresh(&mut self) {
        match tokio::time::timeout(READ_TIMEOUT, self.read_database()).await {
            Ok(Ok(())) if std::mem::take(&mut self.failing) => self.task.succeeded().await,
            Ok(Ok(())) => {}
            Ok(Err(error)) if !error.is_outage() && self.app.store.ping().await.is_ok() => {
                // It is tried each second, and one report is enough.
                if !std::mem::replace(&mut self.failing, true) || self.loaded.is_none() {
                    self.task.failed(&error.to_string()).await;
                }
            }
            Ok(Err(_)) | Err(_) => {
                let mut operations = Operations::clone(&self.app.operations.load());
                if std::mem::take(&mut operations.sources.database_reachable) {
                    tracing::warn!("Serving from memory until the database answers again");
                }
                self.app.operations.store(Arc::new(operations));
            }
        }
        let (published, clock) = (self.app.published.load_full(), self.clock());
        let Some(catalogue) = published.catalogues.first() else { return };
        if catalogue.clock != clock {
            self.publish(Some(Catalogue { clock, ..catalogue.clone() }));
        }
        let status = catalogue.archive.current().map(|issue| clock.status(issue, false));
        let stale = matches!(status, Some(Status::Stale | Status::Withdrawn));
        metrics::gauge!("iod_outlook_stale").set(u8::from(stale));
    }

    fn clock(&self) -> Clock {
        Clock { today: Utc::now().date_naive(), grace_days: self.app.settings.grace_days }
    }

    fn publish(&self, catalogue: Option<Catalogue>) {
        self.app.published.store(Arc::new(PublishedState::new(Vec::from_iter(catalogue))));
    }

    /// Runs are read before results, so that a run shown as done has its results served.
    async fn read_database(&mut self) -> store::Result<()> {
        let store = self.app.store.clone();
        let outlook_run = store.outlook_run(Predictand::default()).await?;
        let runs = store.recent_runs(RUNS_SHOWN).await?;
        let counter = Some(store.change_counter().await?);
        let mut outcome = Ok(());
        if self.loaded != counter {
            outcome = self.catalogue().await.map(|catalogue| {
                self.publish(catalogue);
                self.loaded = counter;
            });
        }
        let sources = Sources {
            database_reachable: true,
            sources: store.sources().await?.into_iter().map(source).collect(),
            tasks: store.tasks().await?.into_iter().inspect(set_gauges).map(task).collect(),
            unreadable_rows: store::unreadable_rows(),
        };
        self.app.operations.store(Arc::new(Operations {
            sources,
            runs: runs.iter().map(describe).collect(),
            outlook_run: outlook_run.as_ref().map(describe),
        }));
        outcome
    }

    async fn catalogue(&mut self) -> store::Result<Option<Catalogue>> {
        let store = self.app.store.clone();
        let mut runs = store.unfinished_runs().await?;
        runs.extend(store.recent_runs(RUNS_SHOWN).await?);
        self.read_archive().await?;
        let (cycle, Some(snapshot)) =
            (store.cycle(Predictand::default()).await?, store.newest_snapshot().await?)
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
        let sets = store.hindcast_sets(Predictand::default()).await?;
        Ok(Some(Catalogue {
            sample: snapshot.sample,
            track_records: Arc::new(TrackRecords::by_method(&self.archive, &index)),
            index: Arc::new(index),
            archive: self.archive.clone(),
            hindcasts: self.hindcasts(&sets, &method).await?,
            awaited: awaited(&runs, &sets),
            surveys: self.surveys().await?,
            ocean: self.ocean.as_ref().map(|(_, map)| map.clone()),
            clock: self.clock(),
            method,
        }))
    }

    async fn read_archive(&mut self) -> store::Result<()> {
        let withdrawals = self.app.store.withdrawals().await?;
        // A withdrawal changes an issue that has been read, and is rare, so all are read again.
        let start = if withdrawals == self.withdrawals { self.last_issue } else { 0 };
        let published = self.app.store.outlooks_after(start).await?;
        if start == 0 {
            self.archive = Archive::default();
        }
        for Published { issue, outlook } in
            published.into_iter().filter(|new| new.issue.predictand == Predictand::default())
        {
            let store::Issue { id, issued_at, revision, retrospective, sample, main, .. } = issue;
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
            self.last_issue = id;
        }
        self.withdrawals = withdrawals;
        self.read_ocean().await
    }

    async fn read_ocean(&mut self) -> store::Result<()> {
        let Some(IssuedOutlook { outlook, revision, .. }) = self.archive.current() else {
            return Ok(());
        };
        let (init, snapshot) =
            (outlook.init, self.snapshots[&(outlook.method.clone(), outlook.init, *revision)]);
        if self.ocean.as_ref().is_none_or(|(read, map)| (*read, map.month) != (snapshot, init)) {
            let sst = self.app.store.load_sst_of(snapshot, init.calendar()).await?;
            self.ocean =
                sst.and_then(|sst| Some((snapshot, Arc::new(AnomalyMap::new(&sst, init)?))));
        }
        Ok(())
    }

    async fn hindcasts(
        &mut self,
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
                self.hindcasts.insert(key.clone(), self.app.store.hindcasts(*run, method).await?);
            }
            served.extend(
                self.hindcasts[&key].iter().filter(|f| f.init.calendar() == *init_month).cloned(),
            );
        }
        Ok(served.into())
    }

    async fn surveys(&mut self) -> store::Result<Vec<Arc<Survey>>> {
        let listed = self.app.store.survey_list(Predictand::default()).await?;
        self.surveys.retain(|key, _| listed.contains(key));
        for key @ (init, target, run) in listed {
            if !self.surveys.contains_key(&key) {
                let survey = self.app.store.survey(run, init, target).await?;
                self.surveys.extend(survey.map(|survey| (key, Arc::new(survey))));
            }
        }
        Ok(self.surveys.values().cloned().collect())
    }
}

fn source(state: SourceState) -> Source {
    let SourceState { name, product, required, newest, last_attempt, error, note } = state;
    Source { name, product, required, newest, last_attempt, last_error: error, note }
}

fn task(task: store::Task) -> Task {
    let state = task.state();
    let store::Task { name, failures, last_error, last_failure, last_success, .. } = task;
    Task { name, state, failures, last_error, last_failure, last_success }
}

/// The gateway reports these for all, since a service that has stopped cannot.
fn set_gauges(task: &store::Task) {
    metrics::gauge!("iod_task_failing", "task" => task.name.clone()).set(u8::from(task.failing));
    metrics::gauge!("iod_task_overdue", "task" => task.name.clone()).set(u8::from(task.overdue));
}

/// What the services' own runs are still computing, or stopped short of with nothing in its place.
fn awaited(runs: &[RunRecord], sets: &[HindcastSet]) -> Vec<(ForecastSystem, CalendarMonth)> {
    let mut awaited = Vec::new();
    for RunRecord { plan, state, .. } in runs.iter().filter(|run| run.purpose != Purpose::Request) {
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
