//! One file, or part of one, streamed to disk.

use std::path::Path;

use reqwest::header::{
    CONTENT_RANGE, ETAG, IF_MATCH, IF_MODIFIED_SINCE, IF_NONE_MATCH, IF_RANGE, LAST_MODIFIED, RANGE,
};
use reqwest::{RequestBuilder, Response, StatusCode, Url};
use tokio::fs::File;
use tokio::io::AsyncWriteExt;

use super::{Downloader, answered, header};
use crate::failure::Failure;

/// A connection that keeps breaking is resumed at most this often.
const MOST_RESUMPTIONS: u32 = 50;

/// How a server tells the versions of a file apart.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Version {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    /// The size of the whole file.
    pub bytes: Option<u64>,
}

impl Version {
    /// Only a strong tag promises the same bytes.
    fn strong_etag(&self) -> Option<&str> {
        self.etag.as_deref().filter(|etag| !etag.starts_with("W/"))
    }

    fn for_resuming(&self) -> Option<&str> {
        self.strong_etag().or(self.last_modified.as_deref())
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Transfer {
    pub url: Url,
    /// Fetch nothing if the file is still this version.
    pub unless: Version,
    /// Fail if the file is no longer this version.
    pub only_if: Version,
    /// The first byte, and the last unless it is the file's.
    pub range: Option<(u64, Option<u64>)>,
    pub most_bytes: u64,
}

impl Transfer {
    pub fn of(url: Url) -> Self {
        let (unless, only_if) = Default::default();
        Self { url, unless, only_if, range: None, most_bytes: readers::limits::FILE_BYTES }
    }

    /// Only the first few bytes, which is the cheapest way to learn a file's version and format.
    pub fn head_of(url: Url) -> Self {
        Self { range: Some((0, Some(15))), ..Self::of(url) }
    }
}

/// How far a transfer has come.
#[derive(Default)]
struct Progress {
    version: Version,
    received: u64,
}

impl Downloader {
    /// Writes the file to `path` and gives its version, or `None` if it has not changed.
    pub async fn get(&self, transfer: &Transfer, path: &Path) -> Result<Option<Version>, Failure> {
        let (mut progress, mut failures, mut resumptions) = (Progress::default(), 0, 0);
        loop {
            let _turn = self.hosts.turn(&transfer.url, self.retries.longest_wait).await?;
            let before = progress.received;
            let failure = match self.attempt(transfer, path, &mut progress).await {
                Ok(changed) => return Ok(changed.then_some(progress.version)),
                Err(failure) => failure,
            };
            if transfer.range.is_some() || progress.version.for_resuming().is_none() {
                progress.received = 0;
            } else if progress.received > before && resumptions < MOST_RESUMPTIONS {
                (failures, resumptions) = (0, resumptions + 1);
            }
            self.back_off(failure, &mut failures).await?;
        }
    }

    fn request(&self, transfer: &Transfer, progress: &Progress) -> RequestBuilder {
        let request = self.client.get(transfer.url.clone());
        if let (1.., Some(version)) = (progress.received, progress.version.for_resuming()) {
            return request
                .header(RANGE, format!("bytes={}-", progress.received))
                .header(IF_RANGE, version);
        }
        let range = transfer.range.map(|(first, last)| {
            format!("bytes={first}-{}", last.map(|last| last.to_string()).unwrap_or_default())
        });
        let Version { etag, last_modified, .. } = &transfer.unless;
        let headers = [
            (RANGE, range.as_deref()),
            (IF_NONE_MATCH, etag.as_deref()),
            (IF_MODIFIED_SINCE, last_modified.as_deref().filter(|_| etag.is_none())),
            (IF_MATCH, transfer.only_if.strong_etag()),
        ];
        let given = headers.into_iter().filter_map(|(name, value)| Some((name, value?)));
        given.fold(request, |request, (name, value)| request.header(name, value))
    }

    /// Answers whether the file has changed.
    async fn attempt(
        &self,
        transfer: &Transfer,
        path: &Path,
        progress: &mut Progress,
    ) -> Result<bool, Failure> {
        let mut response = self.send(&transfer.url, self.request(transfer, progress)).await?;
        let first = transfer.range.map_or(progress.received, |(first, _)| first);
        // How many bytes `path` must have in the end, and how many the whole file has.
        let (expected, bytes) = match response.status() {
            StatusCode::NOT_MODIFIED if transfer.unless != Version::default() => return Ok(false),
            StatusCode::NOT_FOUND | StatusCode::GONE => return Err(Failure::Absent),
            StatusCode::PRECONDITION_FAILED => {
                return lasting("changed while it was being fetched");
            }
            StatusCode::OK if transfer.range.is_some() && first > 0 => {
                return lasting("the server does not serve byte ranges");
            }
            StatusCode::OK => {
                progress.received = 0;
                (response.content_length(), response.content_length())
            }
            StatusCode::PARTIAL_CONTENT => match content_range(&response) {
                Some((from, to, all)) if from == first && transfer.range.is_some() => {
                    (Some(to - from + 1), all)
                }
                Some((from, to, all)) if from == first => (all.or(Some(to + 1)), all),
                _ => return lasting("the server sent other bytes than were asked for"),
            },
            status => return lasting(&answered(status)),
        };
        // A server that ignores a range from the first byte sends more than is wanted.
        let wanted =
            transfer.range.and_then(|(first, last)| Some(last? - first + 1)).unwrap_or(u64::MAX);
        let expected = expected.map(|expected| expected.min(wanted));
        let too_large =
            || lasting(&format!("is larger than the limit of {} bytes", transfer.most_bytes));
        if expected.is_some_and(|expected| expected > transfer.most_bytes) {
            return too_large();
        }
        let mut file = if progress.received == 0 {
            let [etag, last_modified] =
                [ETAG, LAST_MODIFIED].map(|name| header(response.headers(), name));
            progress.version = Version { etag, last_modified, bytes };
            File::create(path).await?
        } else {
            File::options().append(true).open(path).await?
        };
        while progress.received < wanted
            && let Some(chunk) = response.chunk().await?
        {
            let chunk = &chunk[..(chunk.len() as u64).min(wanted - progress.received) as usize];
            file.write_all(chunk).await?;
            // What is counted must be in the file when the next attempt appends to it.
            file.flush().await?;
            progress.received += chunk.len() as u64;
            metrics::counter!("iod_downloaded_bytes_total").increment(chunk.len() as u64);
            if progress.received > transfer.most_bytes {
                return too_large();
            }
        }
        match expected.filter(|expected| *expected != progress.received) {
            Some(expected) => Err(Failure::Transient(format!(
                "did not arrive whole: {} bytes came of {expected}",
                progress.received
            ))),
            None => Ok(true),
        }
    }
}

fn lasting<T>(message: &str) -> Result<T, Failure> {
    Err(Failure::Permanent(message.to_owned()))
}

/// The first byte, the last byte and the file's size, from `bytes 0-15/1000`.
fn content_range(response: &Response) -> Option<(u64, u64, Option<u64>)> {
    let text = header(response.headers(), CONTENT_RANGE)?;
    let (range, all) = text.strip_prefix("bytes ")?.split_once('/')?;
    let (from, to) = range.split_once('-')?;
    let (from, to) = (from.parse().ok()?, to.parse().ok()?);
    (from <= to && to < u64::MAX).then(|| (from, to, all.parse().ok()))
}
