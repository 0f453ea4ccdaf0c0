//! Keeps the gateway's memory in step with the database and the calendar.

mod archives;
mod catalogue;
mod hindcasts;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use api::reply::{Source, Sources, Task};
use chrono::Utc;
use evaluation::{Clock, Status};
use store::SourceState;

use self::catalogue::CatalogueLoader;
use crate::app::{App, Operations, PublishedState};
use crate::catalogue::Catalogue;
use crate::routes::runs::describe;

/// How often the progress of runs and the date are looked at.
const TICK: Duration = Duration::from_secs(1);
/// A database that hangs must not keep an outlook from turning stale.
const READ_TIMEOUT: Duration = Duration::from_secs(60);
const RUNS_SHOWN: u32 = 100;

pub struct Loader {
    app: Arc<App>,
    /// The database's change counter at the last whole load.
    loaded: Option<i64>,
    catalogues: CatalogueLoader,
    task: runtime::Task,
    failing: bool,
}

impl Loader {
    pub fn new(app: Arc<App>) -> Self {
        let task = runtime::Task::new(&app.store, "gateway");
        let catalogues = CatalogueLoader::default();
        Self { app, loaded: None, catalogues, task, failing: true }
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
        let catalogues = || published.catalogues.iter();
        if catalogues().any(|catalogue| catalogue.clock != clock) {
            self.publish(catalogues().map(|old| Catalogue { clock, ..old.clone() }).collect());
        }
        // A record of only some seasons has no outlook for part of each year.
        let is_due = |own: &&Catalogue| own.planned && own.predictand().place().is_none();
        let mut current = catalogues().filter(is_due).filter_map(|own| own.archive.current());
        let stale = current
            .any(|issue| matches!(clock.status(issue, false), Status::Stale | Status::Withdrawn));
        metrics::gauge!("iod_outlook_stale").set(u8::from(stale));
    }

    fn clock(&self) -> Clock {
        Clock { today: Utc::now().date_naive(), grace_days: self.app.settings.grace_days }
    }

    fn publish(&self, catalogues: Vec<Catalogue>) {
        self.app.published.store(Arc::new(PublishedState::new(catalogues)));
    }

    /// Runs are read before results, so that a run shown as done has its results served.
    async fn read_database(&mut self) -> store::Result<()> {
        let store = self.app.store.clone();
        let outlook_run = store.outlook_run().await?;
        let runs = store.recent_runs(RUNS_SHOWN).await?;
        let counter = Some(store.change_counter().await?);
        let mut outcome = Ok(());
        if self.loaded != counter {
            outcome = self.read_catalogues().await.map(|catalogues| {
                self.publish(catalogues);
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

    async fn read_catalogues(&mut self) -> store::Result<Vec<Catalogue>> {
        let (store, clock) = (&self.app.store, self.clock());
        let mut runs = store.unfinished_runs().await?;
        runs.extend(store.recent_runs(RUNS_SHOWN).await?);
        self.catalogues.read(store, &runs, clock).await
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
