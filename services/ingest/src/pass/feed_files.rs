//! What the store holds of a feed, and how the feed is faring.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use climate::{Month, Series};
use store::{
    Download, IndexValues, InputKey, Manifest, SourceState, Store, StoredFile, StoredRainFile,
};

use super::review::Offer;
use crate::decode::newest_in;
use crate::failure::first_of;
use crate::feed::{Age, Feed, Item, RECENT_MONTHS, Supplies};

pub(super) struct FeedFiles<'a> {
    pub feed: &'a Feed,
    /// Every file that may exist, the newest first, with what is known of it.
    pub files: Vec<(Item, Option<Download>)>,
}

impl<'a> FeedFiles<'a> {
    pub async fn load(store: &Store, feed: &'a Feed, now: DateTime<Utc>) -> store::Result<Self> {
        let mut records = store.downloads(feed.name()).await?;
        let with_record = |item| {
            let record = records.remove(&feed.key_of(&item));
            (item, record)
        };
        let mut feeds =
            Self { feed, files: feed.items(now).into_iter().map(with_record).collect() };
        let holds = store.holds().await?;
        let held_back = holds.iter().filter(|hold| feed.inputs.contains(&hold.input.name()));
        feeds.watch(&held_back.map(|hold| hold.month).collect::<Vec<_>>());
        Ok(feeds)
    }

    /// Treats as recent the files of `held_back` months, which await a correction, and those around
    /// the end of the record, however far a provider or a mirror lags behind the calendar.
    fn watch(&mut self, held_back: &[Month]) {
        let growing = self.newest().filter(|newest| Some(*newest) != self.feed.entry.last());
        let edge =
            growing.map(|newest| (newest - (RECENT_MONTHS - 1)).through(newest + RECENT_MONTHS));
        let watched: Vec<Month> =
            edge.into_iter().flatten().chain(held_back.iter().copied()).collect();
        for (item, _) in self.files.iter_mut().filter(|(item, _)| item.model.is_none()) {
            if watched.iter().any(|month| item.months.contains(month)) {
                item.age = Age::Recent;
            }
        }
    }

    pub async fn offer(&self, store: &Store) -> store::Result<Offer> {
        let (feed, mut manifest) = (self.feed, Manifest::default());
        let mut inputs: Vec<InputKey> =
            feed.inputs.iter().map(|name| InputKey::gridded(name)).collect();
        if self.is_complete() {
            manifest.frames.extend(self.frames());
        }
        let forecasts = feed.entry.supplies == Supplies::Forecasts;
        if forecasts {
            inputs.extend(feed.models.iter().cloned().map(InputKey::Coupled));
            for (name, system) in self.systems() {
                manifest.series.insert(store.put_coupled(&name, &system).await?.id);
            }
        }
        let regions = feed.regions.iter().flat_map(|regions| &regions.all);
        inputs.extend(regions.map(|region| InputKey::Rain(region.name.clone())));
        manifest.series.extend(self.rain().iter().flat_map(|rain| &rain.series));
        Ok(Offer {
            source: feed.name().to_owned(),
            inputs,
            any_system: false,
            any_place: self.regions_fault().is_some(),
            manifest,
            // A forecast's init is the month before its start.
            first: Some(feed.first - i32::from(forecasts)),
            whole: self.is_complete() && !forecasts,
        })
    }

    fn stored(&self) -> impl Iterator<Item = (&Item, &StoredFile)> {
        self.files
            .iter()
            .filter_map(|(item, record)| Some((item, record.as_ref()?.stored.as_ref()?)))
    }

    fn rain(&self) -> Option<&StoredRainFile> {
        self.stored().find_map(|(_, stored)| stored.rain.as_ref())
    }

    fn regions_fault(&self) -> Option<String> {
        self.feed.regions.as_ref()?.fault.clone()
    }

    pub fn newest(&self) -> Option<Month> {
        self.stored().filter_map(|(item, stored)| newest_in(item, stored)).max()
    }

    /// The files that are sought and should exist, since later data do.
    fn history(&self) -> impl Iterator<Item = &(Item, Option<Download>)> {
        let newest = self.newest();
        self.files.iter().filter(move |(item, _)| {
            item.age != Age::Dormant && Some(*item.months.start()) <= newest
        })
    }

    /// Whether its whole history has been asked for. Until then no run may use its maps.
    pub fn is_complete(&self) -> bool {
        self.newest().is_some() && self.history().all(|(_, record)| record.is_some())
    }

    pub fn months(&self) -> impl Iterator<Item = Month> {
        self.stored().flat_map(|(_, stored)| stored.frames.keys().copied())
    }

    pub fn frames(&self) -> impl Iterator<Item = i64> {
        self.stored().flat_map(|(_, stored)| stored.frames.values().flatten().copied())
    }

    /// Hindcasts come season by season, so only a season that is still coming is left out.
    fn systems(&self) -> BTreeMap<String, BTreeMap<Month, IndexValues>> {
        let season = |item: &Item| item.months.start().calendar();
        let unasked = self.history().filter(|(_, record)| record.is_none());
        let coming: BTreeSet<_> = unasked.map(|(item, _)| season(item)).collect();
        let mut systems = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (item, stored) in self.stored().filter(|(item, _)| !coming.contains(&season(item))) {
            if let Some(model) = &item.model {
                systems
                    .entry(model.clone())
                    .or_default()
                    .insert(*item.months.start(), stored.values.clone());
            }
        }
        systems
    }

    pub fn published_index(&self) -> Option<&Series> {
        self.stored().next().map(|(_, stored)| &stored.values.index)
    }

    pub fn state(&self, now: DateTime<Utc>) -> SourceState {
        let (entry, stored) = (self.feed.entry, self.stored().count());
        let fetching = self.newest().is_some() && !self.is_complete();
        let ended = entry.last().map(|last| format!("The product ended with {last}."));
        SourceState {
            name: entry.name.to_owned(),
            product: Some(entry.product.to_owned()),
            required: self.feed.required(),
            newest: self.newest(),
            last_attempt: now,
            error: self.regions_fault().or_else(|| self.fault()).or_else(|| self.overdue(now)),
            note: fetching
                .then(|| format!("Left out until its history is fetched; {stored} files so far."))
                .or(ended)
                .or_else(|| first_of(self.rain()?.notices.iter().cloned())),
        }
    }

    fn fault(&self) -> Option<String> {
        let sought = self.files.iter().filter(|(item, _)| item.age != Age::Dormant);
        let failed = sought.filter_map(|(item, record)| {
            Some(format!("{}: {}", item.name, record.as_ref()?.error.as_ref()?))
        });
        // No model has every start, so a missing forecast is no fault.
        let holes = self.history().filter(|(item, record)| {
            item.model.is_none()
                && record.as_ref().is_some_and(|r| r.failures > 0 && r.error.is_none())
        });
        first_of(
            failed.chain(holes.map(|(item, _)| format!("{}: is not at the provider", item.name))),
        )
    }

    /// By the last month in the data, since a provider that has stopped still answers.
    fn overdue(&self, now: DateTime<Utc>) -> Option<String> {
        let expected = self.feed.expected(now);
        match self.newest() {
            Some(newest) if newest >= expected => self.lagging_models(expected),
            Some(newest) => {
                Some(format!("overdue: its data end with {newest}, and {expected} is due"))
            }
            None if self.files.iter().all(|(_, record)| record.is_none()) => None,
            None => Some("none of its files is at the provider; has it moved?".to_owned()),
        }
    }

    /// The other models would hide one that has stopped.
    fn lagging_models(&self, expected: Month) -> Option<String> {
        let lag = |model: &String| {
            let (item, _) = self.stored().find(|(item, _)| item.model.as_ref() == Some(model))?;
            let newest = Some(*item.months.start()).filter(|newest| *newest < expected)?;
            Some(format!("{model} ends with {newest}"))
        };
        let lagging: Vec<String> = self.feed.models.iter().filter_map(lag).collect();
        (!lagging.is_empty())
            .then(|| format!("overdue: {}, and {expected} is due", lagging.join(", ")))
    }
}
