//! What the families assume before they see any data. It depends on how predictable the predictand is.

use climate::{Predictability, Predictand};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Priors {
    /// Multiplies the ridge penalties of `oscillator` and `ridge`.
    pub penalty_scale: f64,
    /// The blend's weights of `oscillator`, `ridge`, `networks` and `damped-persistence`.
    pub weights: [f64; 4],
    /// What coupled systems' correlation with the predictand typically loses per month of lead.
    pub coupled_decay: f64,
}

const LOW: Priors =
    Priors { penalty_scale: 1.0, weights: [0.45, 0.35, 0.15, 0.05], coupled_decay: 0.1 };
const MODERATE: Priors = Priors { weights: [0.7, 0.25, 0.05, 0.0], coupled_decay: 0.05, ..LOW };
const HIGH: Priors = Priors { penalty_scale: 0.25, coupled_decay: 0.025, ..MODERATE };

impl Priors {
    /// Nothing is known of a user's series, so it gets the most cautious.
    pub fn of(predictand: Predictand) -> Self {
        match predictand.index().map(|index| index.predictability) {
            None | Some(Predictability::Low) => LOW,
            Some(Predictability::Moderate) => MODERATE,
            Some(Predictability::High) => HIGH,
        }
    }
}
