//! The sources that are on this machine: the user's files, or the sample.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use chrono::{DateTime, Utc};
use climate::{Month, SST};
use formats::{DataFiles, External, Location, MapSource, Named, Spelling};
use store::{InputKey, Manifest, SourceState, Store};

use crate::failure::printable;
use crate::feed::month;
use crate::frames::{FrameReader, blocking};

#[derive(Debug, thiserror::Error)]
pub(super) enum FileError {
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
    /// The size and date of each of its files, when they were last read.
    seen: Option<Vec<(u64, Option<SystemTime>)>>,
    pub manifest: Manifest,
    /// The coupled systems that it gives.
    pub systems: BTreeSet<String>,
    pub state: SourceState,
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
            Self {
                kind,
                gives_index,
                seen: None,
                manifest: Manifest::default(),
                systems: BTreeSet::new(),
                state,
            }
        };
        kinds.into_iter().map(source).collect()
    }

    /// Reads the files again if they have changed. If they have gone bad, what was read stands.
    pub async fn refresh(&mut self, store: &Store, now: DateTime<Utc>) -> Result<(), FileError> {
        self.state.last_attempt = now;
        let files = Some(self.paths().into_iter().flat_map(sizes_and_dates).collect());
        if files == self.seen {
            return Ok(());
        }
        match self.read(store, now).await {
            Ok(manifest) => (self.manifest, self.state.error) = (manifest, None),
            Err(FileError::Data(error)) if self.seen.is_some() => {
                tracing::warn!(source = self.state.name, %error, "Kept what was read before");
                self.state.error = Some(printable(&error.public()));
            }
            Err(error) => return Err(error),
        }
        self.seen = files;
        Ok(())
    }

    fn paths(&self) -> Vec<&Path> {
        let locations: Vec<&Location> = match &self.kind {
            Kind::Sample => Vec::new(),
            Kind::Maps(source) => source.mask.iter().chain([&source.location]).collect(),
            Kind::Series(Named { location, .. }, _) | Kind::Observed(location, _) => vec![location],
            Kind::External(all, _) => all.iter().map(|external| &external.location).collect(),
        };
        locations.into_iter().map(|location| location.path.as_path()).collect()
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
                let mut frames = FrameReader::open(source.clone()).await?;
                self.check_product(store, &frames.product).await?;
                let (mut batch, mut months) =
                    (store.begin_frames().await?, BTreeSet::<Month>::new());
                while let some = frames.more().await?
                    && !some.is_empty()
                {
                    for frame in some {
                        manifest.frames.insert(frames.store(&frame, &mut batch).await?);
                        months.extend(source.counts(&frame).then_some(frame.month));
                    }
                }
                source.check_not_empty(months.len())?;
                if self.state.required {
                    formats::check_years(months.iter().copied())
                        .map_err(|few| few.at(&source.location.path))?;
                }
                batch.commit().await?;
                (Some(frames.product), months.last().copied())
            }
            Kind::Series(Named { name, location }, spelling) => {
                let input = InputKey::Series(name.clone());
                let mut series =
                    blocking(move || formats::read_series(&name, &location, spelling)).await?;
                series.values.retain(|month| ended.contains(&month));
                manifest.series.insert(store.put_series(&input, &series).await?.id);
                (Some(series.product), series.values.months().next_back())
            }
            Kind::Observed(location, spelling) => {
                let at = location.clone();
                let mut dmi = blocking(move || formats::read_series("dmi", &at, spelling)).await?;
                dmi.values.retain(|month| ended.contains(&month));
                formats::check_years(dmi.values.months()).map_err(|few| few.at(&location.path))?;
                self.check_product(store, &dmi.product).await?;
                manifest.series.insert(store.put_series(&InputKey::Observed, &dmi).await?.id);
                (Some(dmi.product), dmi.values.months().next_back())
            }
            Kind::External(all, spelling) => {
                let mut systems = blocking(move || formats::read_coupled(&all, spelling)).await?;
                for (name, forecasts) in &mut systems {
                    forecasts.retain(|init, _| ended.contains(init));
                    manifest.series.insert(store.put_coupled(name, forecasts).await?.id);
                }
                self.systems = systems.keys().cloned().collect();
                (
                    None,
                    systems.values().filter_map(|system| system.keys().next_back().copied()).max(),
                )
            }
        };
        (self.state.product, self.state.newest) = (product, newest);
        Ok(manifest)
    }

    async fn check_product(&self, store: &Store, product: &str) -> store::Result<()> {
        if self.gives_index { store.check_index_product(product, false).await } else { Ok(()) }
    }
}

/// Of a file, or of a folder and all that is in it. What cannot be listed is left to the readers.
fn sizes_and_dates(path: &Path) -> Vec<(u64, Option<SystemTime>)> {
    let within = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    let all = within.chain([path.to_owned()]).filter_map(|path| fs::metadata(path).ok());
    all.map(|metadata| (metadata.len(), metadata.modified().ok())).collect()
}
