use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::draws::{Draws, years_of};
use crate::estimate::Replicates;
use crate::sample::Sample;
use crate::score::{correlation, error, probability};
use crate::{Bootstrap, Case, Estimate, Interval};

/// The scores that summaries show: ACC, RMSE, MSSS and CRPSS.
pub(crate) const HEADLINES: [fn(&Sample) -> Replicates; 4] =
    [correlation::acc, error::rmse, error::msss, probability::crpss];

/// How well past forecasts of this kind did. What is undefined is null.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Skill {
    /// Anomaly correlation, from −1 to 1.
    pub acc: Option<f64>,
    /// Root mean squared error, in °C.
    pub rmse: Option<f64>,
    /// Mean squared skill score: 1 is perfect, and below 0 is worse than climatology.
    pub msss: Option<f64>,
    /// The same kind of score for the whole distribution, from the CRPS.
    pub crpss: Option<f64>,
    /// The number of forecasts scored.
    pub n: usize,
    pub intervals: SkillIntervals,
}

/// Each score's 90% interval, from resampling years. Null with fewer than five years.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SkillIntervals {
    pub acc: Option<Interval>,
    pub rmse: Option<Interval>,
    pub msss: Option<Interval>,
    pub crpss: Option<Interval>,
}

/// Four of the [`scores`](crate::scores), with the same bits, for less work.
pub fn skill(cases: &[Case], bootstrap: &Bootstrap) -> Skill {
    let draws = Draws::new(years_of(cases), bootstrap);
    let sample = Sample::new(cases, &draws);
    let estimates = HEADLINES.map(|score| Estimate::from(score(&sample)));
    let [acc, rmse, msss, crpss] = estimates.map(|estimate| estimate.interval());
    let intervals = SkillIntervals { acc, rmse, msss, crpss };
    let [acc, rmse, msss, crpss] = estimates.map(|estimate| estimate.value);
    Skill { acc, rmse, msss, crpss, n: sample.cases.len(), intervals }
}
