//! The bootstrap's resampling of whole years.

use std::collections::BTreeSet;
use std::iter::repeat_n;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;
use rand::SeedableRng;
use rand::distr::{Distribution, Uniform};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::Case;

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
    pub years: Vec<i32>,
    pub replicates: usize,
    /// By year, then by replicate.
    counts: Vec<Vec<f32>>,
}

impl Draws {
    pub fn new(years: Vec<i32>, bootstrap: &Bootstrap) -> Self {
        let replicates = 1 + if years.len() < FEWEST_YEARS { 0 } else { bootstrap.resamples };
        let mut counts = vec![vec![0.0; replicates]; years.len()];
        counts.iter_mut().for_each(|year| year[0] = 1.0);
        if let Ok(any_year) = Uniform::new(0, years.len() as u32) {
            let drawn = any_year.sample_iter(ChaCha8Rng::seed_from_u64(bootstrap.seed));
            let places = (1..replicates).flat_map(|replicate| repeat_n(replicate, years.len()));
            places.zip(drawn).for_each(|(replicate, year)| counts[year as usize][replicate] += 1.0);
        }
        Self { years, replicates, counts }
    }

    /// How often each replicate drew one of the years.
    pub fn counts(&self, year: i32) -> &[f32] {
        &self.counts[self.years.partition_point(|earlier| *earlier < year)]
    }

    /// In each replicate, the sum of each year's term times how often the year was drawn.
    pub fn sum(&self, terms: impl Iterator<Item = (i32, f64)>) -> Vec<f64> {
        let mut sums = vec![0.0; self.replicates];
        terms.filter(|(_, term)| *term != 0.0).for_each(|(y, term)| self.add(&mut sums, y, term));
        sums
    }

    /// Adds one year's term to each replicate's sum, as often as it drew the year.
    pub fn add(&self, sums: &mut [f64], year: i32, term: f64) {
        dispatch!(Level::new(), simd => add_scaled(simd, sums, self.counts(year), term));
    }
}

/// The years of the complete cases, in ascending order.
pub(crate) fn years_of<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<i32> {
    let complete = cases.into_iter().filter(|case| case.is_complete());
    Vec::from_iter(BTreeSet::from_iter(complete.map(|case| case.year)))
}

/// The compiler vectorises this loop for each instruction set.
#[simd]
fn add_scaled<S: Simd>(_: S, sums: &mut [f64], counts: &[f32], term: f64) {
    for (sum, count) in sums.iter_mut().zip(counts) {
        *sum += f64::from(*count) * term;
    }
}
