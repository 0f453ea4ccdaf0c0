//! The ends of an interval, found without sorting. A table of scores has thousands.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

/// Where the search for a tail begins, in standard deviations from the mean. Beyond the first lie
/// about 9% of the values, and so mostly the 5% that matter. Skewed scores need the second.
const REACHES: [f64; 2] = [1.35, 0.9];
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
    let lanes = S::f64s::LEN;
    values.resize(values.len().next_multiple_of(lanes), f64::NAN);
    let (mean, spread) = mean_and_spread(simd, &values[..values.len().min(GLANCE)]);
    let mut count = 0;
    for values in values.chunks_exact(lanes) {
        count += S::f64s::from_slice(simd, values).is_finite().to_bitmask().count_ones() as usize;
    }
    let rank = (tail * count.checked_sub(1)? as f64).round();

    // The upper tail changes sign, so that both are searched from below.
    let (mut ends, mut room) = ([0.0; 2], vec![0.0; values.len() + lanes]);
    for (end, sign) in ends.iter_mut().zip([1.0, -1.0]) {
        // A guess that has overflowed must not let infinite values in.
        let [far, near] = REACHES.map(|reach| (sign * mean - reach * spread).min(f64::MAX));
        let mut kept = 0;
        for edge in [far, near, f64::MAX] {
            kept = gather(simd, &values, sign, edge, &mut room);
            if kept as f64 > rank {
                break;
            }
        }
        *end = sign * ranked(simd, &room[..kept.next_multiple_of(lanes)], rank);
    }
    Some((count, ends[0], ends[1]))
}

/// Puts into `room` the finite values that are at most `edge` once multiplied by `sign`, and a
/// vector of NaN after them. Gives their number.
#[inline(always)]
fn gather<S: Simd>(simd: S, values: &[f64], sign: f64, edge: f64, room: &mut [f64]) -> usize {
    let (lanes, mut kept) = (S::f64s::LEN, 0);
    for values in values.chunks_exact(lanes) {
        let vector = S::f64s::from_slice(simd, values) * sign;
        let within = vector.simd_le(edge) & vector.simd_ge(f64::MIN);
        vector.compress(within).store_slice(&mut room[kept..kept + lanes]);
        kept += within.to_bitmask().count_ones() as usize;
    }
    S::f64s::splat(simd, f64::NAN).store_slice(&mut room[kept..kept + lanes]);
    kept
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
        match split(simd, values, middle) {
            (count, _, above) if count == rank => return above,
            (count, below, _) if count == rank + 1.0 => return below,
            (count, below, _) if count > rank => high = below,
            (.., above) => low = above,
        }
    }
    low
}

/// How many values are at most `at`, the largest of those, and the smallest of the others.
#[inline(always)]
fn split<S: Simd>(simd: S, values: &[f64], at: f64) -> (f64, f64, f64) {
    let [lowest, highest] = [-1.0, 1.0].map(|sign| S::f64s::splat(simd, sign * f64::INFINITY));
    let (mut count, mut below, mut above) = (0, lowest, highest);
    for values in values.chunks_exact(S::f64s::LEN) {
        let vector = S::f64s::from_slice(simd, values);
        let within = vector.simd_le(at);
        count += within.to_bitmask().count_ones();
        below = below.max(within.select(vector, lowest));
        above = above.min(vector.simd_gt(at).select(vector, highest));
    }
    (f64::from(count), below.reduce_max(), above.reduce_min())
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
