//! The state of the sources and of the runs.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use climate::{InitSelection, Month, Predictand, TargetSelection, Years};
use pipeline::{Method, Protocol};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Reply;
use crate::table::Table;

#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct Sources {
    /// False while the database does not answer; the list is then the last that was read.
    pub database_reachable: bool,
    pub sources: Vec<Source>,
    /// The services' own work, such as ingest's pass over the sources.
    pub tasks: Vec<Task>,
    /// The rows of the database that are skipped because they cannot be read, each with the cause.
    pub unreadable_rows: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Task {
    #[schema(example = "ingest")]
    pub name: String,
    /// `working`; `failing` if its last attempt failed; `overdue` if it is behind its schedule.
    #[schema(example = "working")]
    pub state: &'static str,
    /// How often it has ever failed.
    pub failures: i64,
    /// Of its last failure, even if it has recovered since.
    pub last_error: Option<String>,
    pub last_failure: Option<DateTime<Utc>>,
    pub last_success: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Source {
    #[schema(example = "ersst-v6")]
    pub name: String,
    pub product: Option<String>,
    /// Only the source of the SST is. The outlook goes ahead without any other.
    pub required: bool,
    /// The newest month in its data; for forecasts, their newest init.
    #[schema(value_type = Option<String>, example = "2026-07")]
    pub newest: Option<Month>,
    pub last_attempt: DateTime<Utc>,
    /// Why it is failing or overdue, or what of it is held back. Null once it has recovered.
    pub last_error: Option<String>,
    /// What else there is to say, such as the result of a cross-check.
    pub note: Option<String>,
}

impl Reply for Sources {
    fn table(&self) -> Table {
        Table::of(&self.sources)
            .columns(["name", "product"], |source| [Some(&source.name), source.product.as_ref()])
            .column("required", |source| source.required)
            .column("newest", |source| source.newest)
            .column("last_attempt", |source| source.last_attempt)
            .columns(["last_error", "note"], |s| [s.last_error.as_ref(), s.note.as_ref()])
            .build()
    }
}

/// The most recent runs, newest first.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Runs {
    pub runs: Vec<RunReply>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct RunReply {
    pub id: i64,
    /// A monthly run of the DMI also forecasts the other predictands.
    #[schema(value_type = String)]
    pub predictand: Predictand,
    /// `outlook`, `companion` (an outlook by the paper's method), `backfill` or `request`.
    #[schema(example = "request")]
    pub purpose: String,
    /// `waiting`, `running`, `done`, `failed`, `cancelled`, `superseded`, or `parked` for an
    /// operator to look at.
    #[schema(example = "running")]
    pub state: String,
    #[schema(value_type = String, example = "blend")]
    pub method: Method,
    #[schema(value_type = String, example = "nested")]
    pub protocol: Protocol,
    /// The init of its outlook. Null for a hindcast.
    #[schema(value_type = Option<String>, example = "2026-07")]
    pub init: Option<Month>,
    /// The init months that it hindcasts.
    #[schema(value_type = String, example = "7")]
    pub inits: InitSelection,
    #[schema(value_type = String, example = "10,OND")]
    pub targets: TargetSelection,
    #[schema(value_type = Option<String>, example = "1982-2018")]
    pub years: Option<Years>,
    pub members: usize,
    pub seed: u64,
    /// Null until the run has started.
    pub folds: Option<u32>,
    /// How many folds have their regions.
    pub screened: u32,
    /// How many folds have their forecasts.
    pub fitted: u32,
    pub error: Option<String>,
    /// The predictands that it could not forecast, each with the reason.
    #[schema(value_type = BTreeMap<String, String>)]
    pub left_out: BTreeMap<Predictand, String>,
    pub created_at: DateTime<Utc>,
    pub started_at: Option<DateTime<Utc>>,
    pub finished_at: Option<DateTime<Utc>>,
    /// The addresses of what it has made, for as long as that is kept.
    pub results: Vec<String>,
}

impl RunReply {
    /// "12 of 41 folds".
    pub fn progress(&self) -> String {
        self.folds
            .map_or("not started".to_owned(), |folds| format!("{} of {folds} folds", self.fitted))
    }
}

impl Reply for Runs {
    fn table(&self) -> Table {
        Table::of(&self.runs)
            .column("id", |run| run.id)
            .columns(["purpose", "state"], |run| [&run.purpose, &run.state])
            .column("method", |run| &run.method)
            .column("protocol", |run| run.protocol)
            .column("init", |run| run.init)
            .column("inits", |run| &run.inits)
            .columns(["folds", "fitted"], |run| [run.folds, Some(run.fitted)])
            .columns(["created_at", "finished_at"], |run| [Some(run.created_at), run.finished_at])
            .column("error", |run| run.error.as_ref())
            .column("predictand", |run| run.predictand)
            .build()
    }
}
