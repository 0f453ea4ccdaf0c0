use clap::Args;
use climate::{IndexSettings, Years};
use screening::Significance;
use serde::{Deserialize, Serialize};

use crate::Error;

/// Twenty times the paper's ensemble.
pub const MAX_MEMBERS: usize = 10_000;

/// Which years are used, and how the index is defined on them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Args)]
pub struct IndexOptions {
    /// Use only these years of the data, such as 1949-2018
    #[arg(long, env = "IOD_YEARS")]
    pub years: Option<Years>,
    /// The base period of the anomalies
    #[arg(long, env = "IOD_BASE", value_name = "YEARS", default_value_t = Self::default().base)]
    pub base: Years,
    /// Remove a straight line per calendar month, fitted on all years, in place of the base
    #[arg(long, env = "IOD_DETREND")]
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
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Args)]
pub struct Settings {
    #[command(flatten)]
    pub index: IndexOptions,
    /// The phase is positive or negative from this many °C on
    #[arg(long, env = "IOD_THRESHOLD", default_value_t = Self::default().threshold)]
    pub threshold: f64,
    /// Networks per ensemble
    #[arg(long, env = "IOD_MEMBERS", default_value_t = Self::default().members)]
    pub members: usize,
    /// The seed of every random stream
    #[arg(long, env = "IOD_SEED", default_value_t = Self::default().seed)]
    pub seed: u64,
    /// Screen at this false discovery rate, such as 0.1, in place of 5% per cell
    #[arg(long, env = "IOD_FDR", value_name = "RATE")]
    pub fdr: Option<f64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { index: IndexOptions::default(), threshold: 0.4, members: 500, seed: 1, fdr: None }
    }
}

impl Settings {
    pub fn check(&self) -> Result<(), Error> {
        let refuse = |name, given: &dyn ToString, allowed| {
            Err(Error::Setting { name, given: given.to_string(), allowed })
        };
        if !(self.threshold > 0.0 && self.threshold <= 5.0) {
            return refuse("threshold", &self.threshold, "above 0 and at most 5 °C");
        }
        if !(1..=MAX_MEMBERS).contains(&self.members) {
            return refuse("members", &self.members, "from 1 to 10000");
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
