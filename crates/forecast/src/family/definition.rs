//! What a family declares about itself, and what it is given.

use std::collections::BTreeMap;

use climate::{CalendarMonth, FieldKind, Lead};

use crate::cross_validation::FamilyForecasts;
use crate::{Error, Fold, Method, Predictors};

type ForecastFn = fn(&FitRequest) -> Result<FamilyForecasts, Error>;

pub(crate) struct Family {
    pub name: &'static str,
    /// Forecasts from the fold's own init and from the inits of its inner splits.
    pub forecast: ForecastFn,
    /// The methods that it combines. They are fitted first.
    pub members: fn() -> Vec<Method>,
    /// Whether it forecasts this lead from this month at all.
    pub covers: fn(CalendarMonth, Lead) -> bool,
    /// Whether its forecast for one lead draws on the others.
    pub pools_leads: bool,
    /// Whether it uses the screened regions of every field.
    pub uses_regions: bool,
    /// Whether it takes the SST relative to its global mean, whose share `warming.rs` then adds.
    pub relative_sst: bool,
    pub uses_fields: &'static [FieldKind],
    pub uses_series: bool,
    pub uses_coupled: bool,
}

impl Family {
    /// A family that covers every init and lead, and uses only the SST and the index.
    pub const fn new(name: &'static str, forecast: ForecastFn) -> Self {
        Self {
            name,
            forecast,
            members: Vec::new,
            covers: |_, _| true,
            pools_leads: false,
            uses_regions: false,
            relative_sst: false,
            uses_fields: &[],
            uses_series: false,
            uses_coupled: false,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct FitSettings {
    /// The size of each network ensemble.
    pub members: usize,
    pub seed: u64,
}

pub(crate) struct FitRequest<'a> {
    pub fold: &'a Fold,
    pub predictors: &'a Predictors,
    /// The leads to forecast. A family for which the others cost nothing may fill them too.
    pub leads: &'a [Lead],
    pub settings: FitSettings,
    /// The one coupled system to use, if not all.
    pub system: Option<&'a str>,
    /// The forecasts so far, among them those of [`Family::members`].
    pub fitted: &'a BTreeMap<Method, FamilyForecasts>,
}
