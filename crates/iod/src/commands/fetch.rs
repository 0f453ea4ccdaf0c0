use std::path::PathBuf;

use anyhow::ensure;
use chrono::Utc;
use indicatif::{ProgressBar, ProgressStyle};
use ingest::{FeedOptions, Fetched, RetryPolicy};

use crate::output::deliver;

/// Download the providers' files, and print the options that give them to the other commands
#[derive(clap::Args)]
pub struct Fetch {
    /// The folder to fill. Fetching into it again downloads only what has changed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    feeds: FeedOptions,
}

impl Fetch {
    pub fn run(self) -> anyhow::Result<()> {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} files")?;
        let bar = ProgressBar::new(0).with_style(style);
        let progress = |feed: &str, done: usize, all: usize| {
            bar.set_length(all as u64);
            bar.set_position(done as u64);
            bar.set_message(feed.to_owned());
        };
        let fetching =
            ingest::fetch(&self.feeds, &self.out, Utc::now(), RetryPolicy::default(), progress);
        let feeds = tokio::runtime::Runtime::new()?.block_on(fetching)?;
        bar.finish_and_clear();
        for Fetched { feed, downloaded, unchanged, failures, .. } in &feeds {
            eprintln!("{feed}: {downloaded} downloaded, {unchanged} unchanged");
            failures.iter().for_each(|failure| eprintln!("{feed}: {failure}"));
        }
        let (failed, whole): (Vec<_>, Vec<_>) =
            feeds.iter().partition(|feed| !feed.failures.is_empty());
        ensure!(
            !failed.iter().any(|feed| feed.required),
            "the SST is incomplete; fetch again to go on"
        );
        ensure!(!whole.is_empty(), "no feed could be fetched");
        let options = whole.iter().flat_map(|feed| &feed.options);
        let words: Vec<String> =
            options.map(|(name, value)| format!("{name} {}", quoted(value))).collect();
        deliver(None, format!("{}\n", words.join(" ")).as_bytes())
    }
}

/// As a shell needs it, since the line is meant to be pasted into one.
fn quoted(value: &str) -> String {
    match value.chars().all(|c| c.is_ascii_alphanumeric() || "/._-=".contains(c)) {
        true => value.to_owned(),
        false => format!("'{}'", value.replace('\'', r"'\''")),
    }
}
