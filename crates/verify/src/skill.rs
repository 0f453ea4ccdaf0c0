use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::draws::{Draws, years_of};
use crate::estimate::Replicates;
use crate::sample::Sample;
use crate::score::{correlation, mean_error, probability};
use crate::{Bootstrap, Case, Estimate, Interval};

/// The scores that summaries show: ACC, RMSE, MSSS, CRPSS, rank correlation and tercile RPSS.
pub(crate) const HEADLINES: [fn(&Sample) -> Replicates; 6] = [
    correlation::acc,
    mean_error::rmse,
    mean_error::msss,
    probability::crpss,
    correlation::rank_correlation,
    probability::tercile_rpss,
];

/// How well past forecasts of this kind did. What is undefined is null.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Skill {
    /// Anomaly correlation, from −1 to 1.
    pub acc: Option<f64>,
    /// Root mean squared error, in the predictand's units.
    pub rmse: Option<f64>,
    /// Mean squared skill score: 1 is perfect, and below 0 is worse than climatology.
    pub msss: Option<f64>,
    /// The same kind of score for the whole distribution, from the CRPS.
    pub crpss: Option<f64>,
    /// Spearman's rank correlation of the departures, from −1 to 1.
    pub rank_correlation: Option<f64>,
    /// Ranked probability skill score of the terciles.
    pub tercile_rpss: Option<f64>,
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
    pub rank_correlation: Option<Interval>,
    pub tercile_rpss: Option<Interval>,
}

/// Six of the [`scores`](crate::scores), with the same bits, for less work.
pub fn skill(cases: &[Case], bootstrap: &Bootstrap) -> Skill {
    let draws = Draws::new(years_of(cases), bootstrap);
    let sample = Sample::new(cases, &draws);
    let estimates = HEADLINES.map(|score| Estimate::from(score(&sample)));
    let [acc, rmse, msss, crpss, rank_correlation, tercile_rpss] =
        estimates.map(|estimate| estimate.interval());
    let intervals = SkillIntervals { acc, rmse, msss, crpss, rank_correlation, tercile_rpss };
    let [acc, rmse, msss, crpss, rank_correlation, tercile_rpss] =
        estimates.map(|estimate| estimate.value);
    Skill {
        acc,
        rmse,
        msss,
        crpss,
        rank_correlation,
        tercile_rpss,
        n: sample.cases.len(),
        intervals,
    }
}
