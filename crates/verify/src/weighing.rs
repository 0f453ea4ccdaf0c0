//! The inner loops of resampling: each year's terms, times how often each replicate drew the year.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use crate::draws::{Draws, Part};

/// A year's place in the draws, and two terms of it.
pub(crate) type Year<T> = (usize, [T; 2]);

/// The sum of the first terms and that of the second, in every replicate. Widening a count costs
/// as much as two products, so two sums take no longer than one.
pub(crate) fn sum_pair(draws: &Draws, years: &[Year<f64>]) -> [Vec<f64>; 2] {
    dispatch!(Level::new(), simd => sum_pair_with(simd, draws, years))
}

#[simd]
fn sum_pair_with<S: Simd>(simd: S, draws: &Draws, years: &[Year<f64>]) -> [Vec<f64>; 2] {
    draws.fill(
        simd,
        #[inline(always)]
        |part: Part<S, 2>| {
            let mut sums = [[[S::f64s::splat(simd, 0.0); 2]; 2]; 2];
            for &(place, terms) in years {
                for at in 0..2 {
                    let (low, high) = part.counts(place, at).widen();
                    for (sums, term) in sums.iter_mut().zip(terms) {
                        sums[at] =
                            [low.mul_add(term, sums[at][0]), high.mul_add(term, sums[at][1])];
                    }
                }
            }
            sums
        },
    )
}

/// The sum of the first terms over that of the second, in every replicate. The terms count cases,
/// which single precision does exactly, up to sixteen million.
pub(crate) fn ratio_of_counts(draws: &Draws, years: &[Year<f32>]) -> Vec<f64> {
    let [ratios] = dispatch!(Level::new(), simd => ratio_of_counts_with(simd, draws, years));
    ratios
}

#[simd]
fn ratio_of_counts_with<S: Simd>(simd: S, draws: &Draws, years: &[Year<f32>]) -> [Vec<f64>; 1] {
    draws.fill(
        simd,
        #[inline(always)]
        |part: Part<S, 4>| {
            let mut sums = [[S::f32s::splat(simd, 0.0); 2]; 4];
            for &(place, [above, below]) in years {
                for (at, sums) in sums.iter_mut().enumerate() {
                    let counts = part.counts(place, at);
                    *sums = [counts.mul_add(above, sums[0]), counts.mul_add(below, sums[1])];
                }
            }
            let [a, b, c, d] = sums;
            [[divide::<S>(a), divide::<S>(b), divide::<S>(c), divide::<S>(d)]]
        },
    )
}

#[inline(always)]
fn divide<S: Simd>([above, below]: [S::f32s; 2]) -> [S::f64s; 2] {
    let (above, below) = (above.widen(), below.widen());
    [above.0 / below.0, above.1 / below.1]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Bootstrap, Case, Distribution};

    /// The machine's widest vectors and its narrowest cut a block of replicates differently.
    #[test]
    fn every_width_gives_the_sums_of_a_plain_loop() {
        let case = |year| Case {
            year,
            forecast: Distribution { mean: 0.0, spread: 1.0 },
            observed: 0.0,
            reference: 0.0,
            climate_spread: 1.0,
            threshold: 0.4,
        };
        let cases: Vec<Case> = (2000..2009).map(case).collect();
        let draws = Draws::new(&cases, &Bootstrap { resamples: 150, seed: 1 });
        let years: Vec<Year<f32>> = vec![(0, [1.0, 2.0]), (3, [0.0, 1.0]), (8, [3.0, 7.0])];
        let wide: Vec<_> = years.iter().map(|(at, terms)| (*at, terms.map(f64::from))).collect();
        let plain = |term: usize| -> Vec<f64> {
            let sum = |replicate| {
                wide.iter().map(|(at, terms)| terms[term] * draws.count(*at, replicate)).sum()
            };
            (0..draws.replicates()).map(sum).collect()
        };
        let sums = [plain(0), plain(1)];
        // Where a replicate drew none of the years, the ratio is undefined.
        let defined = |ratio: f64| Some(ratio).filter(|ratio| !ratio.is_nan());
        let ratios: Vec<_> = sums[0].iter().zip(&sums[1]).map(|(a, b)| defined(a / b)).collect();

        for level in [Level::baseline(), Level::new()] {
            assert_eq!(dispatch!(level, simd => sum_pair_with(simd, &draws, &wide)), sums);
            let [found] = dispatch!(level, simd => ratio_of_counts_with(simd, &draws, &years));
            assert_eq!(found.into_iter().map(defined).collect::<Vec<_>>(), ratios);
        }
    }
}
