//! Means over cells. Neighbouring cells share their good and bad years, so one set of draws
//! resamples them all.

use std::collections::BTreeMap;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::draws::{Draws, years_of};
use crate::estimate::Replicates;
use crate::sample::Sample;
use crate::skill::HEADLINES;
use crate::{Bootstrap, Case, Estimate, Interval, Scores, Skill};

/// Scores averaged over cells, a cell being one init month and target. Where a score is undefined
/// in only some cells, such as the correlation of a constant forecast, those count as 0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MeanSkill {
    /// The number of cells that have forecasts.
    pub cells: usize,
    /// The number of forecasts in them.
    pub n: usize,
    /// Mean anomaly correlation.
    pub acc: Estimate,
    /// Mean of the root mean squared errors, in the predictand's units.
    pub rmse: Estimate,
    /// Mean of the mean squared skill scores.
    pub msss: Estimate,
    /// Mean of the CRPS skill scores.
    pub crpss: Estimate,
    /// Mean rank correlation.
    pub rank_correlation: Estimate,
    /// Mean of the terciles' ranked probability skill scores.
    pub tercile_rpss: Estimate,
}

pub fn mean_skill(cells: &[impl AsRef<[Case]>], bootstrap: &Bootstrap) -> MeanSkill {
    let draws = Draws::new(years_of(cells.iter().flat_map(AsRef::as_ref)), bootstrap);
    let (samples, n) = samples(cells, &draws);
    let [acc, rmse, msss, crpss, rank_correlation, tercile_rpss] =
        mean_headlines(&samples).map(Estimate::from);
    MeanSkill { cells: samples.len(), n, acc, rmse, msss, crpss, rank_correlation, tercile_rpss }
}

/// The scores of a set of cells taken together.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Overall {
    pub mean: MeanSkill,
    pub pooled: Scores,
}

/// The [`scores`](crate::scores) of each cell, then their [`mean_skill`] and the scores of their pool.
pub fn score_cells(cells: &[&[Case]], bootstrap: &Bootstrap) -> (Vec<Scores>, Overall) {
    // Most cells have the same years, and so the same draws.
    let mut draws = BTreeMap::new();
    for years in cells.iter().map(|cases| years_of(*cases)) {
        draws.entry(years).or_insert_with_key(|years| Draws::new(years.clone(), bootstrap));
    }
    let score = |cases: &&[Case]| Scores::of(&Sample::new(*cases, &draws[&years_of(*cases)]));
    let overall = || {
        let pooled = crate::scores(&cells.concat(), bootstrap);
        Overall { mean: mean_skill(cells, bootstrap), pooled }
    };
    rayon::join(|| cells.par_iter().map(score).collect(), overall)
}

/// A paired test of two systems, on the forecasts that both made. Scores are means over cells.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Comparison {
    /// The number of cells in which the systems share a year.
    pub cells: usize,
    /// The number of forecasts that they share.
    pub n: usize,
    pub acc: Difference,
    pub rmse: Difference,
    pub msss: Difference,
    pub crpss: Difference,
    pub rank_correlation: Difference,
    pub tercile_rpss: Difference,
}

/// One score of two systems. Higher is better, except for the RMSE.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    let draws = Draws::new(years_of(first.iter().flatten()), bootstrap);
    let ((first, n), (second, _)) = (samples(&first, &draws), samples(&second, &draws));
    let (ours, theirs) = (mean_headlines(&first), mean_headlines(&second));
    let [acc, rmse, msss, crpss, rank_correlation, tercile_rpss] =
        std::array::from_fn(|score| Difference::between(&ours[score], &theirs[score]));
    Comparison { cells: first.len(), n, acc, rmse, msss, crpss, rank_correlation, tercile_rpss }
}

fn shared(cases: &[Case], others: &[Case]) -> Vec<Case> {
    let years = years_of(others);
    cases.iter().copied().filter(|case| years.contains(&case.year)).collect()
}

impl Difference {
    fn between(first: &Replicates, second: &Replicates) -> Self {
        let difference = first.clone().zip(second, |a, b| a - b);
        let p_value = difference.resamples().map(|differences| {
            let on_side = |sign: f64| differences.iter().filter(|d| sign * **d >= 0.0).count();
            // The real sample counts as one more draw, so that no p-value is zero.
            let rarer = on_side(1.0).min(on_side(-1.0)) + 1;
            (2.0 * rarer as f64 / (differences.len() + 1) as f64).min(1.0)
        });
        let [first, second] = [first, second].map(|score| Estimate::from(score.clone()));
        Self { first, second, difference: difference.into(), p_value }
    }
}

/// The [`HEADLINES`] averaged over cells. Leaving out the cells in which a score is undefined would
/// flatter a system, so they count as 0. The mean is undefined only if every cell's score is.
fn mean_headlines(samples: &[Sample]) -> [Replicates; HEADLINES.len()] {
    let add = |sum: f64, score: f64| match (score.is_finite(), sum.is_nan()) {
        (false, _) => sum,
        (true, true) => score,
        (true, false) => sum + score,
    };
    HEADLINES.map(|score| {
        let undefined = Replicates(vec![f64::NAN; samples.first().map_or(1, |s| s.count.0.len())]);
        let sums = samples.iter().fold(undefined, |sums, sample| sums.zip(&score(sample), add));
        Replicates(sums.0.iter().map(|sum| sum / samples.len() as f64).collect())
    })
}

/// The cells that have cases, and how many cases they have in all.
fn samples<'a>(cells: &[impl AsRef<[Case]>], draws: &'a Draws) -> (Vec<Sample<'a>>, usize) {
    let samples = cells.iter().map(|cases| Sample::new(cases.as_ref(), draws));
    let samples: Vec<Sample> = samples.filter(|sample| !sample.cases.is_empty()).collect();
    let cases = samples.iter().map(|sample| sample.cases.len()).sum();
    (samples, cases)
}

impl Skill {
    /// Each score together with its interval, as a mean over one cell has them.
    pub fn estimates(&self) -> MeanSkill {
        let join = |value, ends: Option<Interval>| Estimate {
            value,
            low: ends.map(|ends| ends.low),
            high: ends.map(|ends| ends.high),
        };
        let (ends, n) = (&self.intervals, self.n);
        let (acc, rmse) = (join(self.acc, ends.acc), join(self.rmse, ends.rmse));
        let (msss, crpss) = (join(self.msss, ends.msss), join(self.crpss, ends.crpss));
        let rank_correlation = join(self.rank_correlation, ends.rank_correlation);
        let tercile_rpss = join(self.tercile_rpss, ends.tercile_rpss);
        MeanSkill { cells: 1, n, acc, rmse, msss, crpss, rank_correlation, tercile_rpss }
    }
}
