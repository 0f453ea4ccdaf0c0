//! One pass over every source.

mod background;
mod cross_check;
mod due;
mod feed_files;
mod files;
mod report;
mod review;
mod snapshot;
mod sync;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use chrono::{DateTime, Utc};
use futures::future::join_all;
use store::Store;
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use self::background::BackgroundDownload;
use self::due::Waits;
use self::files::LocalSource;
use self::snapshot::LastReview;
use crate::download::{Downloader, RetryPolicy};
use crate::failure::Refusal;
use crate::feed::Feed;
use crate::settings::{Settings, Sources};

/// An optional feed goes on in the next pass after this long, so that it cannot hold up the SST.
const LONGEST_OPTIONAL_SYNC: Duration = Duration::from_secs(6 * 3600);

/// Makes one pass over the sources at a time. The caller decides when.
pub struct Ingest {
    store: Store,
    sample: bool,
    feeds: Vec<Feed>,
    /// Whether the index is a file's and not the SST's own.
    observed: bool,
    waits: Waits,
    downloader: Arc<Downloader>,
    background: BackgroundDownload,
    files_handled: AtomicU64,
    /// Files are read one at a time, which bounds both memory and connections.
    reading: Mutex<()>,
    /// The files that their providers have sent, or lack, since the start. Asking again a few
    /// seconds later would only get the same.
    answered: std::sync::Mutex<HashSet<sync::FileId>>,
    state: Mutex<PassState>,
}

/// What is kept from pass to pass.
struct PassState {
    local: Vec<LocalSource>,
    /// When this process last made a snapshot, or first found the current one right.
    published_at: Option<DateTime<Utc>>,
    last_review: Option<LastReview>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PassOutcome {
    /// The current snapshot agrees with the settings.
    CaughtUp,
    /// The SST cannot be had yet.
    AwaitingSst,
    OtherProcessIsIngesting,
}

impl PassOutcome {
    pub fn is_caught_up(self) -> bool {
        self == Self::CaughtUp
    }
}

impl Ingest {
    pub fn new(store: Store, settings: &Settings, retries: RetryPolicy) -> anyhow::Result<Self> {
        let Sources { sample, files, feeds } = settings.sources()?;
        Ok(Self {
            store,
            sample,
            feeds,
            observed: files.observed.is_some(),
            waits: Waits::new(settings.poll_every),
            files_handled: AtomicU64::new(0),
            downloader: Arc::new(Downloader::new(retries)?),
            background: BackgroundDownload::new(settings.poll_every),
            reading: Mutex::default(),
            answered: Default::default(),
            state: Mutex::new(PassState {
                local: LocalSource::all(&files, sample),
                published_at: None,
                last_review: None,
            }),
        })
    }

    /// Rises with each file of a feed that is asked for.
    pub(crate) fn files_handled(&self) -> u64 {
        self.files_handled.load(Ordering::Relaxed)
    }

    /// Whether a download that outlasted its pass has ended.
    pub(crate) fn has_download_to_store(&self) -> bool {
        self.background.awaits_pass()
    }

    /// Fetches what is due at `now`, and makes a snapshot if that calls for one. A source's faults
    /// are its state, and no error, unless a user's file, other than of rain, is refused before there is any
    /// snapshot.
    pub async fn pass(&self, now: DateTime<Utc>) -> anyhow::Result<PassOutcome> {
        let mut state = self.state.lock().await;
        let Some(lock) = self.store.try_lock_ingest().await? else {
            return Ok(PassOutcome::OtherProcessIsIngesting);
        };
        crate::retrieve::sweep(&std::env::temp_dir());
        let outcome = self.locked_pass(&mut state, now).await;
        let ended = lock.end().await;
        outcome.map_err(|error| match error.downcast_ref() {
            Some(store::Error::SecondIndex { .. }) => Refusal::public(error.to_string()).into(),
            _ => error,
        })?;
        ended?;
        Ok(if state.published_at.is_some() {
            PassOutcome::CaughtUp
        } else {
            PassOutcome::AwaitingSst
        })
    }

    async fn locked_pass(&self, state: &mut PassState, now: DateTime<Utc>) -> anyhow::Result<()> {
        if let Some(sst) = self.feeds.iter().find(|feed| feed.required() && !self.observed) {
            self.store.check_index_product(sst.entry.product, false).await?;
        }
        for source in &mut state.local {
            source.refresh(&self.store, now).await?;
        }
        let first_ever = self.store.newest_snapshot().await?.is_none();
        let mut predictors = state.local.iter().filter(|source| !source.is_rain());
        let refusal = predictors.find_map(|source| source.refusal.clone()).filter(|_| first_ever);
        if refusal.is_some() || (state.last_review.is_none() && !self.feeds.is_empty()) {
            let feeds = self.feed_files(now).await?;
            self.report(&state.local, &feeds, &Default::default(), now).await?;
            refusal.map_or(Ok(()), Err)?;
            tracing::info!("Checking the providers; the first download of a record takes a while");
        }
        self.sync_and_publish(state, now).await?;
        let review = state.last_review.as_ref().map(|last| &last.review);
        match review.and_then(|review| review.faults.get("observed")?.first()) {
            Some(fault) if first_ever && review.is_some_and(|review| review.lacks_index) => {
                Err(Refusal::public(format!("the file of --observed {fault}")).into())
            }
            _ => Ok(()),
        }
    }

    /// New SST waits only so long for the optional feeds, and no fault of theirs stops it.
    async fn sync_and_publish(
        &self,
        state: &mut PassState,
        now: DateTime<Utc>,
    ) -> store::Result<()> {
        let restarted = state.published_at.is_none();
        let others_done = CancellationToken::new();
        let sync = async |chosen: fn(&&Feed) -> bool| {
            let feeds = self.feeds.iter().filter(chosen);
            let outcomes =
                join_all(feeds.map(|feed| self.sync(feed, now, restarted, &others_done))).await;
            outcomes.into_iter().collect::<store::Result<()>>()
        };
        let (optional_running, optional_done) = tokio::sync::oneshot::channel::<()>();
        let optional = async {
            let _running = optional_running;
            let predictors = sync(|feed| !feed.required() && feed.regions.is_none());
            timeout(LONGEST_OPTIONAL_SYNC, predictors).await.unwrap_or(Ok(()))
        };
        let required = async {
            sync(|feed| feed.required()).await?;
            tokio::select! {
                _ = optional_done => Ok(false),
                () = sleep(self.downloader.retries.for_optional_feeds) => self.publish(state, now).await,
            }
        };
        let others = async {
            let _done = others_done.drop_guard_ref();
            tokio::join!(required, optional)
        };
        let ((published_early, optional), rain) =
            tokio::join!(others, sync(|feed| feed.regions.is_some()));
        if published_early? | self.publish(state, now).await? {
            state.published_at = Some(now);
        }
        optional.and(rain)
    }
}
