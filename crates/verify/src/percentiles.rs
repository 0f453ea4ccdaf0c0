//! The ends of an interval, found without sorting. A table of scores has thousands.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

/// In standard deviations. Beyond it lie about 9% of the values, and so mostly the 5% that matter.
const NEAR_TAIL: f64 = 1.35;
/// Mean and spread only guide the search, so this many values are enough for them.
const GLANCE: usize = 256;

/// How many values are finite, and the two among them that have the share `tail` of the others below
/// and above. `None` if none is finite.
pub(crate) fn both_tails(values: Vec<f64>, tail: f64) -> Option<(usize, f64, f64)> {
    dispatch!(Level::new(), simd => find(simd, values, tail))
}

/// NaN fails every comparison, so it stands for whatever is left out.
#[simd]
fn find<S: Simd>(simd: S, mut values: Vec<f64>, tail: f64) -> Option<(usize, f64, f64)> {
    let (lanes, none) = (S::f64s::LEN, S::f64s::splat(simd, f64::NAN));
    values.resize(values.len().next_multiple_of(lanes), f64::NAN);
    let (mean, spread) = mean_and_spread(simd, &values[..values.len().min(GLANCE)]);

    // The upper tail changes sign, so that both are searched from below.
    let guesses = [mean - NEAR_TAIL * spread, -mean - NEAR_TAIL * spread];
    let mut tails = vec![0.0; 2 * (values.len() + lanes)];
    let (lower, upper) = tails.split_at_mut(values.len() + lanes);
    let (mut count, mut lows, mut highs) = (0, 0, 0);
    for values in values.chunks_exact(lanes) {
        let vector = S::f64s::from_slice(simd, values);
        let finite = vector.is_finite();
        let (low, high) =
            (finite & vector.simd_le(guesses[0]), finite & (-vector).simd_le(guesses[1]));
        vector.compress(low).store_slice(&mut lower[lows..lows + lanes]);
        (-vector).compress(high).store_slice(&mut upper[highs..highs + lanes]);
        count += finite.to_bitmask().count_ones() as usize;
        lows += low.to_bitmask().count_ones() as usize;
        highs += high.to_bitmask().count_ones() as usize;
    }
    let rank = (tail * count.checked_sub(1)? as f64).round();
    let mut ends = [0.0; 2];
    for (end, (tail, kept, sign)) in ends.iter_mut().zip([(lower, lows, 1.0), (upper, highs, -1.0)])
    {
        none.store_slice(&mut tail[kept..kept + lanes]);
        let mut len = kept.next_multiple_of(lanes);
        if kept as f64 <= rank {
            // The guess was too far out.
            for (kept, value) in tail.iter_mut().zip(&values) {
                *kept = if value.is_finite() { sign * value } else { f64::NAN };
            }
            len = values.len();
        }
        *end = sign * ranked(simd, &tail[..len], rank);
    }
    Some((count, ends[0], ends[1]))
}

#[inline(always)]
fn mean_and_spread<S: Simd>(simd: S, values: &[f64]) -> (f64, f64) {
    let [mut count, mut sum, mut squares] = [S::f64s::splat(simd, 0.0); 3];
    for values in values.chunks_exact(S::f64s::LEN) {
        let vector = S::f64s::from_slice(simd, values);
        let finite = vector.is_finite();
        count = finite.select(count + 1.0, count);
        sum = finite.select(sum + vector, sum);
        squares = finite.select(vector * vector + squares, squares);
    }
    let (count, sum, squares) = (count.reduce_sum(), sum.reduce_sum(), squares.reduce_sum());
    (sum / count, (squares / count - (sum / count).powi(2)).max(0.0).sqrt())
}

/// The value with `rank` others before it. The span that holds it is halved, and shrunk to the
/// nearest values, until one is left.
#[inline(always)]
fn ranked<S: Simd>(simd: S, values: &[f64], rank: f64) -> f64 {
    let (.., mut low) = split(simd, values, f64::NEG_INFINITY);
    let (_, mut high, _) = split(simd, values, f64::INFINITY);
    while low < high {
        let middle = Some(low.midpoint(high)).filter(|middle| *middle < high).unwrap_or(low);
        let (count, below, above) = split(simd, values, middle);
        low = if count == rank + 1.0 {
            below
        } else if count > rank {
            low
        } else {
            above
        };
        high = if count == rank {
            above
        } else if count > rank {
            below
        } else {
            high
        };
    }
    low
}

/// How many values are at most `at`, the largest of those, and the smallest of the others.
#[inline(always)]
fn split<S: Simd>(simd: S, values: &[f64], at: f64) -> (f64, f64, f64) {
    let mut count = S::f64s::splat(simd, 0.0);
    let (mut below, mut above) = (count + f64::NEG_INFINITY, count + f64::INFINITY);
    for values in values.chunks_exact(S::f64s::LEN) {
        let vector = S::f64s::from_slice(simd, values);
        let within = vector.simd_le(at);
        count = within.select(count + 1.0, count);
        below = within.select(below.max(vector), below);
        above = vector.simd_gt(at).select(above.min(vector), above);
    }
    (count.reduce_sum(), below.reduce_max(), above.reduce_min())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::both_tails;

    fn any_value() -> impl Strategy<Value = f64> {
        let ties = (0..4).prop_map(f64::from);
        let neighbours = (0..3_u64).prop_map(|step| f64::from_bits(0.1_f64.to_bits() + step));
        prop_oneof![8 => -1.0..1.0, 3 => ties, 2 => neighbours, 1 => prop::num::f64::ANY]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn they_are_those_of_a_sort(
            values in prop_oneof![
                prop::collection::vec(any_value(), 0..200),
                prop::collection::vec(-1.0..1.0, 0..200),
            ],
            tail in 0.0..0.3_f64,
        ) {
            let mut sorted: Vec<f64> = values.iter().copied().filter(|v| v.is_finite()).collect();
            sorted.sort_by(f64::total_cmp);
            let expected = sorted.len().checked_sub(1).map(|last| {
                let outside = (tail * last as f64).round() as usize;
                (sorted.len(), sorted[outside], sorted[last - outside])
            });
            prop_assert_eq!(both_tails(values, tail), expected);
        }
    }
}
