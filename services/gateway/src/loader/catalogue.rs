//! Puts together what has been published of each predictand.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use api::figure::why::AnomalyMap;
use climate::{CalendarMonth, Predictand};
use evaluation::{Clock, TrackRecords};
use pipeline::{Method, ObservedIndex, Survey};
use store::{Cycle, RunId, RunRecord, SnapshotId, Store};

use super::archives::ArchiveLoader;
use super::hindcasts::{HindcastLoader, awaited};
use crate::catalogue::Catalogue;

/// It remembers what it has read, and reads only what is new.
#[derive(Default)]
pub struct CatalogueLoader {
    archives: ArchiveLoader,
    cycle: Option<Cycle>,
    observed: BTreeMap<Predictand, Arc<ObservedIndex>>,
    /// Emptied when an outlook or an observation comes.
    track_records: BTreeMap<Predictand, Arc<BTreeMap<Method, TrackRecords>>>,
    hindcasts: BTreeMap<Predictand, HindcastLoader>,
    /// With the snapshot that it was read from.
    ocean: Option<(SnapshotId, Arc<AnomalyMap>)>,
    surveys: BTreeMap<(CalendarMonth, CalendarMonth, RunId), Arc<Survey>>,
}

impl CatalogueLoader {
    /// One for each predictand that has data: those that are forecast, then any that once were.
    pub async fn read(
        &mut self,
        store: &Store,
        runs: &[RunRecord],
        clock: Clock,
    ) -> store::Result<Vec<Catalogue>> {
        if self.archives.read(store).await? {
            self.track_records.clear();
        }
        let Some(snapshot) = store.newest_snapshot().await? else { return Ok(Vec::new()) };
        self.read_cycle(store).await?;
        self.read_ocean(store).await?;
        let (sets, surveys) = (store.hindcast_sets().await?, self.surveys(store).await?);
        let sets = sets.chunk_by(|a, b| a.predictand == b.predictand);
        let sets = BTreeMap::from_iter(sets.map(|own| (own[0].predictand, own)));

        let planned = self.cycle.as_ref().map_or(&[Predictand::DMI][..], |own| &own.predictands);
        let mut seen = BTreeSet::new();
        let mut catalogues = Vec::new();
        for &predictand in planned.iter().chain(self.archives.archives.keys()) {
            if !seen.insert(predictand) {
                continue;
            }
            let archive = self.archives.archives.get(&predictand).cloned().unwrap_or_default();
            let current = archive.current().map(|issue| &issue.outlook);
            // Data that give no index must not take the last outlook off the air.
            let last_index = || {
                let (index, months) = current.map(|own| (own.index.clone(), own.recent.clone()))?;
                Some(Arc::new(ObservedIndex { index, months }))
            };
            let Some(index) = self.observed.get(&predictand).cloned().or_else(last_index) else {
                continue;
            };
            let method = current.map(|outlook| &outlook.method);
            let method = method.or(self.cycle.as_ref().map(|cycle| &cycle.method));
            let method = method.cloned().unwrap_or_default();
            let sets = sets.get(&predictand).copied().unwrap_or_default();
            let hindcasts = self.hindcasts.entry(predictand).or_default();
            let score = || Arc::new(TrackRecords::by_method(&archive, &index));
            let runs = runs.iter().filter(|run| run.plan.predictands.contains(&predictand));
            catalogues.push(Catalogue {
                planned: planned.contains(&predictand),
                sample: snapshot.sample,
                hindcasts: hindcasts.read(store, sets, &method).await?,
                track_records: self.track_records.entry(predictand).or_insert_with(score).clone(),
                awaited: awaited(runs, sets),
                surveys: if predictand == Predictand::DMI { surveys.clone() } else { Vec::new() },
                ocean: self.ocean.as_ref().map(|(_, map)| map.clone()),
                index,
                archive,
                clock,
                method,
            });
        }
        Ok(catalogues)
    }

    async fn read_cycle(&mut self, store: &Store) -> store::Result<()> {
        let cycle = store.cycle().await?;
        if cycle != self.cycle {
            let observed = store.observed_indices().await?.into_iter();
            self.observed = observed.map(|own| (own.index.predictand, Arc::new(own))).collect();
            self.cycle = cycle;
            self.track_records.clear();
        }
        Ok(())
    }

    async fn read_ocean(&mut self, store: &Store) -> store::Result<()> {
        let Some((snapshot, init)) = self.archives.current() else { return Ok(()) };
        if self.ocean.as_ref().is_none_or(|(read, map)| (*read, map.month) != (snapshot, init)) {
            let sst = store.load_sst_of(snapshot, init.calendar()).await?;
            self.ocean =
                sst.and_then(|sst| Some((snapshot, Arc::new(AnomalyMap::new(&sst, init)?))));
        }
        Ok(())
    }

    async fn surveys(&mut self, store: &Store) -> store::Result<Vec<Arc<Survey>>> {
        let listed = store.survey_list().await?;
        self.surveys.retain(|key, _| listed.contains(key));
        for key @ (init, target, run) in listed {
            if !self.surveys.contains_key(&key) {
                let survey = store.survey(run, init, target).await?;
                self.surveys.extend(survey.map(|survey| (key, Arc::new(survey))));
            }
        }
        Ok(self.surveys.values().cloned().collect())
    }
}
