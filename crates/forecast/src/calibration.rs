//! How wide a forecast's distribution is: as wide as the same model's errors on years it did not see.

use climate::{Month, Target};

use crate::fold::Fold;
use crate::trial::{Path, Trial};

/// A spread from fewer inner errors than this would be a guess, so there is no forecast.
const MIN_ERRORS: usize = 10;
/// In °C. No SST product knows the index better than this.
const MIN_SPREAD: f64 = 0.01;

/// The departure that `path` forecasts for `target`. Months up to `origin` enter as observed.
pub(crate) fn departure(fold: &Fold, origin: Month, path: &Path, target: Target) -> Option<f64> {
    target.mean(|month| match usize::try_from(month - origin - 1) {
        Ok(at) => path[at],
        Err(_) => fold.target.get(month),
    })
}

/// The standard deviation of the trial's forecast for `target`.
pub(crate) fn spread(fold: &Fold, trial: &Trial, target: Target) -> Option<f64> {
    let errors = trial.inner.iter().filter_map(|(origin, path)| {
        let target = in_year_of(*origin, fold, target);
        Some(departure(fold, *origin, path, target)? - observed(fold, target)?)
    });
    spread_of(fold, target, errors)
}

/// The standard deviation of the index around the fold's reference.
pub(crate) fn climate_spread(fold: &Fold, target: Target) -> Option<f64> {
    let origins = fold.trainings().skip(1).flat_map(|training| training.origins());
    let mut origins: Vec<Month> = origins.copied().collect();
    origins.sort_unstable();
    let departures = origins.iter().filter_map(|at| observed(fold, in_year_of(*at, fold, target)));
    spread_of(fold, target, departures)
}

fn in_year_of(origin: Month, fold: &Fold, target: Target) -> Target {
    target.calendar().of(target.first().year() + origin.year() - fold.init.year())
}

fn observed(fold: &Fold, target: Target) -> Option<f64> {
    target.mean(|month| fold.target.get(month))
}

/// Inner errors are taken around a line that was fitted through them, and the forecast around one
/// that was not. The least-squares prediction variance makes up the difference.
fn spread_of(fold: &Fold, target: Target, errors: impl Iterator<Item = f64>) -> Option<f64> {
    let squares: Vec<f64> = errors.map(|error| error * error).collect();
    if squares.len() < MIN_ERRORS {
        return None;
    }
    let line = fold.target.line(target.last().calendar())?;
    let years = line.years() as f64;
    let inflation = years / (years - 2.0) * (1.0 + line.leverage(target.last()));
    let variance = inflation * squares.iter().sum::<f64>() / squares.len() as f64;
    Some(variance.sqrt().max(MIN_SPREAD))
}
