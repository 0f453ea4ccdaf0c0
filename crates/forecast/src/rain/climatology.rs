//! The climate of a place's rainfall. Its terciles are those of the base years' totals. Thirty years
//! say little of the tails, so those are fitted on the cube roots u of all n years:
//!
//! ```text
//! 5% and 95% points of u = mean of u in the b base years ∓ 1.645 σ∓ √(1 + 1/b + 2/n)
//! σ∓² = 2 Σ (u − ū)² / (n − 1), over the years below or above the mean ū
//! ```
//!
//! The square root allows for the errors of the fitted mean and spread (Wilks 2019, chapter 7).

use climate::Years;
use verify::{RainClimate, TERCILE_SCORE, normal_score};

use crate::MIN_TRAINING_YEARS;
use crate::math::mean;

/// The length of a climate normal (WMO-No. 1203).
const NORMAL_YEARS: usize = 30;
/// A base that is shorter still gives no terciles, whoever asks for it.
const SHORTEST_BASE: usize = 6;
/// A tercile may lie far out by chance. The tail beyond it keeps at least this share of σ.
const SHORTEST_TAIL: f64 = 0.25;

/// The span of those `years` that set what is normal: the part of `base` that they cover, or the
/// latest 30 if that is too little. `years` are in ascending order.
pub fn normal_years(years: &[i32], base: Years) -> Option<Years> {
    let span = base.first..=base.last;
    let in_base: Vec<i32> = years.iter().copied().filter(|year| span.contains(year)).collect();
    // A fold withholds a season in up to two years.
    let needed = span.count().saturating_sub(2).clamp(SHORTEST_BASE, MIN_TRAINING_YEARS);
    let latest = &years[years.len().saturating_sub(NORMAL_YEARS)..];
    let chosen = if in_base.len() >= needed { &in_base } else { latest };
    Some(Years::new(*chosen.first()?, *chosen.last()?))
}

/// `totals` are those of all years in mm, and `in_base` those of the base years. `None` without any.
pub(super) fn fit(totals: &[f64], mut in_base: Vec<f64>) -> Option<RainClimate> {
    let roots: Vec<f64> = totals.iter().map(|total| total.cbrt()).collect();
    let middle = mean(roots.iter().copied())?;
    let base_middle = mean(in_base.iter().map(|total| total.cbrt()))?;
    in_base.sort_unstable_by(f64::total_cmp);
    let [lower, upper] = [1.0, 2.0].map(|thirds| tercile(&in_base, thirds));

    let (years, outer_score) = (roots.len() as f64, normal_score(0.95));
    let inflation = (1.0 + 1.0 / in_base.len() as f64 + 2.0 / years).sqrt();
    let tail = |side: f64, tercile: f64| {
        let squares = roots.iter().map(|root| (side * (root - middle)).max(0.0).powi(2));
        let spread = (2.0 * squares.sum::<f64>() / (years - 1.0)).sqrt();
        let length = outer_score * inflation * spread - side * (tercile.cbrt() - base_middle);
        (length / (outer_score - TERCILE_SCORE)).max(SHORTEST_TAIL * spread)
    };
    Some(RainClimate { lower, upper, dry_tail: tail(-1.0, lower), wet_tail: tail(1.0, upper) })
}

/// Interpolated as in NumPy, R and spreadsheets, so that users can check it.
fn tercile(sorted: &[f64], thirds: f64) -> f64 {
    let place = thirds * (sorted.len() - 1) as f64 / 3.0;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    below + place.fract() * (above - below)
}
