//! The hidden units' activation.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::signals::{TILE_ROWS, Tile};

/// Adding this rounds to a whole number n, and leaves the exponent field of 2ⁿ in the low bits.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32 + 127.0;
/// Activations stay above about 2⁻⁴⁰, so that products of them are not subnormal, which is slow.
const MAX_POWER: i32 = 40;
/// 2ᶠ ≈ (EVEN + f² + ODD·f) / (EVEN + f² − ODD·f) for |f| ≤ ½: the Padé approximant, with its
/// coefficients adjusted for the least largest relative error, 4.4e-7.
const EVEN: f32 = 25.039127;
const ODD: f32 = 8.677846;

/// Replaces each z by 1 / (1 + 2⁻ᶻ), within 2.5e-7 for |z| < 4.1 million. That is the logistic
/// function of z·ln 2.
///
/// With 2⁻ᶻ = 2ⁿ·2⁻ᶠ and 2⁻ᶠ as a ratio, one division serves both the ratio and the logistic.
#[simd]
pub fn squash<S: Simd>(simd: S, tiles: &mut [Tile<S>]) {
    let zero = ROUNDER.to_bits() as i32;
    for tile in tiles {
        // In two stages, so that the processor finds four rows to work on side by side.
        let (mut rounded, mut fractions) = (*tile, *tile);
        for row in 0..TILE_ROWS {
            rounded[row] = S::f32s::splat(simd, ROUNDER) - tile[row];
            fractions[row] = tile[row] + (rounded[row] - ROUNDER);
        }
        for row in 0..TILE_ROWS {
            let n = rounded[row].bitcast::<S::i32s>().max(zero - MAX_POWER).min(zero + MAX_POWER);
            let (power, f) = ((n << 23).bitcast::<S::f32s>(), fractions[row]);
            let even = f.mul_add_precise(f, EVEN);
            let (above, below) = (f.mul_add_precise(-ODD, even), f.mul_add_precise(ODD, even));
            tile[row] = below / above.mul_add_precise(power, below);
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    fn first_lane<S: Simd>(simd: S, z: f32) -> f32 {
        let mut tiles = [[S::f32s::splat(simd, z); TILE_ROWS]];
        squash(simd, &mut tiles);
        tiles[0][0][0]
    }

    #[test]
    fn is_accurate_and_never_tiny_over_its_whole_range() {
        let near = (-70_000..70_000).map(|step| step as f32 * 0.001);
        let far = (-41_000..=41_000).map(|step| step as f32 * 99.99);
        for z in near.chain(far) {
            let value = f64::from(dispatch!(Level::new(), simd => first_lane(simd, z)));
            let exact = 1.0 / (1.0 + (-f64::from(z)).exp2());
            assert!((value - exact).abs() < 2.5e-7, "{value} at {z}");
            assert!((1e-13..=1.0).contains(&value), "{value} at {z}");
            assert!(z < -39.0 || (value / exact - 1.0).abs() < 1e-6, "{value} at {z}");
        }
    }
}
