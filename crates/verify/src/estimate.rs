use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The coverage of every interval.
pub(crate) const CONFIDENCE: f64 = 0.9;
/// The probability left out on each side of an interval.
pub(crate) const TAIL: f64 = (1.0 - CONFIDENCE) / 2.0;

/// A score with its 90% confidence interval.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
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
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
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

    /// The defined resamples, unless they are a minority, which would say little.
    pub fn resamples(&self) -> Option<Vec<f64>> {
        self.value()?;
        let mut defined = self.0[1..].to_vec();
        defined.retain(|value| value.is_finite());
        (2 * defined.len() >= self.0.len()).then_some(defined)
    }

    /// Combines two quantities, replicate by replicate.
    pub fn zip(mut self, other: &Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own = combine(*own, *other));
        self
    }
}

/// The percentile interval (Efron and Tibshirani 1993).
impl From<Replicates> for Estimate {
    fn from(replicates: Replicates) -> Self {
        let ends = replicates.resamples().map(|mut values| {
            let last = values.len() - 1;
            let outside = (TAIL * last as f64).round() as usize;
            let mut ranked = |rank| *values.select_nth_unstable_by(rank, f64::total_cmp).1;
            (ranked(outside), ranked(last - outside))
        });
        let (low, high) = ends.unzip();
        Self { value: replicates.value(), low, high }
    }
}
