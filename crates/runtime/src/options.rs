//! The command-line options that make up [`pipeline::Settings`].

use climate::Years;
use pipeline::{IndexOptions, Settings};

#[derive(Debug, Clone, Copy, clap::Args)]
pub struct IndexArgs {
    /// Use only these years of the data, such as 1949-2018
    #[arg(long, env = "IOD_YEARS")]
    pub years: Option<Years>,
    /// The base period of the anomalies
    #[arg(long, env = "IOD_BASE", value_name = "YEARS", default_value_t = IndexOptions::default().base)]
    pub base: Years,
    /// Remove a straight line per calendar month, fitted on all years, in place of the base
    #[arg(long, env = "IOD_DETREND")]
    pub detrend: bool,
}

#[derive(Debug, Clone, Copy, clap::Args)]
pub struct ForecastArgs {
    #[command(flatten)]
    pub index: IndexArgs,
    /// Where the phases of dmi begin, or of the first predictand if dmi is not forecast [default: 0.4 °C
    /// for dmi, 0.5 °C for the Niño indices]
    #[arg(long, env = "IOD_THRESHOLD")]
    pub threshold: Option<f64>,
    /// Networks per ensemble
    #[arg(long, env = "IOD_MEMBERS", default_value_t = Settings::default().members)]
    pub members: usize,
    /// The seed of every random stream
    #[arg(long, env = "IOD_SEED", default_value_t = Settings::default().seed)]
    pub seed: u64,
    /// Screen at this false discovery rate, such as 0.1, in place of 5% per cell
    #[arg(long, env = "IOD_FDR", value_name = "RATE")]
    pub fdr: Option<f64>,
}

impl IndexArgs {
    pub fn options(self) -> IndexOptions {
        let Self { years, base, detrend } = self;
        IndexOptions { years, base, detrend }
    }
}

impl ForecastArgs {
    pub fn settings(self) -> Settings {
        let Self { index, threshold, members, seed, fdr } = self;
        Settings { index: index.options(), threshold, members, seed, fdr }
    }
}

impl Default for ForecastArgs {
    fn default() -> Self {
        let Settings { index, members, seed, fdr, .. } = Settings::default();
        let index = IndexArgs { years: index.years, base: index.base, detrend: index.detrend };
        Self { index, threshold: None, members, seed, fdr }
    }
}
