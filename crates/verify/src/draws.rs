//! Resampling of whole years.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use rand::SeedableRng;
use rand::distr::{Distribution, Uniform};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::Case;

/// Fewer years than this have too few different resamples to give an interval.
const FEWEST_YEARS: usize = 5;
/// Replicates are worked on in blocks of this many, whose sums stay in registers.
pub(crate) const BLOCK: usize = 64;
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
pub(crate) struct Counts(pub [f32; BLOCK]);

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

    /// Each block's counts. The last is filled up with replicates that drew nothing.
    pub fn blocks(&self) -> impl Iterator<Item = &[Counts]> {
        let years = self.years();
        (0..self.replicates.div_ceil(BLOCK))
            .map(move |block| &self.counts[block * years..][..years])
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
