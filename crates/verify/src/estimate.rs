use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::percentiles::both_tails;

/// The coverage of every interval.
pub(crate) const CONFIDENCE: f64 = 0.9;
/// The probability left out on each side of an interval.
pub(crate) const TAIL: f64 = (1.0 - CONFIDENCE) / 2.0;

/// A score with its 90% confidence interval.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Estimate {
    /// Null where the score is undefined, such as the correlation of a constant forecast.
    pub value: Option<f64>,
    /// The lower end of the 90% interval. Null where the cases are too few for one.
    pub low: Option<f64>,
    /// The upper end of the 90% interval. Null where the cases are too few for one.
    pub high: Option<f64>,
}

impl Estimate {
    pub fn interval(&self) -> Option<Interval> {
        Some(Interval { low: self.low?, high: self.high? })
    }
}

/// A 90% confidence interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// A score on the real years, then on each resample of them. Undefined ones are not finite.
#[derive(Clone)]
pub(crate) struct Replicates(pub Vec<f64>);

impl Replicates {
    pub fn value(&self) -> Option<f64> {
        Some(self.0[0]).filter(|value| value.is_finite())
    }

    /// The defined resamples, unless they are too few.
    pub fn resamples(&self) -> Option<Vec<f64>> {
        self.value()?;
        let mut defined = self.0[1..].to_vec();
        defined.retain(|value| value.is_finite());
        suffice(defined.len(), self.0.len()).then_some(defined)
    }
}

/// A minority of the replicates says little.
fn suffice(defined: usize, all: usize) -> bool {
    2 * defined >= all
}

impl From<Replicates> for Estimate {
    fn from(mut replicates: Replicates) -> Self {
        let (value, all) = (replicates.value(), replicates.0.len());
        // The real sample is no resample.
        replicates.0[0] = f64::NAN;
        let tails = value.and_then(|_| both_tails(replicates.0, TAIL));
        let tails = tails.filter(|(defined, ..)| suffice(*defined, all));
        let (low, high) = tails.map(|(_, low, high)| (low, high)).unzip();
        Self { value, low, high }
    }
}
