use std::f32::consts::LOG2_E;

use fearless_simd::prelude::*;

/// Adding this rounds to a whole number n, and leaves the exponent field of 2ⁿ in the low bits.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32 + 127.0;
/// Activations stay above about 2⁻⁴⁰, so that products of them are not subnormal, which is slow.
const MAX_POWER: i32 = 40;
/// 2ᶠ ≈ (EVEN + f² + ODD·f) / (EVEN + f² − ODD·f) for |f| ≤ ½: the Padé approximant, with its
/// coefficients adjusted for the least largest relative error, 4.4e-7.
const EVEN: f32 = 25.039127;
const ODD: f32 = 8.677846;

/// 1 / (1 + e⁻ˣ) for |x| < 2.9 million, within 2.5e-7.
///
/// With e⁻ˣ = 2ⁿ·2ᶠ and 2ᶠ as a ratio, one division serves both the ratio and the logistic.
#[inline(always)]
pub fn logistic<S: Simd>(x: S::f32s) -> S::f32s {
    let rounded = x.mul_add_precise(-LOG2_E, ROUNDER);
    let f = x.mul_add_precise(-LOG2_E, S::f32s::splat(x.token(), ROUNDER) - rounded);
    let zero = ROUNDER.to_bits() as i32;
    let power = rounded.bitcast::<S::i32s>().max(zero - MAX_POWER).min(zero + MAX_POWER);
    let power: S::f32s = (power << 23).bitcast();
    let even = f.mul_add_precise(f, EVEN);
    let (above, below) = (f.mul_add_precise(ODD, even), f.mul_add_precise(-ODD, even));
    below / above.mul_add_precise(power, below)
}

/// The logistic's derivative, from its value.
#[inline(always)]
pub fn slope<S: Simd>(activation: S::f32s) -> S::f32s {
    (-activation).mul_add_precise(activation, activation)
}
