use serde::Serialize;
use utoipa::ToSchema;

use super::RegionCollection;
use crate::Reply;
use crate::table::Table;

/// The regions that screening finds, as GeoJSON.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Predictors {
    #[serde(flatten)]
    pub regions: RegionCollection,
    /// False while a backfill is still adding init months.
    pub complete: bool,
}

impl Reply for Predictors {
    fn table(&self) -> Table {
        self.regions.table().mark_incomplete(self.complete)
    }

    fn text(&self) -> String {
        self.regions.text()
    }
}
