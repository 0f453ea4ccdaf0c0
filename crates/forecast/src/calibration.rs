//! The distribution of a forecast, from the same method's errors eᵢ in the inner splits. Its standard
//! deviation and skew follow m, the forecast's departure over the index's own spread:
//!
//! ```text
//! spread = g(m) σ        g(m) = exp(0.3 a clamp(m, 0, 2))        skew = 0.2 a (1 + tanh m)
//! σ² = (1 + 2/n) (1 + h) Σ wᵢ (eᵢ / g(mᵢ))² / Σ wᵢ        n = (Σ wᵢ)² / Σ wᵢ²
//! ```
//!
//! a is the predictand's asymmetry, times the share of the months to come that lie in its season. A
//! positive event that has begun may run far, and a negative one may not. A record holds too few such
//! events to fit the two coefficients, so they are fixed, and only σ is fitted.
//!
//! The errors lie around a trend line that was fitted through their years, and the forecast around
//! one that was not. So σ² is the prediction variance of a least-squares line, s² (1 + h), with h the
//! leverage of the forecast's year (Wilks 2019, chapter 7). The factor 1 + 2/n gives back, to first
//! order, the line's two degrees of freedom, and n is the effective sample size (Kish 1965).

use climate::{Index, Lead, Month, Target};
use verify::Distribution;

use crate::cross_validation::{FamilyForecasts, Trajectory};
use crate::fold::Fold;
use crate::math::{mean, rms};

/// A spread from fewer inner errors than this would be a guess, so there is no forecast.
const MIN_ERRORS: usize = 10;
/// Indices have varied more as observations improved, so an error's weight falls by 1/e for every
/// so many years between it and the forecast.
const RELEVANT_YEARS: f64 = 30.0;

/// The least spread for a user's series, as a share of its own standard deviation.
const SERIES_PRECISION: f64 = 0.02;

/// The coefficients of the equations above.
const WIDENING: f64 = 0.3;
const SKEW: f64 = 0.2;
/// No training year says what follows a larger m.
const LARGEST_STATE: f64 = 2.0;

/// The distribution of the outer forecast's departure.
pub(crate) fn distribution(
    fold: &Fold,
    forecasts: &FamilyForecasts,
    target: Target,
) -> Option<Distribution> {
    // A season with one month to come is known but for a third of that month.
    if target.observed_months(fold.init) == 2 {
        let last = distribution(fold, forecasts, Target::Month(target.last()))?;
        let mean = departure(fold, fold.init, &forecasts.outer, target)?;
        return Some(Distribution::skewed(mean, last.spread / 3.0, last.skew));
    }
    let (index, climate_spread) =
        (fold.inputs.predictand.index(), climate_spread(fold, target, false)?);
    let to_come = target.months().filter(|month| *month > fold.init);
    let asymmetry = match index {
        Some(index) => index.asymmetry * mean(to_come.map(|m| f64::from(index.in_season(m))))?,
        None => 0.0,
    };
    // A predictand whose negative events are the stronger ones is the mirror image.
    let state = |departure: f64| asymmetry.signum() * departure / climate_spread;
    let widening =
        |departure| (WIDENING * asymmetry.abs() * state(departure).clamp(0.0, LARGEST_STATE)).exp();

    let weighted_error = |(&init, trajectory): (&Month, &Trajectory)| {
        let target = in_year_of(init, fold, target);
        let error = target.mean(|month| {
            // A month that is already observed has no error.
            let Some(lead) = Lead::between(init, month) else { return Some(0.0) };
            let scale = forecasts.error_scale[lead].unwrap_or(1.0);
            Some(scale * (trajectory[lead]? - fold.target.get(month)?))
        });
        let years = f64::from(init.year().abs_diff(fold.init.year()));
        Some((
            error? / widening(departure(fold, init, trajectory, target)?),
            (-years / RELEVANT_YEARS).exp(),
        ))
    };
    let errors = forecasts.inner.iter().filter_map(weighted_error).collect();
    let mean = departure(fold, fold.init, &forecasts.outer, target)?;
    let spread = widening(mean) * prediction_spread(fold, target, errors)?;
    Some(Distribution::skewed(mean, spread, SKEW * asymmetry * (1.0 + state(mean).tanh())))
}

/// A season's departure is the mean of its months'. Months up to the init enter as observed.
pub(crate) fn departure(
    fold: &Fold,
    init: Month,
    forecast: &Trajectory,
    target: Target,
) -> Option<f64> {
    target.mean(|month| match Lead::between(init, month) {
        Some(lead) => forecast[lead],
        None => fold.target.get(month).filter(|_| month <= init),
    })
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
    let precision = match fold.inputs.predictand.index() {
        Some(_) => Index::PRECISION,
        None => SERIES_PRECISION * rms(fold.target.iter().map(|(_, departure)| departure))?,
    };
    Some(variance.sqrt().max(precision))
}
