//! Resampling of whole years.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use fearless_simd::prelude::*;
use rand::SeedableRng;
use rand::distr::{Distribution, Uniform};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::Case;

/// Fewer years than this have too few different resamples to give an interval.
const FEWEST_YEARS: usize = 5;
/// Replicates are stored in blocks that hold four of the widest vectors.
const BLOCK: usize = 64;
/// The counts depend only on how many years there are, and the cells of a table differ little in that.
const COUNTS_KEPT: usize = 8;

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

/// How often one year counts in each replicate of a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Counts([f32; BLOCK]);

/// How often each year counts in each replicate. The first replicate is the real sample.
pub(crate) struct Draws {
    years: Vec<i32>,
    replicates: usize,
    /// Block by block, and in each year by year.
    counts: Arc<[Counts]>,
}

impl Draws {
    pub fn new<'a>(cases: impl IntoIterator<Item = &'a Case>, bootstrap: &Bootstrap) -> Self {
        let complete = cases.into_iter().filter(|case| case.is_complete());
        let mut years: Vec<i32> = complete.map(|case| case.year).collect();
        years.sort_unstable();
        years.dedup();
        let replicates = 1 + if years.len() < FEWEST_YEARS { 0 } else { bootstrap.resamples };
        Self { counts: recent_counts(years.len(), replicates, bootstrap.seed), years, replicates }
    }

    pub fn years(&self) -> usize {
        self.years.len()
    }

    pub fn replicates(&self) -> usize {
        self.replicates
    }

    /// The place in a block of one of the years that were drawn from.
    pub fn place_of(&self, year: i32) -> usize {
        self.years.partition_point(|earlier| *earlier < year)
    }

    #[cfg(test)]
    pub fn count(&self, place: usize, replicate: usize) -> f64 {
        self.counts[replicate / BLOCK * self.years() + place].0[replicate % BLOCK].into()
    }

    /// `N` values for each replicate. `work` gives those of `VECTORS` vectors of replicates, in double
    /// precision. It chooses as many as keep its sums in registers: one, two or four.
    #[inline(always)]
    pub fn fill<S: Simd, const VECTORS: usize, const N: usize>(
        &self,
        simd: S,
        work: impl Fn(Part<S, VECTORS>) -> [[[S::f64s; 2]; VECTORS]; N],
    ) -> [Vec<f64>; N] {
        let (width, half, years) = (VECTORS * S::f32s::LEN, S::f64s::LEN, self.years());
        let room = self.replicates.next_multiple_of(width);
        let mut columns = [(); N].map(|()| vec![0.0; room]);
        for first in (0..room).step_by(width) {
            let (block, start) = (first / BLOCK, first % BLOCK);
            let found = work(Part { simd, years: &self.counts[block * years..][..years], start });
            for (column, found) in columns.iter_mut().zip(&found) {
                let values = &mut column[first..][..width];
                for (at, vector) in found.as_flattened().iter().enumerate() {
                    vector.store_slice(&mut values[at * half..][..half]);
                }
            }
        }
        columns.iter_mut().for_each(|column| column.truncate(self.replicates));
        columns
    }
}

/// Some vectors of replicates.
pub(crate) struct Part<'a, S: Simd, const VECTORS: usize> {
    simd: S,
    years: &'a [Counts],
    start: usize,
}

impl<S: Simd, const VECTORS: usize> Part<'_, S, VECTORS> {
    /// How often each replicate of one vector drew the year in this place.
    #[inline(always)]
    pub fn counts(&self, place: usize, vector: usize) -> S::f32s {
        let (simd, lanes) = (self.simd, S::f32s::LEN);
        S::f32s::from_slice(
            simd,
            &self.years[place].0[self.start..][..VECTORS * lanes][vector * lanes..][..lanes],
        )
    }
}

fn recent_counts(years: usize, replicates: usize, seed: u64) -> Arc<[Counts]> {
    type Kept = ((usize, usize, u64), Arc<[Counts]>);
    static KEPT: Mutex<VecDeque<Kept>> = Mutex::new(VecDeque::new());
    let (mut kept, key) = (KEPT.lock().expect("drawing does not panic"), (years, replicates, seed));
    if let Some((_, counts)) = kept.iter().find(|(known, _)| *known == key) {
        return Arc::clone(counts);
    }
    kept.truncate(COUNTS_KEPT - 1);
    kept.push_front((key, draw(years, replicates, seed).into()));
    Arc::clone(&kept[0].1)
}

fn draw(years: usize, replicates: usize, seed: u64) -> Vec<Counts> {
    let mut counts = vec![Counts([0.0; BLOCK]); replicates.div_ceil(BLOCK) * years];
    counts[..years].iter_mut().for_each(|real| real.0[0] = 1.0);
    if let Ok(any_year) = Uniform::new(0, years as u32) {
        let mut drawn = any_year.sample_iter(ChaCha8Rng::seed_from_u64(seed));
        for replicate in 1..replicates {
            for year in drawn.by_ref().take(years) {
                counts[replicate / BLOCK * years + year as usize].0[replicate % BLOCK] += 1.0;
            }
        }
    }
    counts
}
