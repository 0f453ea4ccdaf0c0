use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::bootstrap::Sample;
use crate::{Estimate, Phase};

/// A few dozen years cannot fill more.
const BINS: u8 = 5;

/// How often the event followed forecasts of about one probability.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReliabilityBin {
    /// The lowest probability in the bin.
    pub from: f64,
    /// Where the next bin starts. The last bin includes 1.
    pub to: f64,
    /// The number of forecasts in the bin.
    pub n: usize,
    /// Their mean probability. Null in an empty bin.
    pub probability: Option<f64>,
    /// The share of them that the event followed. It should equal `probability`.
    pub frequency: Estimate,
}

pub fn bins(sample: &Sample, phase: Phase) -> Vec<ReliabilityBin> {
    let bin = |number: u8| {
        let [from, to] = [number, number + 1].map(|edge| f64::from(edge) / f64::from(BINS));
        let sums = sample.sums(|case| {
            let probability = case.probability(phase);
            let inside = probability >= from && (probability < to || to == 1.0);
            let happened = f64::from(case.observed_phase() == phase);
            if inside { [1.0, probability, happened] } else { [0.0; 3] }
        });
        let [n, probabilities, _] = sums.real();
        ReliabilityBin {
            from,
            to,
            n: n as usize,
            probability: (n > 0.0).then(|| probabilities / n),
            frequency: sums.map(|[n, _, events]| events / n).into(),
        }
    };
    (0..BINS).map(bin).collect()
}
