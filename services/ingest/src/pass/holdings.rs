//! What the store holds of a feed, and how the feed is faring.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use climate::{Month, Series};
use formats::Systems;
use store::{Download, Held, SourceState, Store};

use crate::decode::newest_in;
use crate::feed::{Age, Feed, Item};

pub(super) struct Holdings<'a> {
    pub feed: &'a Feed,
    /// Every file that may exist, the newest first, with what is known of it.
    pub files: Vec<(Item, Option<Download>)>,
}

impl<'a> Holdings<'a> {
    pub async fn load(store: &Store, feed: &'a Feed, now: DateTime<Utc>) -> store::Result<Self> {
        let mut records = store.downloads(feed.name()).await?;
        let with_record = |item| {
            let record = records.remove(&feed.key_of(&item));
            (item, record)
        };
        Ok(Self { feed, files: feed.items(now).into_iter().map(with_record).collect() })
    }

    fn held(&self) -> impl Iterator<Item = (&Item, &Held)> {
        self.files.iter().filter_map(|(item, record)| Some((item, record.as_ref()?.held.as_ref()?)))
    }

    pub fn newest(&self) -> Option<Month> {
        self.held().filter_map(|(item, held)| newest_in(item, held)).max()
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
        self.held().flat_map(|(_, held)| held.frames.keys().copied())
    }

    pub fn frames(&self) -> impl Iterator<Item = i64> {
        self.held().flat_map(|(_, held)| held.frames.values().flatten().copied())
    }

    /// Hindcasts come season by season, so only a season that is still coming is left out.
    pub fn systems(&self) -> Systems {
        let season = |item: &Item| item.months.start().calendar();
        let unasked = self.history().filter(|(_, record)| record.is_none());
        let coming: BTreeSet<_> = unasked.map(|(item, _)| season(item)).collect();
        let mut systems = Systems::new();
        for (item, held) in self.held().filter(|(item, _)| !coming.contains(&season(item))) {
            if let Some(model) = &item.model {
                systems
                    .entry(model.clone())
                    .or_default()
                    .insert(*item.months.start(), held.values.clone());
            }
        }
        systems
    }

    pub fn published_index(&self) -> Option<&Series> {
        self.held().next().map(|(_, held)| &held.values)
    }

    pub fn state(&self, now: DateTime<Utc>) -> SourceState {
        let (entry, held) = (self.feed.entry, self.held().count());
        let fetching = self.newest().is_some() && !self.is_complete();
        let ended = entry.last().map(|last| format!("The product ended with {last}."));
        SourceState {
            name: entry.name.to_owned(),
            product: Some(entry.product.to_owned()),
            required: self.feed.required(),
            newest: self.newest(),
            last_attempt: now,
            error: self.fault().or_else(|| self.overdue(now)),
            note: fetching
                .then(|| format!("Left out until its history is fetched; {held} files so far."))
                .or(ended),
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
        let mut faults =
            failed.chain(holes.map(|(item, _)| format!("{}: is not at the provider", item.name)));
        let first = faults.next()?;
        Some(match faults.count() {
            0 => first,
            others => format!("{first} (and {others} more)"),
        })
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
            let (item, _) = self.held().find(|(item, _)| item.model.as_ref() == Some(model))?;
            let newest = Some(*item.months.start()).filter(|newest| *newest < expected)?;
            Some(format!("{model} ends with {newest}"))
        };
        let lagging: Vec<String> = self.feed.models.iter().filter_map(lag).collect();
        (!lagging.is_empty())
            .then(|| format!("overdue: {}, and {expected} is due", lagging.join(", ")))
    }
}
