//! Brings the store up to date with one feed.

use std::collections::HashSet;
use std::sync::MutexGuard;
use std::sync::atomic::{AtomicU32, Ordering};

use chrono::{DateTime, Utc};
use futures::{StreamExt, TryStreamExt, stream};
use store::{Download, StoredFile};
use tokio_util::sync::CancellationToken;

use super::Ingest;
use super::due::was_cut_short;
use super::feed_files::FeedFiles;
use crate::decode::{Decoded, decode, newest_in};
use crate::download::{REQUESTS_PER_HOST, Version};
use crate::failure::{Failure, printable};
use crate::feed::{Age, Feed, Item};
use crate::retrieve::{Retrieved, retrieve};

/// After so many failures in a row the provider is left alone until the next pass.
const FAILURES_IN_A_ROW: u32 = 8;

/// A feed's name, and a file's.
pub(super) type FileId = (&'static str, String);

struct FeedSync<'a> {
    ingest: &'a Ingest,
    feed: &'a Feed,
    now: DateTime<Utc>,
    /// Whether this process has yet to catch up, and so makes its passes in quick succession.
    restarted: bool,
    /// The grid of the first file that was stored, which every other must have.
    grid: tokio::sync::OnceCell<String>,
    failures: AtomicU32,
    others_done: &'a CancellationToken,
}

impl Ingest {
    /// Only the database makes this fail. What goes wrong with a file is recorded with that file.
    /// `others_done` tells when no feed but that of rain keeps the pass going.
    pub(super) async fn sync(
        &self,
        feed: &Feed,
        now: DateTime<Utc>,
        restarted: bool,
        others_done: &CancellationToken,
    ) -> store::Result<()> {
        let FeedFiles { files, .. } = FeedFiles::load(&self.store, feed, now).await?;
        let grid =
            files.iter().find_map(|(_, record)| record.as_ref()?.stored.as_ref()?.grid.clone());
        let grid = tokio::sync::OnceCell::new_with(grid);
        let sync = FeedSync {
            ingest: self,
            feed,
            now,
            restarted,
            grid,
            failures: AtomicU32::new(0),
            others_done,
        };
        let (recent, old): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|(item, _)| item.age == Age::Recent);
        let news = sync.update_all(recent, false).await?;
        sync.update_all(old, news).await.map(drop)
    }
}

impl FeedSync<'_> {
    fn answered(&self) -> MutexGuard<'_, HashSet<FileId>> {
        self.ingest.answered.lock().expect("nothing panics while it holds the lock")
    }

    fn id(&self, item: &Item) -> FileId {
        (self.feed.name(), item.name.clone())
    }

    /// Answers whether any file brought a new month.
    async fn update_all(
        &self,
        mut files: Vec<(Item, Option<Download>)>,
        news: bool,
    ) -> store::Result<bool> {
        files.retain(|(item, record)| {
            let retry_now = news || self.restarted && !self.answered().contains(&self.id(item));
            self.ingest.waits.is_due(item, record.as_ref(), self.now, retry_now)
        });
        // Files that keep failing go last, so that they never use up the others' turn.
        files.sort_by_key(|(_, record)| record.as_ref().map(|record| record.failures));
        stream::iter(files)
            .map(|(item, record)| self.update(item, record.unwrap_or_default()))
            .buffer_unordered(REQUESTS_PER_HOST)
            .try_fold(false, |any, news| std::future::ready(Ok(any || news)))
            .await
    }

    async fn update(&self, item: Item, mut record: Download) -> store::Result<bool> {
        if self.failures.load(Ordering::Relaxed) >= FAILURES_IN_A_ROW {
            return Ok(false);
        }
        let newest = |record: &Download| newest_in(&item, record.stored.as_ref()?);
        let (source, before) = (self.feed.name(), newest(&record));
        // The hours spent waiting for a file to appear must not lengthen the wait after a fault.
        let faults = record.error.take().map_or(0, |_| record.failures);
        record.attempted_at = self.now;
        let Some(answer) = self.retrieve(&item, record.stored.as_ref()).await else {
            return Ok(false);
        };
        let outcome = match answer {
            Ok(Some(file)) => self.store_file(&item, &file, record.stored.as_ref()).await.map(Some),
            unchanged_or_failed => unchanged_or_failed.map(|_| None),
        };
        match outcome {
            Ok(stored) => {
                (record.stored, record.failures) = (stored.or(record.stored), 0);
                let reset = |failures| (failures < FAILURES_IN_A_ROW).then_some(0);
                _ = self.failures.try_update(Ordering::Relaxed, Ordering::Relaxed, reset);
            }
            Err(Failure::Store(error)) if error.is_outage() => return Err(error),
            Err(Failure::Absent) => record.failures += 1,
            Err(failure) => {
                let error = printable(&failure.to_string());
                tracing::warn!(source, file = item.name, error, "Left a file out");
                let weight =
                    if matches!(failure, Failure::Denied(_)) { FAILURES_IN_A_ROW } else { 1 };
                self.failures.fetch_add(weight, Ordering::Relaxed);
                (record.failures, record.error) = (faults + 1, Some(error));
            }
        }
        self.ingest.store.set_download(source, &self.feed.key_of(&item), &record).await?;
        self.ingest.files_handled.fetch_add(1, Ordering::Relaxed);
        Ok(newest(&record) > before)
    }

    /// The file, unless it has not changed. `None` if its download goes on after this pass.
    async fn retrieve(
        &self,
        item: &Item,
        before: Option<&StoredFile>,
    ) -> Option<Result<Option<Retrieved>, Failure>> {
        let Ingest { downloader, background, .. } = self.ingest;
        let before = before.cloned().unwrap_or_default();
        let known = match was_cut_short(item, &before) {
            true => Version::default(),
            false => {
                Version { etag: before.etag, last_modified: before.last_modified, bytes: None }
            }
        };
        let answer = match self.feed.regions {
            Some(_) => {
                background.retrieve(downloader, (self.feed, item), known, self.others_done).await?
            }
            None => retrieve(downloader, self.feed, item, known, &std::env::temp_dir()).await,
        };
        if self.restarted && matches!(answer, Ok(_) | Err(Failure::Absent)) {
            self.answered().insert(self.id(item));
        }
        Some(answer)
    }

    /// Gives what is now held of it.
    async fn store_file(
        &self,
        item: &Item,
        file: &Retrieved,
        before: Option<&StoredFile>,
    ) -> Result<StoredFile, Failure> {
        let Ingest { store, reading, .. } = self.ingest;
        let _one_at_a_time = reading.lock().await;
        let Decoded { mut stored, maps: inputs, rain } = decode(self.feed, item, file).await?;
        if let Some(own) = &stored.grid {
            let usual = self.grid.get_or_init(async || own.clone()).await;
            if own != usual {
                return Err(Failure::Permanent(format!(
                    "its grid has changed from {usual} to {own}"
                )));
            }
        }
        for maps in inputs {
            for (month, id) in maps.store(store).await? {
                stored.frames.entry(month).or_default().push(id);
            }
        }
        for place in rain {
            let revision = store.put_rain(&place.name, &place.record, &place.suspects).await?;
            stored.rain.get_or_insert_default().series.insert(revision.id);
        }
        // A file that comes back shorter takes no month away.
        for (month, ids) in before.iter().flat_map(|before| before.frames.clone()) {
            stored.frames.entry(month).or_insert(ids);
        }
        Ok(stored)
    }
}
