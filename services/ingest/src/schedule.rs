//! The service: a pass at the start, and then one after each `--poll-every`.

use std::convert::Infallible;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use anyhow::anyhow;
use chrono::{DateTime, Utc};
use futures::FutureExt;
use runtime::{Shutdown, Task};
use store::Store;
use tokio::time::{sleep, timeout};

use crate::failure::{Refusal, printable};
use crate::{Ingest, PassOutcome, RetryPolicy, Settings};

/// A first start often comes before the network or the mirror, so it does not wait a whole interval.
const FIRST_RETRY: Duration = Duration::from_secs(1);
/// A connection that was cut may never answer, and the next pass waits for this one.
const LONGEST_PASS: Duration = Duration::from_secs(12 * 3600);
/// A pass is overdue once it is a whole interval late, or this much if that is longer.
const LEAST_GRACE: Duration = Duration::from_secs(15);
/// How often a pass's progress, and between passes any news, is looked for.
const TICK: Duration = Duration::from_secs(2);

/// Fails only for what waiting cannot cure: bad settings, or files that are bad from the start.
pub async fn run(store: Store, settings: Settings, shutdown: Shutdown) -> anyhow::Result<()> {
    let task = Task::new(&store, "ingest");
    let passes = async {
        let Err(refusal) = make_passes(&store, &settings, &task).await;
        task.failed(&printable(&refusal.public)).await;
        anyhow!(refusal.message)
    };
    shutdown.run_until_cancelled(passes).await.map_or(Ok(()), Err)
}

async fn make_passes(
    store: &Store,
    settings: &Settings,
    task: &Task,
) -> Result<Infallible, Refusal> {
    let interval = settings.poll_every;
    let ingest = Ingest::new(store.clone(), settings, RetryPolicy::within(interval))
        .map_err(|error| Refusal::public(format!("{error:#}")))?;
    let allowance = interval + interval.max(LEAST_GRACE);
    task.expect_within(allowance).await;
    let (mut retry, mut failing) = (FIRST_RETRY, false);
    loop {
        let began = Utc::now();
        let outcome = tokio::select! {
            outcome = guarded_pass(&ingest, began) => outcome,
            never = allow_for_progress(&ingest, task, allowance), if !failing => match never {},
        };
        failing = outcome.is_err();
        let caught_up = outcome.as_ref().is_ok_and(|outcome| outcome.is_caught_up());
        match outcome.map_err(anyhow::Error::downcast::<Refusal>) {
            Ok(PassOutcome::OtherProcessIsIngesting) => {}
            Ok(_) => {
                task.succeeded().await;
                task.expect_within(allowance).await;
            }
            Err(Ok(refusal)) => return Err(refusal),
            Err(Err(error)) => task.failed(&printable(&format!("{error:#}"))).await,
        }
        retry = if caught_up { FIRST_RETRY } else { (2 * retry).min(interval) };
        _ = timeout(if caught_up { interval } else { retry }, news(&ingest, store, began)).await;
    }
}

/// A pass that hangs or panics becomes an error, so that the next is still made.
async fn guarded_pass(ingest: &Ingest, now: DateTime<Utc>) -> anyhow::Result<PassOutcome> {
    let pass = AssertUnwindSafe(ingest.pass(now)).catch_unwind();
    let ended = timeout(LONGEST_PASS, pass).await.map_err(|_| anyhow!("the pass did not end"))?;
    ended.map_err(|_| anyhow!("internal error; see ingest's log"))?
}

/// A first download takes hours, and is not overdue while files keep arriving.
async fn allow_for_progress(ingest: &Ingest, task: &Task, allowance: Duration) -> Infallible {
    loop {
        let before = ingest.files_handled();
        sleep(TICK).await;
        if ingest.files_handled() > before {
            task.expect_within(allowance).await;
        }
    }
}

/// Waits until an operator accepts or rejects a month, or a long download of rain ends.
async fn news(ingest: &Ingest, store: &Store, since: DateTime<Utc>) {
    loop {
        sleep(TICK).await;
        // If the database is away, the next pass says so.
        let holds = store.holds().await.unwrap_or_default();
        let decided = holds.iter().any(|hold| hold.accepted_at.max(hold.rejected_at) > Some(since));
        if decided || ingest.has_download_to_store() {
            return;
        }
    }
}
