//! The sources that are on this machine: the user's files, or the sample.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use climate::{Month, SST};
use formats::{DataFiles, External, Location, MapSource, Named, Notice, Spelling};
use store::{InputKey, Manifest, SourceState, Store};

use super::review::Offer;
use crate::failure::{Refusal, printable};
use crate::feed::month;
use crate::frames::{PackedMaps, blocking};

#[derive(Debug, thiserror::Error)]
enum FileError {
    #[error(transparent)]
    Data(#[from] formats::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
}

#[derive(Debug, Clone)]
enum Kind {
    Sample,
    Maps(MapSource),
    Series(Named, Spelling),
    Observed(Location, Spelling),
    External(Vec<External>, Spelling),
}

/// One input, as it was when it could last be read.
pub(super) struct LocalSource {
    kind: Kind,
    /// Whether the index comes from it.
    gives_index: bool,
    /// The calendar month and its files, when they were last read without a fault.
    seen: Option<(Month, Vec<FileStamp>)>,
    pub offer: Offer,
    /// Why its files cannot be read now.
    pub refusal: Option<Refusal>,
    pub state: SourceState,
}

impl Kind {
    /// `None` for coupled systems, whose names are in their files.
    fn input(&self) -> Option<InputKey> {
        match self {
            Self::Sample => Some(InputKey::Sst),
            Self::Maps(source) => Some(InputKey::gridded(&source.name)),
            Self::Series(series, _) => Some(InputKey::Series(series.name.clone())),
            Self::Observed(..) => Some(InputKey::Observed),
            Self::External(..) => None,
        }
    }
}

impl LocalSource {
    pub fn all(files: &DataFiles, sample: bool) -> Vec<Self> {
        let (mut kinds, spelling) = (Vec::new(), files.spelling);
        kinds.extend(sample.then(|| ("sample".to_owned(), Kind::Sample)));
        kinds.extend(
            files.observed.clone().map(|at| ("observed".to_owned(), Kind::Observed(at, spelling))),
        );
        kinds.extend(files.map_sources().map(|source| (source.name.clone(), Kind::Maps(source))));
        kinds.extend(
            files.series.iter().map(|s| (s.name.clone(), Kind::Series(s.clone(), spelling))),
        );
        if !files.external.is_empty() {
            kinds.push(("external".to_owned(), Kind::External(files.external.clone(), spelling)));
        }
        let source = |(name, kind): (String, Kind)| {
            let required = name == SST || matches!(kind, Kind::Sample | Kind::Observed(..));
            let gives_index = required && (name != SST || files.observed.is_none());
            let (product, newest, last_attempt, error, note) = Default::default();
            let state = SourceState { name, product, required, newest, last_attempt, error, note };
            let inputs = Vec::from_iter(kind.input());
            let (source, any_system) = (state.name.clone(), inputs.is_empty());
            let offer = Offer { source, inputs, any_system, ..Offer::default() };
            Self { kind, gives_index, seen: None, offer, refusal: None, state }
        };
        kinds.into_iter().map(source).collect()
    }

    /// Reads the files again, unless they are as they were at the last good read. A fault may have
    /// passed without a change to them, and another month may have ended.
    pub async fn refresh(&mut self, store: &Store, now: DateTime<Utc>) -> store::Result<()> {
        self.state.last_attempt = now;
        let files = self.paths().into_iter().filter_map(stamp).collect();
        let current = Some((Month::containing(now), files));
        if current == self.seen {
            return Ok(());
        }
        let refusal = match self.read(store, now).await {
            Ok(manifest) => {
                (self.offer.manifest, self.offer.any_system) = (manifest, false);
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

    fn paths(&self) -> Vec<PathBuf> {
        let locations: Vec<&Location> = match &self.kind {
            Kind::Sample => Vec::new(),
            Kind::Maps(source) => source.mask.iter().chain([&source.location]).collect(),
            Kind::Series(Named { location, .. }, _) | Kind::Observed(location, _) => vec![location],
            Kind::External(all, _) => all.iter().map(|external| &external.location).collect(),
        };
        // What cannot be listed is left to the readers.
        locations.into_iter().flat_map(|location| location.files().unwrap_or_default()).collect()
    }

    async fn read(&mut self, store: &Store, now: DateTime<Utc>) -> Result<Manifest, FileError> {
        let (mut manifest, ended) = (Manifest::default(), month(0, 1)..=Month::containing(now) - 1);
        let (product, newest) = match self.kind.clone() {
            Kind::Sample => {
                store.check_index_product(formats::SAMPLE_PRODUCT, true).await?;
                let inputs = blocking(formats::sample).await?;
                manifest = store.put_inputs(&inputs).await?;
                (Some(formats::SAMPLE_PRODUCT.to_owned()), inputs.inits().last().copied())
            }
            Kind::Maps(source) => {
                let source = MapSource { months: Some(ended), ..source };
                let maps = PackedMaps::read(source.clone()).await?;
                self.check_product(store, &maps.product).await?;
                self.note(&maps.notices);
                source.check_not_empty(maps.usable_months().count())?;
                if self.state.required {
                    formats::check_years(maps.usable_months())
                        .map_err(|few| few.at(source.location.path()))?;
                }
                manifest.frames.extend(maps.store(store).await?.into_values());
                (Some(maps.product.clone()), maps.usable_months().max())
            }
            Kind::Series(Named { name, location }, spelling) => {
                let input = InputKey::Series(name.clone());
                let (mut series, notices) =
                    blocking(move || formats::read_series(&name, &location, spelling)).await?;
                self.note(&notices);
                series.values.retain(|month| ended.contains(&month));
                manifest.series.insert(store.put_series(&input, &series).await?.id);
                (Some(series.product), series.values.months().next_back())
            }
            Kind::Observed(location, spelling) => {
                let at = location.clone();
                let (mut dmi, notices) =
                    blocking(move || formats::read_series("dmi", &at, spelling)).await?;
                self.note(&notices);
                dmi.values.retain(|month| ended.contains(&month));
                formats::check_years(dmi.values.months()).map_err(|few| few.at(location.path()))?;
                self.check_product(store, &dmi.product).await?;
                manifest.series.insert(store.put_series(&InputKey::Observed, &dmi).await?.id);
                (Some(dmi.product), dmi.values.months().next_back())
            }
            Kind::External(all, spelling) => {
                let (mut systems, notices) =
                    blocking(move || formats::read_coupled(&all, spelling)).await?;
                self.note(&notices);
                for (name, forecasts) in &mut systems {
                    forecasts.retain(|init, _| ended.contains(init));
                    manifest.series.insert(store.put_coupled(name, forecasts).await?.id);
                }
                // One that has left the files stays listed, so that its loss is noticed.
                let named = systems.keys().cloned().map(InputKey::Coupled);
                let new: Vec<_> =
                    named.filter(|system| !self.offer.inputs.contains(system)).collect();
                self.offer.inputs.extend(new);
                (
                    None,
                    systems.values().filter_map(|system| system.keys().next_back().copied()).max(),
                )
            }
        };
        (self.state.product, self.state.newest) = (product, newest);
        Ok(manifest)
    }

    fn note(&mut self, notices: &[Notice]) {
        self.state.note = notices.last().map(Notice::to_string);
    }

    async fn check_product(&self, store: &Store, product: &str) -> store::Result<()> {
        if self.gives_index { store.check_index_product(product, false).await } else { Ok(()) }
    }
}

/// A file's path, its size, and when it last changed. That time, unlike the date that is shown,
/// cannot be kept by a copy.
type FileStamp = (PathBuf, u64, (i64, i64));

fn stamp(path: PathBuf) -> Option<FileStamp> {
    let file = fs::metadata(&path).ok()?;
    Some((path, file.len(), (file.ctime(), file.ctime_nsec())))
}
