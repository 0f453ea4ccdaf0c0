//! What screening hands to the networks: regions, and their area means as series.

use std::collections::BTreeMap;

use climate::{AnomalyMaps, AreaWeights, Lead, Month};
use screening::Region;
use serde::{Deserialize, Serialize};

/// One value a year, for the fold's init month.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Predictor {
    pub field: String,
    /// Where it lies, in words. Only the fold's own forecast needs it.
    pub place: Option<String>,
    pub strength: f64,
    first_year: i32,
    values: Vec<Option<f32>>,
}

impl Predictor {
    /// The area mean of the maps. `None` if it has no cell with data.
    pub fn new(
        field: &str,
        maps: &AnomalyMaps,
        weights: &AreaWeights,
        place: Option<String>,
        strength: f64,
    ) -> Option<Self> {
        let (first_year, last_year) = (maps.months().first()?.year(), maps.months().last()?.year());
        let mut values = vec![None; (last_year - first_year + 1) as usize];
        for (month, mean) in maps.months().iter().zip(maps.mean(weights)?) {
            values[(month.year() - first_year) as usize] = Some(mean);
        }
        Some(Self { field: field.to_owned(), place, strength, first_year, values })
    }

    pub fn at(&self, init: Month) -> Option<f64> {
        let year = usize::try_from(init.year() - self.first_year).ok()?;
        self.values.get(year).copied()?.map(f64::from)
    }
}

/// What screening found in a fold and its inner splits.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Predictors {
    /// The fold's own regions, by lead and field.
    pub(crate) regions: BTreeMap<Lead, BTreeMap<String, Vec<Region>>>,
    /// By split and lead, strongest first.
    pub(crate) series: BTreeMap<usize, BTreeMap<Lead, Vec<Predictor>>>,
}

impl Predictors {
    /// The regions of the fold's own forecast, or `None` if that field or lead was not screened.
    pub fn regions(&self, lead: Lead, field: &str) -> Option<&[Region]> {
        Some(self.regions.get(&lead)?.get(field)?)
    }

    pub(crate) fn series(&self, split: usize, lead: Lead) -> &[Predictor] {
        self.series.get(&split).and_then(|leads| leads.get(&lead)).map_or(&[], |all| all)
    }
}
