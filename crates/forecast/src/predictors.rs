//! What screening hands to the networks: regions, and their area means as series.

use std::collections::BTreeMap;

use climate::{AnomalyMaps, AreaWeights, CalendarMonth, Departures, Lead, Month, Series};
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

    /// `None` if the series never has that calendar month.
    pub fn of_series(name: &str, series: &Departures, month: CalendarMonth) -> Option<Self> {
        let years = || series.of_calendar_month(month).map(|(month, _)| month.year());
        let (first_year, last_year) = (years().next()?, years().last()?);
        let value = |year| series.get(month.of(year)).map(|value| value as f32);
        let values = (first_year..=last_year).map(value).collect();
        Some(Self { field: name.to_owned(), place: None, strength: 0.0, first_year, values })
    }

    /// The same predictor relative to `offset`. `month` is the init's.
    pub fn minus(&self, offset: &Series, month: CalendarMonth) -> Self {
        let relative = |(value, year): (&Option<f32>, i32)| {
            Some((*value)? - offset.get(month.of(year))? as f32)
        };
        Self {
            values: self.values.iter().zip(self.first_year..).map(relative).collect(),
            ..self.clone()
        }
    }

    pub fn name(&self) -> String {
        self.place.as_ref().map_or(self.field.clone(), |place| format!("{} {place}", self.field))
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
