//! A provider's data as a list of files.

mod entry;
mod providers;
mod regions;

use std::ops::RangeInclusive;
use std::sync::Arc;

use chrono::{DateTime, Datelike, Utc};
use climate::Month;
use reqwest::Url;

pub(crate) use self::entry::{Entry, Layout, Supplies, UpdateSchedule, month};
pub(crate) use self::providers::{LIVE, NMME_MODELS, PAPER, named};
pub(crate) use self::regions::FeedRegions;
use crate::secret::Secret;

/// Providers revise their last few months. ERA5's preliminary ones stand the longest.
pub(crate) const RECENT_MONTHS: i32 = 4;

/// An entry of the catalogue, as the settings have it.
#[derive(Debug, Clone)]
pub(crate) struct Feed {
    pub entry: &'static Entry,
    /// Ends with a slash.
    pub base: Url,
    /// The gridded inputs that it fills, such as `sst` or `z850`.
    pub inputs: Vec<&'static str>,
    pub first: Month,
    pub models: Vec<String>,
    pub key: Option<Secret>,
    /// If it gives rain.
    pub regions: Option<Arc<FeedRegions>>,
}

/// One file of a feed.
#[derive(Debug, Clone)]
pub(crate) struct Item {
    /// Its file name.
    pub name: String,
    /// Where it may be, below the base. Each is tried if those before are absent.
    pub paths: Vec<String>,
    /// The ended months that it may hold; for a forecast, its init.
    pub months: RangeInclusive<Month>,
    /// The coupled system, if it is a forecast.
    pub model: Option<String>,
    pub age: Age,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Age {
    /// New, or likely to be revised.
    Recent,
    Old,
    /// Hindcasts of another season: kept if held, and not fetched until their season comes.
    Dormant,
}

/// Whether a provider may still add or revise this month.
pub(crate) fn is_recent(month: Month, now: DateTime<Utc>) -> bool {
    Month::containing(now) - month <= RECENT_MONTHS
}

fn digits(month: Month) -> String {
    month.to_string().replace('-', "")
}

impl Feed {
    pub fn name(&self) -> &'static str {
        self.entry.name
    }

    pub fn required(&self) -> bool {
        self.inputs.contains(&climate::SST)
    }

    pub fn url(&self, path: &str) -> Url {
        self.base.join(path).expect("a relative path joins any base")
    }

    /// The month that it should have reached by now.
    pub fn expected(&self, now: DateTime<Utc>) -> Month {
        match self.entry.updates {
            UpdateSchedule::Due { months, day } => {
                Month::containing(now) - months - i32::from(now.day() < day)
            }
            UpdateSchedule::Ended(..) => self.last(now),
        }
    }

    fn last(&self, now: DateTime<Utc>) -> Month {
        let ended = Month::containing(now) - 1;
        self.entry.last().map_or(ended, |last| last.min(ended))
    }

    /// The key of a file's download record. It includes the settings that decide what is read from
    /// the file, so that a change to them downloads it again.
    pub fn key_of(&self, item: &Item) -> String {
        let read =
            self.regions.as_ref().map_or_else(|| self.inputs.join(" "), |own| own.hash.clone());
        format!("{} {} {read}", item.name, item.months.start())
    }

    /// Every file that may exist by now, the newest first.
    pub fn items(&self, now: DateTime<Utc>) -> Vec<Item> {
        let last = self.last(now);
        let item = |template: &str, months: RangeInclusive<Month>| {
            let path = template
                .replace("{YYYYMM}", &digits(*months.start()))
                .replace("{YYYY}", &months.start().year().to_string());
            let name = path.rsplit('/').next().unwrap_or_default().to_owned();
            let age = if is_recent(*months.end(), now) { Age::Recent } else { Age::Old };
            Item { name, paths: vec![path], months, model: None, age }
        };
        let years = (self.first.year()..=last.year())
            .rev()
            .map(|year| month(year, 1).max(self.first)..=month(year, 12).min(last));
        let mut items: Vec<Item> = match self.entry.layout {
            Layout::Monthly(path) | Layout::IndexedGrib(path) => {
                self.first.through(last).rev().map(|month| item(path, month..=month)).collect()
            }
            Layout::Yearly(path) => years.map(|months| item(path, months)).collect(),
            Layout::Cds(_) => years.map(|months| item("era5.{YYYY}.nc", months)).collect(),
            Layout::Whole { path, .. } => vec![item(path, self.first..=last)],
            Layout::Nmme => self.forecasts(Month::containing(now)),
        };
        items.retain(|item| !item.months.is_empty());
        items
    }

    /// A start's folder also holds that calendar month's starts of every earlier year.
    fn forecasts(&self, this_month: Month) -> Vec<Item> {
        let item = |start: Month, model: &String| {
            let name = format!("{model}.tmpsfc.{}.ENSMEAN.fcst.nc", digits(start));
            let months_ago = this_month.calendar().since(start.calendar());
            let folders = [0, 12].map(|back| this_month - months_ago - back);
            let path = |folder: &Month| {
                let season = folder.calendar().abbreviation().to_lowercase();
                format!("{season}{}ic/{model}/{name}", folder.year())
            };
            let paths = folders.iter().filter(|folder| **folder >= start).map(path).collect();
            let age = match (this_month - start, months_ago) {
                (0 | 1, _) => Age::Recent,
                (_, 0 | 1) => Age::Old,
                _ => Age::Dormant,
            };
            Item { name, paths, months: start - 1..=start - 1, model: Some(model.clone()), age }
        };
        let starts = self.first.through(this_month).rev();
        starts.flat_map(|start| self.models.iter().map(move |model| item(start, model))).collect()
    }
}
