//! Means over cells. Neighbouring cells share their good and bad years, so one set of draws
//! resamples them all.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::draws::Draws;
use crate::estimate::Replicates;
use crate::sample::Sample;
use crate::skill::HEADLINES;
use crate::{Bootstrap, Case, Estimate, Scores};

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
    MeanOverCells::new(cells, &draws).into()
}

/// The scores of a set of cells taken together.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Overall {
    pub mean: MeanSkill,
    pub pooled: Scores,
}

/// The [`scores`](crate::scores) of each cell, then their [`mean_skill`] and the scores of their
/// pool. All have the same bits as on their own, for less work.
pub fn score_cells(cells: &[&[Case]], bootstrap: &Bootstrap) -> (Vec<Scores>, Overall) {
    let common = Draws::new(cells.iter().copied().flatten(), bootstrap);
    let score = |cases: &&[Case]| {
        let draws = Draws::new(*cases, bootstrap);
        let sample = Sample::new(cases, &draws);
        let headlines = match draws.years() == common.years() {
            true => headlines(&sample),
            false => headlines(&Sample::new(cases, &common)),
        };
        (Scores::of(&sample), headlines, sample.cases)
    };
    let (mut each, mut mean, mut judged) = (Vec::new(), MeanOverCells::none(&common), Vec::new());
    // In batches, so that few cells' replicates are held at once.
    for batch in cells.chunks(4 * rayon::current_num_threads()) {
        for (scores, headlines, cases) in batch.par_iter().map(score).collect::<Vec<_>>() {
            mean.add(cases.len(), headlines);
            each.push(scores);
            judged.push(cases);
        }
    }
    (each, Overall { mean: mean.into(), pooled: Scores::of(&Sample::pooling(&judged, &common)) })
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
    let [first, second] = [first, second].map(|cells| MeanOverCells::new(&cells, &draws));
    let (ours, theirs) = (first.means(), second.means());
    let [acc, rmse, msss, crpss] = std::array::from_fn(|score| {
        Difference::between(ours[score].clone(), theirs[score].clone())
    });
    Comparison { cells: first.cells, n: first.n, acc, rmse, msss, crpss }
}

fn shared(cases: &[Case], others: &[Case]) -> Vec<Case> {
    let years: BTreeSet<i32> = others.iter().filter(|o| o.is_complete()).map(|o| o.year).collect();
    cases.iter().copied().filter(|case| years.contains(&case.year)).collect()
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

type Headlines = [Replicates; HEADLINES.len()];

fn headlines(sample: &Sample) -> Headlines {
    HEADLINES.map(|score| score(sample))
}

struct MeanOverCells {
    /// How many cells have cases, and how many cases.
    cells: usize,
    n: usize,
    /// NaN until a cell has the score.
    sums: Headlines,
}

impl MeanOverCells {
    fn none(draws: &Draws) -> Self {
        Self {
            cells: 0,
            n: 0,
            sums: HEADLINES.map(|_| Replicates(vec![f64::NAN; draws.replicates()])),
        }
    }

    fn new(cells: &[impl AsRef<[Case]>], draws: &Draws) -> Self {
        let mut mean = Self::none(draws);
        for sample in cells.iter().map(|cases| Sample::new(cases.as_ref(), draws)) {
            mean.add(sample.cases.len(), headlines(&sample));
        }
        mean
    }

    /// Leaving out the cells in which a system says nothing would flatter it, so they count as 0.
    fn add(&mut self, cases: usize, headlines: Headlines) {
        (self.cells, self.n) = (self.cells + usize::from(cases > 0), self.n + cases);
        for (sums, values) in self.sums.iter_mut().zip(headlines) {
            for (sum, value) in sums.0.iter_mut().zip(values.0) {
                let so_far = if sum.is_nan() { 0.0 } else { *sum };
                *sum = if value.is_finite() { so_far + value } else { *sum };
            }
        }
    }

    fn means(&self) -> Headlines {
        let mean = |sum: &f64| sum / self.cells as f64;
        self.sums.each_ref().map(|sums| Replicates(sums.0.iter().map(mean).collect()))
    }
}

impl From<MeanOverCells> for MeanSkill {
    fn from(mean: MeanOverCells) -> Self {
        let [acc, rmse, msss, crpss] = mean.means().map(Estimate::from);
        Self { cells: mean.cells, n: mean.n, acc, rmse, msss, crpss }
    }
}
