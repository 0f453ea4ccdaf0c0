//! Downloads feeds into folders, for the commands that need no database.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use chrono::{DateTime, Utc};
use futures::{StreamExt, stream};
use inputs::DataFiles;

use crate::decode::decode;
use crate::download::{Downloader, REQUESTS_PER_HOST, RetryPolicy, Version, http_date};
use crate::failure::Failure;
use crate::feed::{Age, Feed, Item, Layout, Supplies, is_recent};
use crate::retrieve::{retrieve, sweep};
use crate::settings::FeedOptions;

/// A feed is given up after so many of its files have failed.
const MOST_FAILURES: usize = 8;

/// What became of one feed.
#[derive(Debug, Clone, Default)]
pub struct Fetched {
    pub feed: &'static str,
    pub required: bool,
    pub downloaded: usize,
    pub unchanged: usize,
    pub failures: Vec<String>,
    /// The options that give its files to the other commands, as names and values.
    pub options: Vec<(String, String)>,
}

/// Fills a folder per feed with checked files, and tells `progress` the feed and its files done of all.
pub async fn fetch(
    options: &FeedOptions,
    out: &Path,
    now: DateTime<Utc>,
    retries: RetryPolicy,
    progress: impl Fn(&str, usize, usize),
) -> anyhow::Result<Vec<Fetched>> {
    let downloader = Downloader::new(retries)?;
    let mut all = Vec::new();
    for feed in options.select(&DataFiles::default())? {
        let folder = out.join(feed.name());
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        sweep(&folder);
        let mut fetched =
            Fetched { feed: feed.name(), required: feed.required(), ..Fetched::default() };
        let items: Vec<Item> =
            feed.items(now).into_iter().filter(|item| item.age != Age::Dormant).collect();
        let mut outcomes = stream::iter(&items)
            .map(async |item| (item, save(&downloader, &feed, item, &folder).await))
            .buffered(REQUESTS_PER_HOST)
            .enumerate();
        while let Some((done, (item, outcome))) = outcomes.next().await {
            progress(feed.name(), done + 1, items.len());
            let found = fetched.downloaded + fetched.unchanged > 0;
            let denied = matches!(outcome, Err(Failure::Denied(_)));
            match outcome {
                Ok(true) => fetched.downloaded += 1,
                Ok(false) => fetched.unchanged += 1,
                // The newest files may have yet to appear, and no model has every start.
                Err(Failure::Absent) if !found || item.model.is_some() => {}
                Err(failure) => fetched.failures.push(format!("{}: {failure}", item.name)),
            }
            if denied || fetched.failures.len() >= MOST_FAILURES {
                break;
            }
        }
        if fetched.downloaded + fetched.unchanged > 0 {
            fetched.options = options_for(&feed, &folder);
        } else if fetched.failures.is_empty() {
            fetched.failures.push("none of its files is at the provider".to_owned());
        }
        all.push(fetched);
    }
    Ok(all)
}

/// Answers whether the file was new or had changed. A file carries the date that its server gave.
async fn save(
    downloader: &Downloader,
    feed: &Feed,
    item: &Item,
    folder: &Path,
) -> Result<bool, Failure> {
    let path = folder.join(&item.name);
    let date = fs::metadata(&path)
        .and_then(|metadata| metadata.modified())
        .ok()
        .map(DateTime::<Utc>::from);
    // The Climate Data Store cannot answer "unchanged", so a year is kept once it was fetched as final.
    let is_final = date.is_some_and(|date| !is_recent(*item.months.end(), date));
    if is_final && matches!(feed.entry.layout, Layout::Cds(_)) {
        return Ok(false);
    }
    let last_modified = date.map(|date| date.format("%a, %d %b %Y %H:%M:%S GMT").to_string());
    let known = Version { last_modified, ..Version::default() };
    let Some(file) = retrieve(downloader, feed, item, known, folder).await? else {
        return Ok(false);
    };
    decode(feed, item, &file).await?;
    if let Some(date) = file.version.last_modified.as_deref().and_then(http_date) {
        fs::File::options().write(true).open(&file.path)?.set_modified(date.into())?;
    }
    for from in file.mask.iter().chain([&file.path]) {
        fs::rename(from, folder.join(from.file_name().unwrap_or_default()))?;
    }
    Ok(true)
}

fn options_for(feed: &Feed, folder: &Path) -> Vec<(String, String)> {
    let (path, mask) = match feed.entry.layout {
        Layout::Whole { path, mask } => (folder.join(path), mask.map(|mask| folder.join(mask))),
        _ => (folder.to_owned(), None),
    };
    let shown = |path: &PathBuf| path.display().to_string();
    match feed.entry.supplies {
        Supplies::Sst => {
            let option = format!("--{}", feed.inputs[0]);
            let mask = mask.map(|mask| (format!("{option}-mask"), shown(&mask)));
            [(option, shown(&path))].into_iter().chain(mask).collect()
        }
        Supplies::Fields(names) => names
            .iter()
            .map(|name| ("--field".to_owned(), format!("{name}={}", shown(&path))))
            .collect(),
        Supplies::Forecasts => vec![("--external".to_owned(), shown(&path))],
        Supplies::Rain => vec![("--rain".to_owned(), shown(&path))],
        Supplies::CrossCheck => Vec::new(),
    }
}
