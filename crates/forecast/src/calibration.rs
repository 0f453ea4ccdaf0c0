//! The width of a forecast, from the same method's errors eᵢ in the inner splits:
//!
//! ```text
//! σ² = (1 + 2/n) (1 + h) Σ wᵢ eᵢ² / Σ wᵢ        n = (Σ wᵢ)² / Σ wᵢ²
//! ```
//!
//! The errors lie around a trend line that was fitted through their years, and the forecast around
//! one that was not. So σ² is the prediction variance of a least-squares line, s² (1 + h), with h the
//! leverage of the forecast's year (Wilks 2019, chapter 7). The factor 1 + 2/n gives back, to first
//! order, the line's two degrees of freedom, and n is the effective sample size (Kish 1965).

use climate::{Lead, Month, Target};

use crate::cross_validation::FamilyForecasts;
use crate::fold::Fold;

/// A spread from fewer inner errors than this would be a guess, so there is no forecast.
const MIN_ERRORS: usize = 10;
/// Indices have varied more as observations improved, so an error's weight falls by 1/e for every
/// so many years between it and the forecast.
const RELEVANT_YEARS: f64 = 30.0;

/// The standard deviation of the outer forecast for `target`.
pub(crate) fn spread(fold: &Fold, forecasts: &FamilyForecasts, target: Target) -> Option<f64> {
    let weighted_error = |&init: &Month| {
        let error = in_year_of(init, fold, target).mean(|month| {
            // A month that is already observed has no error.
            let Some(lead) = Lead::between(init, month) else { return Some(0.0) };
            let scale = forecasts.error_scale[lead].unwrap_or(1.0);
            Some(scale * forecasts.inner_error(fold, init, lead)?)
        });
        let years = f64::from(init.year().abs_diff(fold.init.year()));
        Some((error?, (-years / RELEVANT_YEARS).exp()))
    };
    prediction_spread(fold, target, forecasts.inner.keys().filter_map(weighted_error).collect())
}

/// The standard deviation of the index around the fold's reference. All years count alike. With
/// `observed_as_known`, the months of a season that are already observed do not vary.
pub(crate) fn climate_spread(fold: &Fold, target: Target, observed_as_known: bool) -> Option<f64> {
    let mut inits: Vec<Month> = fold.inner().iter().flat_map(|s| &s.inits).copied().collect();
    inits.sort_unstable();
    let departure = |init| {
        let known = |month| observed_as_known && month <= init;
        let of_month = |month| if known(month) { Some(0.0) } else { fold.target.get(month) };
        Some((in_year_of(init, fold, target).mean(of_month)?, 1.0))
    };
    prediction_spread(fold, target, inits.into_iter().filter_map(departure).collect())
}

/// The target that is to `init` what `target` is to the fold's own init.
fn in_year_of(init: Month, fold: &Fold, target: Target) -> Target {
    target.calendar().of(target.first().year() + init.year() - fold.init.year())
}

/// σ of the equation above, from errors with their weights.
fn prediction_spread(fold: &Fold, target: Target, errors: Vec<(f64, f64)>) -> Option<f64> {
    if errors.len() < MIN_ERRORS {
        return None;
    }
    let sum = |term: fn(&(f64, f64)) -> f64| errors.iter().map(term).sum::<f64>();
    let total_weight = sum(|(_, weight)| *weight);
    let mean_square = sum(|(error, weight)| weight * error * error) / total_weight;
    let effective_years = total_weight * total_weight / sum(|(_, weight)| weight * weight);
    let leverage = fold.target.line(target.last().calendar())?.leverage(target.last());
    let variance = (1.0 + 2.0 / effective_years) * (1.0 + leverage) * mean_square;
    Some(variance.sqrt().max(fold.inputs.predictand.precision))
}
