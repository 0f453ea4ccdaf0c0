//! Brings one file of a feed to disk, by whatever protocol its provider has.

pub(crate) mod cds;
mod grib_index;

use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use crate::download::{Downloader, Transfer, Version};
use crate::failure::Failure;
use crate::feed::{Feed, Item, Layout, Supplies};

const FOLDER_PREFIX: &str = ".iod-download-";
/// Longer than any pass may take.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);

/// Deletes the downloads that killed processes have left. What cannot be deleted stays.
pub(crate) fn sweep(scratch: &Path) {
    for entry in std::fs::read_dir(scratch).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(FOLDER_PREFIX)
            && age() > Some(ABANDONED_AFTER)
        {
            _ = std::fs::remove_dir_all(entry.path());
        }
    }
}

/// A file that is deleted when this is dropped.
pub(crate) struct Retrieved {
    pub path: PathBuf,
    pub mask: Option<PathBuf>,
    pub version: Version,
    _folder: TempDir,
}

/// Fetches into a new folder within `scratch`. `None` if the file is still the version `known`.
pub(crate) async fn retrieve(
    downloader: &Downloader,
    feed: &Feed,
    item: &Item,
    known: Version,
    scratch: &Path,
) -> Result<Option<Retrieved>, Failure> {
    let folder = tempfile::Builder::new().prefix(FOLDER_PREFIX).tempdir_in(scratch)?;
    let path = folder.path().join(&item.name);
    let version = match feed.entry.layout {
        Layout::IndexedGrib(_) => grib_index::get(downloader, feed, item, known, &path).await?,
        Layout::Cds(dataset) => Some(cds::get(downloader, feed, dataset, item, &path).await?),
        _ => get_first_found(downloader, feed, item, known, &path).await?,
    };
    let Some(version) = version else { return Ok(None) };
    let mut mask = None;
    if let Layout::Whole { mask: Some(name), .. } = feed.entry.layout {
        let (transfer, path) =
            (Transfer::of(feed.url(name)), mask.insert(folder.path().join(name)));
        downloader
            .get(&transfer, path)
            .await
            .map_err(|failure| of_companion("land mask", failure))?;
    }
    Ok(Some(Retrieved { path, mask, version, _folder: folder }))
}

async fn get_first_found(
    downloader: &Downloader,
    feed: &Feed,
    item: &Item,
    known: Version,
    to: &Path,
) -> Result<Option<Version>, Failure> {
    for path in &item.paths {
        let mut transfer = Transfer { unless: known.clone(), ..Transfer::of(feed.url(path)) };
        if feed.entry.supplies == Supplies::CrossCheck {
            transfer.most_bytes = readers::limits::TABLE_BYTES;
        }
        match downloader.get(&transfer, to).await {
            Err(Failure::Absent) => {}
            outcome => return outcome,
        }
    }
    Err(Failure::Absent)
}

/// A file without its index or mask is a fault, not a file that has yet to appear.
fn of_companion(kind: &str, failure: Failure) -> Failure {
    let message = format!("its {kind}: {failure}");
    match failure {
        Failure::Denied(_) => Failure::Denied(message),
        _ => Failure::Permanent(message),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn only_our_abandoned_downloads_are_swept() {
        let scratch = tempfile::tempdir().unwrap();
        let folders = [(".iod-download-old", 2), (".iod-download-new", 0), ("another", 2)];
        let folders = folders.map(|(name, days)| {
            let path = scratch.path().join(name);
            fs::create_dir(&path).unwrap();
            let written = SystemTime::now() - days * ABANDONED_AFTER;
            fs::File::open(&path).unwrap().set_modified(written).unwrap();
            path
        });
        sweep(scratch.path());
        assert_eq!(folders.map(|path| path.exists()), [false, true, true]);
    }
}
