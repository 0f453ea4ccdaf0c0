use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sample::Sample;
use crate::{Estimate, Phase};

/// A few dozen years cannot fill more.
const BINS: u8 = 5;

/// How often the event followed forecasts of about one probability.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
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
        let holds = |probability: &f64| *probability >= from && (*probability < to || to == 1.0);
        let probabilities: Vec<f64> = sample
            .cases
            .iter()
            .map(|case| case.own.probabilities.of(phase))
            .filter(holds)
            .collect();
        let n = probabilities.len();
        ReliabilityBin {
            from,
            to,
            n,
            probability: (n > 0).then(|| probabilities.iter().sum::<f64>() / n as f64),
            frequency: sample.share(
                |case| holds(&case.own.probabilities.of(phase)),
                |case| case.observed_phase() == phase,
            ),
        }
    };
    (0..BINS).map(bin).collect()
}
