//! Resampling of whole years.
//!
//! Nearly every score is a function of sums over cases. So cases are summed once per year, and a
//! resample only weighs those sums by how often it drew each year.

use rand::SeedableRng;
use rand::distr::{Distribution, Uniform};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::contingency::proportion;
use crate::estimate::Replicates;
use crate::{Case, Estimate};

/// Fewer years than this have too few different resamples to give an interval.
const FEWEST_YEARS: usize = 5;

/// How intervals are made. With no resamples there are none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bootstrap {
    pub resamples: usize,
    pub seed: u64,
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self { resamples: 1000, seed: 1997 }
    }
}

/// How often each year counts in each replicate. The first replicate is the real sample.
pub(crate) struct Draws {
    years: Vec<i32>,
    replicates: usize,
    /// A row per year, so that loops run along the replicates and vectorise.
    counts: Vec<f64>,
}

impl Draws {
    pub fn new<'a>(cases: impl IntoIterator<Item = &'a Case>, bootstrap: &Bootstrap) -> Self {
        let complete = cases.into_iter().filter(|case| case.is_complete());
        let mut years: Vec<i32> = complete.map(|case| case.year).collect();
        years.sort_unstable();
        years.dedup();

        let replicates = 1 + if years.len() < FEWEST_YEARS { 0 } else { bootstrap.resamples };
        let mut counts = vec![0.0; years.len() * replicates];
        counts.iter_mut().step_by(replicates).for_each(|real| *real = 1.0);
        if let Ok(any_year) = Uniform::new(0, years.len() as u32) {
            let mut drawn = any_year.sample_iter(ChaCha8Rng::seed_from_u64(bootstrap.seed));
            for replicate in 1..replicates {
                for year in drawn.by_ref().take(years.len()) {
                    counts[year as usize * replicates + replicate] += 1.0;
                }
            }
        }
        Self { years, replicates, counts }
    }

    pub fn years(&self) -> usize {
        self.years.len()
    }

    pub fn replicates(&self) -> usize {
        self.replicates
    }

    /// The counts of one of the years that were drawn from.
    pub fn counts(&self, year: i32) -> &[f64] {
        let row = self.years.partition_point(|earlier| *earlier < year);
        &self.counts[row * self.replicates..][..self.replicates]
    }
}

/// Complete cases, with the draws that resample them.
pub(crate) struct Sample<'a> {
    pub cases: Vec<Case>,
    pub draws: &'a Draws,
}

impl<'a> Sample<'a> {
    pub fn new(cases: &[Case], draws: &'a Draws) -> Self {
        let mut cases: Vec<Case> = cases.iter().copied().filter(Case::is_complete).collect();
        // One order of summation gives the same bits however the cases arrived.
        cases.sort_by_key(|case| (case.year, case.numbers().map(f64::to_bits)));
        Self { cases, draws }
    }

    /// Sums each case's `terms`, in every replicate.
    pub fn sums<const N: usize>(&self, terms: impl Fn(&Case) -> [f64; N]) -> Sums<N> {
        let mut sums = [(); N].map(|()| vec![0.0; self.draws.replicates]);
        for cases in self.cases.chunk_by(|a, b| a.year == b.year) {
            let add = |a: [f64; N], b: [f64; N]| std::array::from_fn(|term| a[term] + b[term]);
            let of_year = cases.iter().map(&terms).fold([0.0; N], add);
            let counts = self.draws.counts(cases[0].year);
            for (sum, term) in sums.iter_mut().zip(of_year).filter(|(_, term)| *term != 0.0) {
                add_scaled(sum, term, counts);
            }
        }
        Sums(sums)
    }

    pub fn mean(&self, term: impl Fn(&Case) -> f64) -> Replicates {
        self.ratio(|case| [term(case), 1.0])
    }

    /// The sum of the first term over the sum of the second.
    pub fn ratio(&self, terms: impl Fn(&Case) -> [f64; 2]) -> Replicates {
        self.sums(terms).map(|[above, below]| above / below)
    }

    /// The share of the cases `among` that `counts`.
    ///
    /// A share of 0 or 1 is the same in every resample, which would pass for certainty. It gets the
    /// exact interval of the years that it rests on.
    pub fn share(&self, among: impl Fn(&Case) -> bool, counts: impl Fn(&Case) -> bool) -> Estimate {
        let terms = |case: &Case| [among(case) && counts(case), among(case)].map(f64::from);
        let resampled = Estimate::from(self.ratio(terms));
        let years =
            self.cases.chunk_by(|a, b| a.year == b.year).filter(|year| year.iter().any(&among));
        match resampled.value.filter(|_| resampled.interval().is_some()) {
            Some(0.0) => proportion(0, years.count()),
            Some(1.0) => proportion(years.count(), 0),
            _ => resampled,
        }
    }

    /// One minus the forecast's total loss over climatology's.
    pub fn skill(&self, loss: impl Fn(&crate::Distribution, &Case) -> f64) -> Replicates {
        self.sums(|case| [loss(&case.forecast, case), loss(&case.climatology(), case)])
            .map(|[forecast, climatology]| 1.0 - forecast / climatology)
    }
}

pub(crate) fn add_scaled(sums: &mut [f64], factor: f64, terms: &[f64]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

/// `N` sums, each in every replicate.
pub(crate) struct Sums<const N: usize>([Vec<f64>; N]);

impl<const N: usize> Sums<N> {
    pub fn map(&self, score: impl Fn([f64; N]) -> f64) -> Replicates {
        Replicates((0..self.0[0].len()).map(|replicate| score(self.at(replicate))).collect())
    }

    fn at(&self, replicate: usize) -> [f64; N] {
        std::array::from_fn(|term| self.0[term][replicate])
    }
}
