//! Means over cells. Neighbouring cells share their good and bad years, so one set of draws
//! resamples them all.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::bootstrap::{Draws, Sample};
use crate::estimate::Replicates;
use crate::skill::HEADLINES;
use crate::{Bootstrap, Case, Estimate};

/// Scores averaged over cells, a cell being one init month and target. Where a score is undefined
/// in only some cells, such as the correlation of a constant forecast, those count as 0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MeanSkill {
    /// The number of cells that have forecasts.
    pub cells: usize,
    /// The number of forecasts in them.
    pub n: usize,
    /// Mean anomaly correlation.
    pub acc: Estimate,
    /// Mean of the root mean squared errors, in °C.
    pub rmse: Estimate,
    /// Mean of the mean squared skill scores.
    pub msss: Estimate,
    /// Mean of the CRPS skill scores.
    pub crpss: Estimate,
}

pub fn mean_skill(cells: &[impl AsRef<[Case]>], bootstrap: &Bootstrap) -> MeanSkill {
    let draws = Draws::new(cells.iter().flat_map(AsRef::as_ref), bootstrap);
    let cells = Cells::new(cells, &draws);
    let [acc, rmse, msss, crpss] = HEADLINES.map(|score| cells.mean(score).into());
    MeanSkill { cells: cells.samples.len(), n: cells.cases(), acc, rmse, msss, crpss }
}

/// A paired test of two systems, on the forecasts that both made. Scores are means over cells.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Comparison {
    /// The number of cells in which the systems share a year.
    pub cells: usize,
    /// The number of forecasts that they share.
    pub n: usize,
    pub acc: Difference,
    pub rmse: Difference,
    pub msss: Difference,
    pub crpss: Difference,
}

/// One score of two systems. Higher is better, except for the RMSE.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Difference {
    /// The first system's score on the shared forecasts.
    pub first: Estimate,
    /// The second system's score on the shared forecasts.
    pub second: Estimate,
    /// The first minus the second.
    pub difference: Estimate,
    /// Two-sided: twice the share of resamples in which the difference has its rarer sign.
    pub p_value: Option<f64>,
}

/// Takes, for each cell, the first system's cases and the second's. They are paired by year.
pub fn compare<C: AsRef<[Case]>>(cells: &[(C, C)], bootstrap: &Bootstrap) -> Comparison {
    let (first, second): (Vec<_>, Vec<_>) = (cells.iter())
        .map(|(first, second)| (first.as_ref(), second.as_ref()))
        .map(|(first, second)| (shared(first, second), shared(second, first)))
        .unzip();
    let draws = Draws::new(first.iter().flatten(), bootstrap);
    let (first, second) = (Cells::new(&first, &draws), Cells::new(&second, &draws));
    let [acc, rmse, msss, crpss] =
        HEADLINES.map(|score| Difference::between(first.mean(score), second.mean(score)));
    Comparison { cells: first.samples.len(), n: first.cases(), acc, rmse, msss, crpss }
}

fn shared(cases: &[Case], others: &[Case]) -> Vec<Case> {
    let paired = |case: &Case| others.iter().any(|o| o.year == case.year && o.is_complete());
    cases.iter().copied().filter(paired).collect()
}

impl Difference {
    fn between(first: Replicates, second: Replicates) -> Self {
        let difference = Replicates(first.0.iter().zip(&second.0).map(|(a, b)| a - b).collect());
        let p_value = difference.resamples().map(|differences| {
            let on_side = |sign: f64| differences.iter().filter(|d| sign * **d >= 0.0).count();
            // The real sample counts as one more draw, so that no p-value is zero.
            let rarer = on_side(1.0).min(on_side(-1.0)) + 1;
            (2.0 * rarer as f64 / (differences.len() + 1) as f64).min(1.0)
        });
        Self { first: first.into(), second: second.into(), difference: difference.into(), p_value }
    }
}

struct Cells<'a> {
    samples: Vec<Sample<'a>>,
    draws: &'a Draws,
}

impl<'a> Cells<'a> {
    fn new(cells: &[impl AsRef<[Case]>], draws: &'a Draws) -> Self {
        let samples = cells.iter().map(|cases| Sample::new(cases.as_ref(), draws));
        Self { samples: samples.filter(|sample| !sample.cases.is_empty()).collect(), draws }
    }

    fn cases(&self) -> usize {
        self.samples.iter().map(|sample| sample.cases.len()).sum()
    }

    /// Leaving out the cells in which a system says nothing would flatter it, so they count as 0.
    fn mean(&self, score: fn(&Sample) -> Replicates) -> Replicates {
        let mut sums: Vec<Option<f64>> = vec![None; self.draws.replicates()];
        for sample in &self.samples {
            for (sum, value) in sums.iter_mut().zip(score(sample).0) {
                if value.is_finite() {
                    *sum.get_or_insert(0.0) += value;
                }
            }
        }
        let cells = self.samples.len() as f64;
        Replicates(sums.iter().map(|sum| sum.unwrap_or(f64::NAN) / cells).collect())
    }
}
