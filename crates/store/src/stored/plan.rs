//! Plans and settings, as JSON.

use climate::{InitSelection, Month, Predictand, TargetSelection, Years};
use pipeline::{Method, Protocol};

use super::mapping::stored_structs;

stored_structs! {
    Plan for pipeline::Plan {
        #[serde(default = "only_the_dmi")]
        predictands: Vec<Predictand>,
        settings: Settings,
        method: Method,
        beside: Vec<Method>,
        protocol: Protocol,
        inits: InitSelection,
        targets: TargetSelection,
        verify: Option<Years>,
        issue: Option<Month>,
    }
    Settings for pipeline::Settings {
        index: IndexOptions,
        threshold: Option<f64>,
        members: usize,
        seed: u64,
        fdr: Option<f64>,
    }
    IndexOptions for pipeline::IndexOptions {
        years: Option<Years>,
        base: Years,
        detrend: bool,
    }
}

fn only_the_dmi() -> Vec<Predictand> {
    vec![Predictand::DMI]
}
