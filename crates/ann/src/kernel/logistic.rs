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
    let (above, below) = (even + f * ODD, even - f * ODD);
    below / above.mul_add_precise(power, below)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    fn first_lane<S: Simd>(simd: S, x: f32) -> f32 {
        logistic::<S>(S::f32s::splat(simd, x))[0]
    }

    #[test]
    fn is_accurate_and_never_tiny_over_its_whole_range() {
        let near = (-50_000..50_000).map(|step| step as f32 * 0.001);
        let far = (-29_000..=29_000).map(|step| step as f32 * 99.99);
        for x in near.chain(far) {
            let value = f64::from(dispatch!(Level::new(), simd => first_lane(simd, x)));
            let exact = 1.0 / (1.0 + (-f64::from(x)).exp());
            assert!((value - exact).abs() < 2.5e-7, "{value} at {x}");
            assert!((1e-13..=1.0).contains(&value), "{value} at {x}");
            assert!(x < -27.0 || (value / exact - 1.0).abs() < 1e-6, "{value} at {x}");
        }
    }
}
