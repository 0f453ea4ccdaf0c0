//! What the steps of one fold produce.

use std::collections::BTreeMap;

use climate::{Month, Predictand, Target};
use forecast::{Contribution, Method, NetworkCount, Predictors, Protocol, Share};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use verify::{Case, Distribution, Phases, Terciles};

/// The result of the screening step: regions and predictor series.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Screened {
    pub init: Month,
    /// By the name of each index or series that is fitted.
    pub predictors: BTreeMap<String, Predictors>,
}

/// The result of the fitting step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fitted {
    pub init: Month,
    /// By predictand, then by method, then by target.
    pub forecasts: Vec<Forecast>,
    /// The main method's reasons, kept only for the fold that becomes the outlook.
    pub explanations: Vec<Explanation>,
}

/// One forecast, in the predictand's units.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Forecast {
    pub predictand: Predictand,
    pub method: Method,
    pub protocol: Protocol,
    /// Whether predictors were chosen on the years scored, which overstates the skill.
    pub in_sample: bool,
    /// The last observed month.
    pub init: Month,
    pub target: Target,
    /// Its mean is `reference` plus `departure`.
    pub distribution: Distribution,
    pub observed: Option<f64>,
    /// The fold's climatology and trend.
    pub reference: f64,
    pub departure: f64,
    /// The index's standard deviation around the reference, within the fold.
    pub climate_spread: f64,
    /// Where the positive phase starts; the negative phase starts as far below zero. Null for a
    /// predictand without phases.
    pub threshold: Option<f64>,
    pub networks: NetworkCount,
}

impl Forecast {
    pub fn lead(&self) -> i32 {
        self.target.lead(self.init)
    }

    pub fn phases(&self) -> Option<Phases> {
        Some(self.distribution.phases(self.threshold?))
    }

    pub fn terciles(&self) -> Terciles {
        self.distribution
            .terciles(&self.distribution.climatology(self.reference, self.climate_spread))
    }

    /// What verification needs, once the target has been observed.
    pub fn case(&self) -> Option<Case> {
        Some(Case {
            year: self.init.year(),
            forecast: self.distribution,
            observed: self.observed?,
            reference: self.reference,
            climate_spread: self.climate_spread,
            threshold: self.threshold,
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub predictand: Predictand,
    pub target: Target,
    pub shares: Vec<Share>,
    pub drivers: Vec<Contribution>,
}
