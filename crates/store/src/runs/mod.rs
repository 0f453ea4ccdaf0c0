//! Runs, from planning to their end.
//!
//! A run waits its turn, is split into a job per step and fold, and ends with its last job. Each
//! job stores its result and enqueues what follows in one transaction, and repeating it changes
//! nothing.

mod control;
mod cycle;
mod jobs;
mod record;
mod retention;
mod schedule;
mod steps;

use crate::RunId;
pub use cycle::{CYCLE_JOB, Cycle, CyclePlans, PlannedRun};
pub(crate) use cycle::{last_cycle, request_cycle};
pub use jobs::{Job, QueueDepth, Step, method_flag};
pub use record::{Purpose, RunRecord, RunState};
