//! Tries each feed with the smallest request that shows whether it is as expected.

use std::time::Duration;

use chrono::{DateTime, Utc};
use futures::future::join_all;
use inputs::DataFiles;

use crate::decode::{Decoded, decode, newest_in};
use crate::download::{Downloader, RetryPolicy, Transfer, Version};
use crate::failure::Failure;
use crate::feed::{Age, Feed, Item, Layout, Supplies};
use crate::retrieve::{cds, retrieve};
use crate::settings::FeedOptions;

/// How many of the newest files are looked for. The very newest often have yet to appear.
const FILES_TRIED: usize = 14;

#[derive(Debug, Clone)]
pub struct Finding {
    pub feed: &'static str,
    /// Where it was looked for, without any password.
    pub address: String,
    pub required: bool,
    /// What was found, or what is wrong.
    pub outcome: Result<String, String>,
}

pub async fn check(options: &FeedOptions, now: DateTime<Utc>) -> anyhow::Result<Vec<Finding>> {
    let (silence, longest_wait) = (Duration::from_secs(20), Duration::from_secs(5));
    let downloader = Downloader::new(RetryPolicy {
        attempts: 2,
        silence,
        longest_wait,
        ..RetryPolicy::default()
    })?;
    let feeds = options.select(&DataFiles::default())?;
    let finding = async |feed: &Feed| Finding {
        feed: feed.name(),
        address: format!("{}{}", feed.base.origin().ascii_serialization(), feed.base.path()),
        required: feed.required(),
        outcome: try_feed(&downloader, feed, now).await,
    };
    Ok(join_all(feeds.iter().map(finding)).await)
}

async fn try_feed(
    downloader: &Downloader,
    feed: &Feed,
    now: DateTime<Utc>,
) -> Result<String, String> {
    if let Layout::Cds(dataset) = feed.entry.layout {
        cds::verify_key(downloader, feed, dataset).await.map_err(|failure| failure.to_string())?;
        return Ok("the key is accepted; the dataset's licence is checked at the first download"
            .to_owned());
    }
    if feed.entry.layout != Layout::Nmme {
        return try_newest(downloader, feed, None, now).await;
    }
    // A model that answers says nothing of the others.
    let (mut found, mut wrong) = (Vec::new(), Vec::new());
    for model in &feed.models {
        match try_newest(downloader, feed, Some(model), now).await {
            Ok(finding) => found.push(finding),
            Err(fault) => wrong.push(fault),
        }
    }
    if wrong.is_empty() { Ok(found.join("; ")) } else { Err(wrong.join("; ")) }
}

/// Tries the newest file that is at the provider.
async fn try_newest(
    downloader: &Downloader,
    feed: &Feed,
    model: Option<&String>,
    now: DateTime<Utc>,
) -> Result<String, String> {
    let sought = |item: &Item| item.age != Age::Dormant && item.model.as_ref() == model;
    let items: Vec<Item> = feed.items(now).into_iter().filter(sought).take(FILES_TRIED).collect();
    for item in &items {
        let large = matches!(feed.entry.layout, Layout::Whole { .. })
            && !matches!(feed.entry.supplies, Supplies::CrossCheck | Supplies::Rain);
        let outcome = if large {
            peek(downloader, feed, item).await
        } else {
            read(downloader, feed, item, now).await
        };
        match outcome {
            Err(Failure::Absent) => {}
            Ok(found) => return Ok(format!("{}: {found}", item.name)),
            Err(failure) => return Err(format!("{}: {failure}", item.name)),
        }
    }
    Err(match items.as_slice() {
        [] => "it has no file from --first-year on".to_owned(),
        [only] => format!("{}: {}", only.name, Failure::Absent),
        [first, .., last] => {
            format!("no file from {} to {} is at the provider", last.name, first.name)
        }
    })
}

async fn read(
    downloader: &Downloader,
    feed: &Feed,
    item: &Item,
    now: DateTime<Utc>,
) -> Result<String, Failure> {
    let file = retrieve(downloader, feed, item, Version::default(), &std::env::temp_dir()).await?;
    let Decoded { stored, rain, .. } = decode(feed, item, &file.ok_or(Failure::Absent)?).await?;
    let (newest, expected) = (newest_in(item, &stored).ok_or(Failure::Absent)?, feed.expected(now));
    if newest < expected {
        return Err(Failure::Permanent(format!(
            "is readable but overdue: it ends with {newest}, and {expected} is due"
        )));
    }
    let months = stored.values.boxes.values().next().unwrap_or(&stored.values.index).len();
    Ok(match (&stored.grid, &item.model) {
        (Some(grid), _) if !rain.is_empty() => {
            format!("rain in {} regions to {newest}, on {grid}", rain.len())
        }
        (Some(grid), _) => format!("{} to {newest}, on {grid}", feed.inputs.join(" and ")),
        (None, Some(_)) => format!("{} months of forecast from init {newest}", months),
        (None, None) => format!("{} months to {newest}", months),
    })
}

/// A whole record is too large to read, so only its first bytes are.
async fn peek(downloader: &Downloader, feed: &Feed, item: &Item) -> Result<String, Failure> {
    let head = tempfile::NamedTempFile::new()?;
    let transfer = Transfer::head_of(feed.url(&item.paths[0]));
    let version = downloader.get(&transfer, head.path()).await?.unwrap_or_default();
    let format = readers::gridded_format(&tokio::fs::read(head.path()).await?)
        .map_err(|problem| Failure::Permanent(problem.to_string()))?;
    let size =
        version.bytes.map(|bytes| format!(", {:.0} MB", bytes as f64 / 1e6)).unwrap_or_default();
    let date =
        version.last_modified.map(|date| format!(", last changed {date}")).unwrap_or_default();
    Ok(format!("{format}{size}{date}; its contents were not read"))
}
