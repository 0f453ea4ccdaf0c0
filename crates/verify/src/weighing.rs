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
