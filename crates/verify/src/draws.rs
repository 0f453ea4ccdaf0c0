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
/// Four vectors of counts make eight of sums, which keep two multipliers busy.
pub(crate) const VECTORS: usize = 4;
/// Replicates are stored in blocks that hold so many of the widest vectors.
const BLOCK: usize = 16 * VECTORS;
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

    /// A value for each replicate. `work` gives those of one part of them, in double precision.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &self,
        simd: S,
        work: impl Fn(Part<S>) -> [[S::f64s; 2]; VECTORS],
    ) -> Vec<f64> {
        let (blocks, years) = (self.replicates.div_ceil(BLOCK), self.years());
        let (width, half) = (VECTORS * S::f32s::LEN, S::f64s::LEN);
        let mut values = vec![0.0; blocks * BLOCK];
        for (part, values) in values.chunks_exact_mut(width).enumerate() {
            let (block, start) = (part * width / BLOCK, part * width % BLOCK);
            let found = work(Part { simd, years: &self.counts[block * years..][..years], start });
            for (vector, values) in found.as_flattened().iter().zip(values.chunks_exact_mut(half)) {
                vector.store_slice(values);
            }
        }
        values.truncate(self.replicates);
        values
    }
}

/// As many replicates as stay in registers.
pub(crate) struct Part<'a, S: Simd> {
    simd: S,
    years: &'a [Counts],
    start: usize,
}

impl<S: Simd> Part<'_, S> {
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
