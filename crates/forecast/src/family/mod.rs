//! The model families. A new one is a file here and a line in [`FAMILIES`].

mod blend;
mod bridge;
mod climatology;
mod coupled;
mod damped;
mod ensembles;
mod networks;
mod oscillator;
pub(crate) mod paper;
mod persistence;
mod ridge;
mod screened;

use std::collections::BTreeMap;

use climate::CalendarMonth;

use crate::trial::Trial;
use crate::{Error, FitSettings, Fold, Method, Predictors};

/// The name of the field of sea surface height, which stands for the ocean's heat content.
const SEA_LEVEL: &str = "ssh";

pub(crate) const FAMILIES: &[&dyn Family] = &[
    &blend::Blend,
    &oscillator::Oscillator,
    &ridge::Ridge,
    &networks::Networks,
    &damped::DampedPersistence,
    &coupled::Coupled,
    &screened::Screened,
    &paper::Paper,
    &persistence::Persistence,
    &climatology::Climatology,
];

pub(crate) fn find(name: &str) -> Option<&'static dyn Family> {
    FAMILIES.iter().copied().find(|family| family.method().family_name().eq_ignore_ascii_case(name))
}

pub(crate) trait Family: Sync {
    fn method(&self) -> Method;

    /// Forecasts the index's departure from the fold's own init and from its inner blocks' years.
    fn forecast(&self, job: &Job) -> Result<Trial, Error>;

    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// Whether it forecasts this lead from this month at all.
    fn covers(&self, _init: CalendarMonth, _lead: usize) -> bool {
        true
    }

    /// The methods that it combines. They are fitted first.
    fn members(&self) -> Vec<Method> {
        Vec::new()
    }
}

/// What a family uses besides the SST and the index.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Needs {
    /// The screened regions of every field.
    pub regions: bool,
    /// Fields that it reads by name.
    pub fields: &'static [&'static str],
    pub series: bool,
    pub coupled: bool,
    /// Its forecast for one lead draws on the others.
    pub all_leads: bool,
}

/// All that a family is given.
pub(crate) struct Job<'a> {
    pub fold: &'a Fold,
    pub predictors: &'a Predictors,
    /// The leads to forecast. A family for which the others cost nothing may fill them too.
    pub leads: &'a [usize],
    pub settings: FitSettings,
    /// The one coupled system to use, if not all.
    pub system: Option<&'a str>,
    /// The trials so far, among them those of [`Family::members`].
    pub members: &'a BTreeMap<Method, Trial>,
}
