//! One pass over every source.

mod cross_check;
mod due;
mod files;
mod holdings;
mod publish;
mod sync;

use std::collections::HashSet;
use std::time::Duration;

use chrono::{DateTime, Utc};
use futures::future::try_join_all;
use store::Store;
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};

use self::files::{FileError, LocalSource};
use crate::download::{Downloader, Patience};
use crate::feed::Feed;
use crate::settings::{Settings, Sources};

/// An optional feed goes on in the next pass after this long, so that it cannot hold up the SST.
const LONGEST_OPTIONAL_SYNC: Duration = Duration::from_secs(6 * 3600);

/// The service without its clock.
pub struct Ingest {
    store: Store,
    sample: bool,
    feeds: Vec<Feed>,
    /// Whether the index is a file's and not the SST's own.
    observed: bool,
    downloader: Downloader,
    /// Files are read one at a time, which bounds both memory and connections.
    reading: Mutex<()>,
    /// The files that their providers have sent, or lack, since the start. Asking again a few
    /// seconds later would only get the same.
    answered: std::sync::Mutex<HashSet<sync::FileId>>,
    memory: Mutex<Memory>,
}

/// What is kept from pass to pass.
struct Memory {
    local: Vec<LocalSource>,
    /// When this process last made a snapshot, or first found the current one right.
    published_at: Option<DateTime<Utc>>,
}

impl Ingest {
    pub fn new(store: Store, settings: &Settings, patience: Patience) -> anyhow::Result<Self> {
        let Sources { sample, files, feeds } = settings.sources()?;
        Ok(Self {
            store,
            sample,
            feeds,
            observed: files.observed.is_some(),
            downloader: Downloader::new(patience)?,
            reading: Mutex::default(),
            answered: Default::default(),
            memory: Mutex::new(Memory {
                local: LocalSource::all(&files, sample),
                published_at: None,
            }),
        })
    }

    /// Fetches what is due at `now`, and makes a snapshot if that calls for one.
    ///
    /// Answers whether the store has caught up with the settings. It has not while the SST cannot
    /// be had, or while another process is ingesting. A provider's faults are never an error.
    pub async fn pass(&self, now: DateTime<Utc>) -> anyhow::Result<bool> {
        let mut memory = self.memory.lock().await;
        let Some(turn) = self.store.take_ingest_turn().await? else { return Ok(false) };
        crate::retrieve::sweep(&std::env::temp_dir());
        let outcome = self.pass_in_turn(&mut memory, now).await;
        let ended = turn.end().await;
        outcome.and(ended.map_err(Into::into))?;
        Ok(memory.published_at.is_some())
    }

    async fn pass_in_turn(&self, memory: &mut Memory, now: DateTime<Utc>) -> anyhow::Result<()> {
        let (required, optional): (Vec<_>, Vec<_>) =
            self.feeds.iter().partition(|feed| feed.required());
        if let Some(sst) = required.first().filter(|_| !self.observed) {
            self.store.check_index_product(sst.entry.product, false).await?;
        }
        for source in &mut memory.local {
            source.refresh(&self.store, now).await.map_err(|error| match error {
                FileError::Data(error) => anyhow::Error::new(error),
                FileError::Store(error) => error.into(),
            })?;
        }

        let restarted = memory.published_at.is_none();
        if restarted && !self.feeds.is_empty() {
            tracing::info!("Checking the providers; the first download of a record takes a while");
            self.report(&memory.local, &self.holdings(now).await?, now).await?;
        }
        let sync = |feed| self.sync(feed, now, restarted);
        let optional = try_join_all(optional.into_iter().map(sync));
        let optional =
            async { timeout(LONGEST_OPTIONAL_SYNC, optional).await.unwrap_or(Ok(Vec::new())) };
        let (optional_done, done) = tokio::sync::oneshot::channel::<()>();
        let optional = async { optional.await.inspect(|_| drop(optional_done)) };
        let required = async {
            try_join_all(required.into_iter().map(sync)).await?;
            tokio::select! {
                _ = done => Ok(false),
                () = sleep(self.downloader.patience.for_optional_feeds) => self.publish(memory, now).await,
            }
        };
        let (early, _) = tokio::try_join!(required, optional)?;
        if self.publish(memory, now).await? || early {
            memory.published_at = Some(now);
        }
        Ok(())
    }
}
