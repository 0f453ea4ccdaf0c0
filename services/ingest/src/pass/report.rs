//! Each source's state, in the store, the log and the metrics.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use climate::{Month, Predictand};
use inputs::check_years;
use store::SourceState;

use super::feed_files::FeedFiles;
use super::files::LocalSource;
use super::{Ingest, cross_check};
use crate::failure::first_of;
use crate::feed::Supplies;

impl Ingest {
    /// `faults` are the review's, by source.
    pub(super) async fn report(
        &self,
        local: &[LocalSource],
        feeds: &[FeedFiles<'_>],
        faults: &BTreeMap<String, Vec<String>>,
        now: DateTime<Utc>,
    ) -> store::Result<()> {
        let mut states: Vec<SourceState> =
            local.iter().map(|source| source.state.clone()).collect();
        for feed in feeds {
            states.push(self.state_of(feed, feeds, now).await?);
        }
        for state in &mut states {
            let held = faults.get(&state.name).and_then(|faults| first_of(faults.iter().cloned()));
            state.error =
                held.into_iter().chain(state.error.take()).reduce(|a, b| format!("{a}. Also, {b}"));
        }
        states.sort_by_key(|state| !state.required);
        let before = self.store.sources().await?;
        for SourceState { name, newest, error, .. } in &states {
            let known = before.iter().any(|state| state.name == *name && state.error == *error);
            if let Some(error) = error.as_ref().filter(|_| !known) {
                tracing::warn!(source = name, error, "A source is failing");
            }
            metrics::gauge!("iod_source_failing", "source" => name.clone())
                .set(u8::from(error.is_some()));
            metrics::gauge!("iod_source_held_back", "source" => name.clone())
                .set(u8::from(faults.contains_key(name)));
            if let Some(newest) = newest {
                let behind = Month::containing(now) - *newest;
                metrics::gauge!("iod_source_age_months", "source" => name.clone()).set(behind);
            }
        }
        metrics::gauge!("iod_ingest_last_pass_timestamp_seconds").set(now.timestamp() as f64);
        self.store.set_sources(&states).await
    }

    async fn state_of(
        &self,
        feed: &FeedFiles<'_>,
        feeds: &[FeedFiles<'_>],
        now: DateTime<Utc>,
    ) -> store::Result<SourceState> {
        let mut state = feed.state(now);
        if state.required
            && feed.is_complete()
            && let Err(too_few) = check_years(feed.months())
        {
            state.error = Some(too_few.to_string());
        }
        if let (Supplies::CrossCheck, Some(published)) =
            (feed.feed.entry.supplies, feed.published_index())
            && let Some(sst) = feeds.iter().find(|sst| sst.feed.required() && sst.is_complete())
        {
            let gradient = self.store.index_of(&sst.frames().collect(), Predictand::DMI).await?;
            cross_check::compare(&gradient, sst.feed.entry.product, published, &mut state);
        }
        Ok(state)
    }
}
