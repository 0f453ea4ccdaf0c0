//! The standard normal distribution, with density φ and distribution function Φ, and integrals of
//! polynomials against it (Owen 1980).

use std::f64::consts::{SQRT_2, TAU};

use statrs::function::erf::{erfc, erfc_inv};

/// Φ is 0 or 1 beyond this, and sums stay finite.
pub(crate) const FAR: f64 = 40.0;

pub(crate) fn cdf(w: f64) -> f64 {
    erfc(-w / SQRT_2) / 2.0
}

/// The standard normal value with probability `p` below it.
pub fn normal_score(p: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * p)
}

fn density(w: f64) -> f64 {
    (-0.5 * w * w).exp() / TAU.sqrt()
}

/// The integrals of tᵏ φ(t) up to `w`, for each k below `N`.
pub(crate) fn moments<const N: usize>(w: f64) -> [f64; N] {
    let (mut moments, density) = ([cdf(w); N], density(w));
    for k in 1..N {
        let by_parts = if k > 1 { (k - 1) as f64 * moments[k - 2] } else { 0.0 };
        moments[k] = by_parts - w.powi(k as i32 - 1) * density;
    }
    moments
}

/// The integrals of tᵏ φ(t) Φ(t) up to `w`, for each k below `N`.
pub(crate) fn weighted_moments<const N: usize>(w: f64) -> [f64; N] {
    let (below, density, narrow) = (cdf(w), density(w), moments::<N>(SQRT_2 * w));
    let mut moments = [below * below / 2.0; N];
    for k in 1..N {
        let by_parts = if k > 1 { (k - 1) as f64 * moments[k - 2] } else { 0.0 };
        let of_squared_density = narrow[k - 1] / (TAU.sqrt() * SQRT_2.powi(k as i32));
        moments[k] = by_parts - w.powi(k as i32 - 1) * density * below + of_squared_density;
    }
    moments
}
