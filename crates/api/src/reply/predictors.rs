use climate::{InitSelection, TargetSelection};
use serde::Serialize;
use utoipa::ToSchema;

use super::RegionCollection;
use super::{Filter, mark_incomplete};
use crate::write::Table;
use crate::{Catalogue, Reply};

/// The regions that screening finds, as GeoJSON.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Predictors {
    #[serde(flatten)]
    pub regions: RegionCollection,
    /// False while a backfill is still adding init months.
    pub complete: bool,
}

impl Predictors {
    /// A season stands for its months, since regions are found month by month.
    pub fn new(catalogue: &Catalogue, inits: InitSelection, targets: &TargetSelection) -> Self {
        let months = targets.iter().flat_map(|target| target.of(0).months());
        let months: Vec<_> = months.map(|month| month.calendar()).collect();
        let surveys = catalogue.surveys.iter().map(|survey| &**survey);
        let surveys = surveys.filter(|s| inits.contains(s.init) && months.contains(&s.target));
        Self {
            regions: RegionCollection::of(surveys, catalogue.provenance()),
            complete: catalogue.is_complete(&Filter { inits, ..Filter::default() }),
        }
    }
}

impl Reply for Predictors {
    fn table(&self) -> Table {
        mark_incomplete(self.regions.table(), self.complete)
    }

    fn text(&self) -> String {
        self.regions.text()
    }
}
