//! The end of a pass: a snapshot for the predictor, if the sources' offers call for one.

use chrono::{DateTime, Utc};
use inputs::check_years;
use store::{Hold, SnapshotId};

use super::feed_files::FeedFiles;
use super::review::{Offer, Review, Reviewer};
use super::{Ingest, PassState};

/// A review with all that it depends on. The gate reads whole records, and most passes bring
/// nothing new.
pub(super) struct LastReview {
    basis: (Vec<Offer>, Option<SnapshotId>, Vec<Hold>),
    pub review: Review,
}

impl Ingest {
    pub(super) async fn feed_files(&self, now: DateTime<Utc>) -> store::Result<Vec<FeedFiles<'_>>> {
        let mut all = Vec::new();
        for feed in &self.feeds {
            all.push(FeedFiles::load(&self.store, feed, now).await?);
        }
        Ok(all)
    }

    /// A change to the SST, or a correction to any input, is published at once. Optional inputs
    /// that only add months come one after another, and so wait for each other up to a day. Rain is
    /// published at once, and neither shortens nor lengthens that wait.
    ///
    /// Answers whether the current snapshot now has everything, in which case the day starts again.
    /// Whether its outlook is a new revision is decided by `store::results::publication`.
    pub(super) async fn publish(
        &self,
        state: &mut PassState,
        now: DateTime<Utc>,
    ) -> store::Result<bool> {
        let feeds = self.feed_files(now).await?;
        let review = self.review(state, &feeds).await?;
        self.report(&state.local, &feeds, &review.faults, now).await?;
        if review.lacks_index || check_years(review.months.iter().copied()).is_err() {
            return Ok(false);
        }
        if !review.urgent {
            // More of the same data would only bring a withdrawn outlook back.
            if self.store.last_outlook_is_withdrawn().await? {
                return Ok(state.published_at.is_none());
            }
            if state.published_at.is_some_and(|then| then <= now && now - then < self.waits.day) {
                self.store.start_cycle(&review.only_rain, self.sample).await?;
                return Ok(false);
            }
        }
        let current = self.store.newest_snapshot().await?;
        let snapshot = self.store.start_cycle(&review.manifest, self.sample).await?;
        let changed = current.is_none_or(|current| current.id != snapshot);
        if changed {
            let newest = review.months.last().map(ToString::to_string);
            tracing::info!(snapshot = snapshot.0, newest, "Stored a new snapshot of the inputs");
        }
        Ok(changed && review.manifest != review.only_rain || state.published_at.is_none())
    }

    async fn review(
        &self,
        state: &mut PassState,
        feeds: &[FeedFiles<'_>],
    ) -> store::Result<Review> {
        // The user's files come first, and so take the place of a feed's input of the same name.
        let mut offers: Vec<Offer> =
            state.local.iter().map(|source| source.offer.clone()).collect();
        for feed in feeds {
            offers.push(feed.offer(&self.store).await?);
        }
        let (current, holds) = (self.store.newest_snapshot().await?, self.store.holds().await?);
        let basis = (offers, current.as_ref().map(|snapshot| snapshot.id), holds);
        if let Some(last) = state.last_review.as_ref().filter(|last| last.basis == basis) {
            return Ok(last.review.clone());
        }
        let review = Reviewer::review(&self.store, &basis.0, current.as_ref(), &basis.2).await?;
        self.store.set_holds(&review.holds).await?;
        state.last_review = Some(LastReview { basis, review: review.clone() });
        Ok(review)
    }
}
