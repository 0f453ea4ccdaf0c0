//! The sources that are on this machine: the user's files, or the sample.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use climate::{Month, Predictand};
use inputs::{DataFiles, InputData, Need, Source};
use store::{IndexValues, InputKey, Manifest, SourceState, Store};

use super::review::Offer;
use crate::failure::{Refusal, printable};
use crate::feed::month;
use crate::frames::{PackedMaps, blocking};

#[derive(Debug, thiserror::Error)]
enum FileError {
    #[error(transparent)]
    Data(#[from] readers::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
}

/// One input, as it was when it could last be read.
pub(super) struct LocalSource {
    source: Source,
    /// Whether the index comes from it.
    gives_index: bool,
    /// The calendar month and its files, when they were last read without a fault.
    seen: Option<(Month, Vec<FileStamp>)>,
    pub offer: Offer,
    /// Why its files cannot be read now.
    pub refusal: Option<Refusal>,
    pub state: SourceState,
}

impl LocalSource {
    pub fn all(files: &DataFiles, sample: bool) -> Vec<Self> {
        let local = |source: Source| {
            let (name, required, key) =
                (source.name().to_owned(), source.is_required(), source.key());
            let gives_index = required && (key != Some(InputKey::Sst) || files.observed.is_none());
            let offer = Offer {
                source: name.clone(),
                inputs: Vec::from_iter(key),
                any_system: matches!(source, Source::Coupled(..)),
                any_place: matches!(source, Source::Rain(_)),
                ..Offer::default()
            };
            let (product, newest, last_attempt, error, note) = Default::default();
            let state = SourceState { name, product, required, newest, last_attempt, error, note };
            Self { source, gives_index, seen: None, offer, refusal: None, state }
        };
        let mut all: Vec<_> = sample
            .then_some(Source::Sample)
            .into_iter()
            .chain(files.sources())
            .map(local)
            .collect();
        // If it is of another index than the database, nothing else is stored.
        all.sort_by_key(|local| !local.gives_index);
        all
    }

    pub fn is_rain(&self) -> bool {
        matches!(self.source, Source::Rain(_))
    }

    /// Reads the files again, unless they are as they were at the last good read. A fault may have
    /// passed without a change to them, and another month may have ended.
    pub async fn refresh(&mut self, store: &Store, now: DateTime<Utc>) -> store::Result<()> {
        self.state.last_attempt = now;
        // What cannot be listed is left to the readers.
        let paths =
            self.source.locations().into_iter().flat_map(|at| at.files().unwrap_or_default());
        let files = paths.filter_map(stamp).collect();
        let current = Some((Month::containing(now), files));
        if current == self.seen {
            return Ok(());
        }
        let refusal = match self.read(store, now).await {
            Ok(manifest) => {
                self.offer.manifest = manifest;
                (self.offer.any_system, self.offer.any_place) = (false, false);
                None
            }
            Err(FileError::Data(error)) => {
                Some(Refusal { message: error.to_string(), public: error.public() })
            }
            // At the start this is a mistake in the settings; later, a file that was replaced.
            Err(FileError::Store(error @ store::Error::SecondIndex { .. }))
                if self.offer.manifest != Manifest::default() =>
            {
                Some(Refusal::public(error.to_string()))
            }
            Err(FileError::Store(error)) => return Err(error),
        };
        self.seen = current.filter(|_| refusal.is_none());
        self.offer.whole = refusal.is_none();
        self.state.error = refusal.as_ref().map(|refusal| printable(&refusal.public));
        self.refusal = refusal;
        Ok(())
    }

    async fn read(&mut self, store: &Store, now: DateTime<Utc>) -> Result<Manifest, FileError> {
        let (source, ended) = (self.source.clone(), month(0, 1)..=Month::containing(now) - 1);
        let predictand = Predictand::default();
        let loaded = blocking(move || source.load(&ended, predictand, Need::Forecast)).await?;
        if let Some(product) = loaded.product.as_ref().filter(|_| self.gives_index) {
            store.check_index_product(product, matches!(self.source, Source::Sample)).await?;
        }
        let mut manifest = Manifest::default();
        for (key, data) in loaded.inputs {
            // A system or a place that has left the files stays listed, so that its loss is noticed.
            if !self.offer.inputs.contains(&key) {
                self.offer.inputs.push(key.clone());
            }
            let (field, boxes) = match data {
                InputData::Sst(sst) => (sst.field, sst.boxes),
                InputData::Field(field) => (field, Default::default()),
                InputData::Series(series) => {
                    manifest.series.insert(store.put_series(&key, &series).await?.id);
                    continue;
                }
                InputData::Rain(place) => {
                    let revision =
                        store.put_rain(&place.name, &place.record, &place.suspects).await?;
                    manifest.series.insert(revision.id);
                    continue;
                }
                InputData::Coupled(system) => {
                    let forecasts = IndexValues::by_init(system);
                    manifest.series.insert(store.put_coupled(key.name(), &forecasts).await?.id);
                    continue;
                }
            };
            let maps = PackedMaps::new(key, field, boxes).await?;
            manifest.frames.extend(maps.store(store).await?.into_values());
        }
        (self.state.product, self.state.newest) = (loaded.product, loaded.newest);
        self.state.note = loaded.notices.last().map(ToString::to_string);
        Ok(manifest)
    }
}

/// A file's path, its size, and its ctime. Unlike the modification time, the ctime changes even when
/// `cp -p` or `rsync` replaces the file.
type FileStamp = (PathBuf, u64, (i64, i64));

fn stamp(path: PathBuf) -> Option<FileStamp> {
    let file = fs::metadata(&path).ok()?;
    Some((path, file.len(), (file.ctime(), file.ctime_nsec())))
}
