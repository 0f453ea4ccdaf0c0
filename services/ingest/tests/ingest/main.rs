mod cds;
mod downloads;
mod feeds;
mod files;
mod rain;
mod replay;

use std::time::Duration;

use chrono::{DateTime, TimeZone, Utc};
use clap::Parser;
use climate::{Field, Inputs, Month, Years};
use fixtures::Server;
use iod_ingest::{Ingest, RetryPolicy, Settings};
use simulation::Ocean;
use store::testing::TestDatabase;
use store::{SourceState, Store};

#[derive(Parser)]
struct Options<T: clap::Args> {
    #[command(flatten)]
    inner: T,
}

fn parse<T: clap::Args>(options: &str) -> T {
    Options::parse_from(["test"].into_iter().chain(options.split_whitespace())).inner
}

fn month(text: &str) -> Month {
    text.parse().unwrap()
}

fn day(month: Month, day: u32) -> DateTime<Utc> {
    Utc.with_ymd_and_hms(month.year(), month.calendar().number(), day, 12, 0, 0).unwrap()
}

fn impatient() -> RetryPolicy {
    RetryPolicy { first_wait: Duration::from_millis(1), ..RetryPolicy::default() }
}

fn ocean(last_year: i32) -> Inputs {
    Ocean { years: Years::new(2003, last_year), ..Ocean::default() }.everything()
}

fn changed(field: &Field, change: impl Fn(f32) -> f32) -> Field {
    let mut changed = field.clone();
    for (month, map) in field.iter() {
        changed.insert(month, map.iter().map(|value| change(*value)).collect::<Vec<_>>());
    }
    changed
}

/// Asserts that every month that is held is the true one.
#[track_caller]
fn assert_true_to(held: &Field, truth: &Field, tolerance: f32) {
    assert_eq!(held.grid(), truth.grid());
    for (month, map) in held.iter() {
        let same = |(a, b): (&f32, &f32)| (a - b).abs() <= tolerance || a.is_nan() && b.is_nan();
        assert!(map.iter().zip(truth.get(month).unwrap()).all(same), "{month} of {}", held.product);
    }
}

/// An empty database, and a server that stands in for every provider.
struct Bench {
    store: Store,
    server: Server,
}

impl Bench {
    async fn new() -> Self {
        Self { store: TestDatabase::new().await.store, server: Server::start() }
    }

    fn settings(&self, options: &str) -> Settings {
        parse(&format!("--mirror {} --first-year 2003 {options}", self.server.url))
    }

    fn ingest(&self, options: &str) -> Ingest {
        Ingest::new(self.store.clone(), &self.settings(options), impatient()).unwrap()
    }

    async fn inputs(&self) -> Inputs {
        let snapshot = self.store.newest_snapshot().await.unwrap().expect("there is a snapshot");
        self.store.load_snapshot(snapshot.id).await.unwrap()
    }

    async fn source(&self, name: &str) -> SourceState {
        self.store.sources().await.unwrap().into_iter().find(|state| state.name == name).unwrap()
    }

    async fn assert_failing(&self, name: &str, words: &str) {
        let error = self.source(name).await.error.unwrap_or_default();
        assert!(error.contains(words), "{name}: \"{error}\" lacks \"{words}\"");
    }

    /// How many frames and snapshots are stored.
    async fn counts(&self) -> (i64, i64) {
        let query = "select (select count(*) from frames), (select count(*) from snapshots)";
        sqlx::query_as(query).fetch_one(self.store.pool()).await.unwrap()
    }

    /// Puts ERSST's files up to `last`.
    fn put_history(&self, sst: &Field, last: Month) {
        sst.months()
            .filter(|month| *month <= last)
            .for_each(|month| drop(self.server.put_ersst(sst, month)));
    }
}
