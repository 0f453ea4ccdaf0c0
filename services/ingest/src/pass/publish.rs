//! The end of a pass: a snapshot for the predictor, and each source's state for everyone.

use chrono::{DateTime, Utc};
use climate::Month;
use formats::check_years;
use store::{Manifest, SourceState};

use super::due::DAY;
use super::files::LocalSource;
use super::holdings::Holdings;
use super::{Ingest, Memory, cross_check};
use crate::feed::Supplies;

impl Ingest {
    pub(super) async fn holdings(&self, now: DateTime<Utc>) -> store::Result<Vec<Holdings<'_>>> {
        let mut all = Vec::new();
        for feed in &self.feeds {
            all.push(Holdings::load(&self.store, feed, now).await?);
        }
        Ok(all)
    }

    /// A new month of SST is published at once, and anything else at most daily. Answers whether
    /// that day starts now.
    pub(super) async fn publish(&self, memory: &Memory, now: DateTime<Utc>) -> store::Result<bool> {
        let holdings = self.holdings(now).await?;
        let states = self.report(&memory.local, &holdings, now).await?;
        if holdings.iter().any(|sst| {
            sst.feed.required() && !(sst.is_complete() && check_years(sst.months()).is_ok())
        }) {
            return Ok(false);
        }
        let current = self.store.newest_snapshot().await?;
        let is_sst = |state: &&SourceState| state.required && state.name != "observed";
        let newest = states.iter().find(is_sst).and_then(|sst| sst.newest);
        let new_month = newest > current.as_ref().map(|snapshot| snapshot.newest);
        if !new_month && memory.published_at.is_some_and(|then| now - then < DAY) {
            return Ok(false);
        }
        let manifest = self.manifest(&memory.local, &holdings).await?;
        let snapshot = self.store.start_cycle(&manifest, self.sample).await?;
        let changed = current.is_none_or(|current| current.id != snapshot);
        if changed {
            let newest = newest.map(|month| month.to_string());
            tracing::info!(snapshot, newest, "Stored a new snapshot of the inputs");
        }
        Ok(changed || memory.published_at.is_none())
    }

    async fn manifest(
        &self,
        local: &[LocalSource],
        holdings: &[Holdings<'_>],
    ) -> store::Result<Manifest> {
        let mut manifest = Manifest::default();
        for source in local {
            manifest.frames.extend(&source.manifest.frames);
            manifest.series.extend(&source.manifest.series);
        }
        for feed in holdings {
            if feed.is_complete() {
                manifest.frames.extend(feed.frames());
            }
            for (name, forecasts) in feed.systems() {
                if !local.iter().any(|source| source.systems.contains(&name)) {
                    manifest.series.insert(self.store.put_coupled(&name, &forecasts).await?.id);
                }
            }
        }
        Ok(manifest)
    }

    /// Records every source's state, in the store and in the metrics.
    pub(super) async fn report(
        &self,
        local: &[LocalSource],
        holdings: &[Holdings<'_>],
        now: DateTime<Utc>,
    ) -> store::Result<Vec<SourceState>> {
        let mut states: Vec<SourceState> =
            local.iter().map(|source| source.state.clone()).collect();
        for feed in holdings {
            let mut state = feed.state(now);
            if state.required
                && feed.is_complete()
                && let Err(too_few) = check_years(feed.months())
            {
                state.error = Some(too_few.to_string());
            }
            if let (Supplies::CrossCheck, Some(published)) =
                (feed.feed.entry.supplies, feed.published_index())
                && let Some(sst) =
                    holdings.iter().find(|sst| sst.feed.required() && sst.is_complete())
            {
                let gradient = self.store.gradient(&sst.frames().collect()).await?;
                cross_check::compare(&gradient, sst.feed.entry.product, published, &mut state);
            }
            states.push(state);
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
            if let Some(newest) = newest {
                let behind = Month::containing(now) - *newest;
                metrics::gauge!("iod_source_age_months", "source" => name.clone()).set(behind);
            }
        }
        metrics::gauge!("iod_ingest_last_pass_timestamp_seconds").set(now.timestamp() as f64);
        self.store.set_sources(&states).await?;
        Ok(states)
    }
}
