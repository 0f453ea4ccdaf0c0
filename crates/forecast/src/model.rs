//! What a model is given, and what it gives back. None of these types leads back to the fold.

use std::collections::BTreeMap;

use climate::{CalendarMonth, Departures, Lead, Month};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Training rows: each init, and the departure that followed it.
pub(crate) type Rows = Vec<(Month, f64)>;

/// A model's own predictors, by month.
pub(crate) type Features<'a, X> = BTreeMap<Month, &'a X>;

/// The index in the months that one fit may learn from.
#[derive(Debug)]
pub(crate) struct TrainingData {
    /// The number of its split: 0 for the outer one, and from 1 for the inner ones.
    pub split: usize,
    /// The calendar month that the forecasts will start from.
    pub init_month: CalendarMonth,
    /// The series to forecast.
    pub target: Departures,
    /// The index as the SST gives it. It is the target, unless `target_is_published`.
    pub sst_index: Departures,
    pub target_is_published: bool,
}

impl TrainingData {
    /// Each init of `init_month`, with the target's departure at `lead`.
    pub fn rows(&self, lead: Lead) -> Rows {
        let inits = self.target.of_calendar_month(self.init_month);
        inits.filter_map(|(init, _)| Some((init, self.target.get(init + lead)?))).collect()
    }

    /// The inits of `init_month` and of the months either side, with their weights.
    pub fn pooled_inits(&self) -> impl Iterator<Item = (Month, f64)> + '_ {
        let weighted = |(init, _)| Some((init, pooling_weight(self.init_month, init)?));
        self.sst_index.iter().filter_map(weighted)
    }
}

/// The neighbouring months behave much like the init month, so their rows count at half weight.
pub(crate) fn pooling_weight(init_month: CalendarMonth, init: Month) -> Option<f64> {
    match init.calendar().since(init_month) {
        0 => Some(1.0),
        1 | 11 => Some(0.5),
        _ => None,
    }
}

/// What is known in the month that a forecast starts from.
pub(crate) struct InitialState<'a, X> {
    pub init: Month,
    pub target: f64,
    pub sst_index: f64,
    pub features: Option<&'a X>,
}

/// A fitted model whose features are of type `X`.
pub(crate) trait Model<X = ()> {
    /// The departure from climatology and trend. `None` where the model lacks an input.
    fn predict(&self, state: &InitialState<X>, lead: Lead) -> Option<f64>;

    /// What each predictor adds to that departure.
    fn explain(&self, state: &InitialState<X>, lead: Lead) -> Vec<Contribution>;
}

/// Something that moves a forecast away from climatology.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Driver")]
pub struct Contribution {
    /// The region, index or system.
    pub name: String,
    /// Its contribution, in the predictand's units.
    #[serde(rename = "push")]
    pub value: f64,
}

impl From<(&str, f64)> for Contribution {
    fn from((name, value): (&str, f64)) -> Self {
        Self { name: name.to_owned(), value }
    }
}

impl Contribution {
    pub(crate) fn of_initial_index(value: f64) -> Self {
        Self { name: "the index at the init".to_owned(), value }
    }

    pub(crate) fn times(&self, weight: f64) -> Self {
        Self { name: self.name.clone(), value: weight * self.value }
    }
}
