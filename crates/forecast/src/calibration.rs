//! How wide a forecast's distribution is: as wide as the same model's errors on years it did not see.

use climate::{Month, Target};

use crate::fold::Fold;
use crate::trial::{Path, Trial};

/// A spread from fewer inner errors than this would be a guess, so there is no forecast.
const MIN_ERRORS: usize = 10;
/// In °C. No SST product knows the index better than this.
const MIN_SPREAD: f64 = 0.01;
/// The index has varied more as observations improved, so an error's weight falls by 1/e for every
/// so many years between it and the forecast.
const RELEVANT_YEARS: f64 = 30.0;

/// The departure that `path` forecasts for `target`. Months up to the init enter as observed.
pub(crate) fn departure(fold: &Fold, path: &Path, target: Target) -> Option<f64> {
    target.mean(|month| match usize::try_from(month - fold.init - 1) {
        Ok(at) => path[at],
        Err(_) => fold.target.get(month),
    })
}

/// The standard deviation of the trial's forecast for `target`.
pub(crate) fn spread(fold: &Fold, trial: &Trial, target: Target) -> Option<f64> {
    let errors = trial.inner.iter().filter_map(|(origin, path)| {
        let error = in_year_of(*origin, fold, target).mean(|month| {
            let Ok(at) = usize::try_from(month - *origin - 1) else { return Some(0.0) };
            Some(trial.error_scale[at].unwrap_or(1.0) * (path[at]? - fold.target.get(month)?))
        });
        let years = f64::from(origin.year().abs_diff(fold.init.year()));
        Some((error?, if trial.timeless { 1.0 } else { (-years / RELEVANT_YEARS).exp() }))
    });
    spread_of(fold, target, errors)
}

/// The standard deviation of the index around the fold's reference.
pub(crate) fn climate_spread(fold: &Fold, target: Target) -> Option<f64> {
    let mut origins: Vec<Month> =
        fold.trainings().skip(1).flat_map(|t| t.origins()).copied().collect();
    origins.sort_unstable();
    let departure = |origin| in_year_of(origin, fold, target).mean(|month| fold.target.get(month));
    spread_of(fold, target, origins.into_iter().filter_map(departure).map(|value| (value, 1.0)))
}

fn in_year_of(origin: Month, fold: &Fold, target: Target) -> Target {
    target.calendar().of(target.first().year() + origin.year() - fold.init.year())
}

/// Takes errors with their weights. They lie around a line that was fitted through them, and the
/// forecast around one that was not; the least-squares prediction variance makes up for that.
fn spread_of(fold: &Fold, target: Target, errors: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let errors = Some(errors.collect::<Vec<_>>()).filter(|errors| errors.len() >= MIN_ERRORS)?;
    let sum = |term: fn(&(f64, f64)) -> f64| errors.iter().map(term).sum::<f64>();
    let weights = sum(|(_, weight)| *weight);
    let effective_years = weights * weights / sum(|(_, weight)| weight * weight);
    let leverage = fold.target.line(target.last().calendar())?.leverage(target.last());
    let inflation = (1.0 + 2.0 / effective_years) * (1.0 + leverage);
    Some(
        (inflation * sum(|(error, weight)| weight * error * error) / weights)
            .sqrt()
            .max(MIN_SPREAD),
    )
}
