use climate::{Index, IndexSettings, Years};
use screening::Significance;
use serde::{Deserialize, Serialize};

use crate::Error;

/// Twenty times the paper's ensemble.
pub const MAX_MEMBERS: usize = 10_000;

/// Which years are used, and how anomalies are taken.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct IndexOptions {
    /// The only years of the data to use.
    pub years: Option<Years>,
    pub base: Years,
    /// Remove a straight line per calendar month, fitted on all years, in place of the base mean.
    pub detrend: bool,
}

impl Default for IndexOptions {
    fn default() -> Self {
        let IndexSettings { base, detrend } = IndexSettings::default();
        Self { years: None, base, detrend }
    }
}

impl From<IndexOptions> for IndexSettings {
    fn from(options: IndexOptions) -> Self {
        Self { base: options.base, detrend: options.detrend }
    }
}

/// Everything but the inputs, method and protocol that decides a forecast's numbers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub index: IndexOptions,
    /// Where the phases of a plan's main predictand start, in place of its own threshold.
    pub threshold: Option<f64>,
    /// Networks per ensemble.
    pub members: usize,
    pub seed: u64,
    /// The false discovery rate to screen at, in place of 5% per cell.
    pub fdr: Option<f64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { index: IndexOptions::default(), threshold: None, members: 500, seed: 1, fdr: None }
    }
}

impl Settings {
    pub fn check(&self) -> Result<(), Error> {
        let refuse = |name, given: &dyn ToString, allowed: &str| {
            Err(Error::Setting { name, given: given.to_string(), allowed: allowed.to_owned() })
        };
        let largest = Index::LARGEST_THRESHOLD;
        if let Some(threshold) = self.threshold.filter(|own| !(*own > 0.0 && *own <= largest)) {
            return refuse("threshold", &threshold, &format!("above 0 and at most {largest} °C"));
        }
        if !(1..=MAX_MEMBERS).contains(&self.members) {
            return refuse("members", &self.members, &format!("from 1 to {MAX_MEMBERS}"));
        }
        match self.fdr {
            Some(rate) if !(rate > 0.0 && rate < 1.0) => refuse("fdr", &rate, "between 0 and 1"),
            _ => Ok(()),
        }
    }

    pub(crate) fn significance(&self) -> Significance {
        self.fdr.map_or_else(Significance::default, Significance::FalseDiscoveryRate)
    }
}
