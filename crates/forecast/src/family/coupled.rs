//! Other systems' forecasts, freed of drift, averaged and calibrated.
//!
//! Each system's ensemble mean is standardised per start and lead, so its units do not matter. The
//! mean of those is scaled by its correlation with the index. No intercept is fitted: on some
//! twenty years it would add more noise than it removes.

use climate::{CoupledForecasts, LEADS, Line, Month};

use super::{Family, Job, Needs};
use crate::algebra::{magnitude, mean, nearness};
use crate::fold::Rows;
use crate::trial::Trial;
use crate::{Driver, Error, Method};

/// A correlation from so few years is pooled with those of the leads beside it,
const POOLED_MONTHS: f64 = 1.0;
/// and shrunk towards [`typical_correlation`] as if that rested on this many years.
const PRIOR_YEARS: f64 = 10.0;

/// A system may reach some leads in only a few of its years, too few to know its drift.
const MIN_ROWS: usize = 8;
/// A trend over a system's few years is about half chance, so half of it is removed.
const TREND_REMOVED: f64 = 0.5;

fn typical_correlation(lead: usize) -> f64 {
    0.9 - 0.1 * lead as f64
}

pub(crate) struct Coupled;

impl Family for Coupled {
    fn method(&self) -> Method {
        Method::COUPLED
    }

    fn needs(&self) -> Needs {
        Needs { coupled: true, ..Needs::default() }
    }

    fn forecast(&self, job: &Job) -> Result<Trial, Error> {
        let chosen = |name: &str| job.system.is_none_or(|system| system == name);
        let systems = job.fold.inputs.coupled.iter().filter(|(name, _)| chosen(name));
        Ok(Trial::by_training(job.fold, |training| {
            let means: [_; LEADS] = std::array::from_fn(|at| {
                MultiModel::fit(systems.clone(), &training.rows(at + 1), at + 1)
            });
            move |origin, lead| {
                let own = means[lead - 1].as_ref()?;
                let near =
                    means.iter().flatten().map(|m| (nearness(lead, m.lead, POOLED_MONTHS), m));
                let pooled = near.clone().map(|(weight, m)| weight * m.correlation).sum::<f64>()
                    / near.map(|(weight, _)| weight).sum::<f64>();
                let shrunk = (own.years * pooled + PRIOR_YEARS * typical_correlation(lead))
                    / (own.years + PRIOR_YEARS);
                let mut parts = parts(&own.systems, origin)?;
                parts.iter_mut().for_each(|part| part.push *= own.scale * shrunk.clamp(0.0, 1.0));
                Some(parts)
            }
        }))
    }
}

/// The mean of the standardised systems at one lead.
struct MultiModel<'a> {
    systems: Vec<Standardised<'a>>,
    lead: usize,
    /// Gives the mean the index's standard deviation.
    scale: f64,
    correlation: f64,
    years: f64,
}

impl<'a> MultiModel<'a> {
    fn fit(
        systems: impl Iterator<Item = (&'a String, &'a CoupledForecasts)>,
        rows: &Rows,
        lead: usize,
    ) -> Option<Self> {
        let systems: Vec<_> = systems
            .filter_map(|(name, system)| Standardised::fit(name, system, rows, lead))
            .collect();
        let forecast =
            |init| Some(parts(&systems, init)?.iter().map(|part| part.push).sum::<f64>());
        let (forecasts, observed): (Vec<f64>, Vec<f64>) =
            rows.iter().filter_map(|(init, observed)| Some((forecast(*init)?, *observed))).unzip();
        let middle = mean(observed.iter().copied())?;
        let observed = observed.iter().map(|value| value - middle);
        let size = magnitude(forecasts.iter().copied())?;
        let covariance = mean(forecasts.iter().zip(observed.clone()).map(|(x, y)| x * y))?;
        Some(Self {
            scale: magnitude(rows.iter().map(|(_, observed)| *observed))? / size,
            correlation: covariance / (size * magnitude(observed)?),
            years: forecasts.len() as f64,
            systems,
            lead,
        })
    }
}

struct Standardised<'a> {
    name: &'a str,
    system: &'a CoupledForecasts,
    lead: usize,
    mean: f64,
    trend: Line,
    spread: f64,
}

impl<'a> Standardised<'a> {
    fn fit(name: &'a str, system: &'a CoupledForecasts, rows: &Rows, lead: usize) -> Option<Self> {
        let values = rows.iter().filter_map(|(init, _)| Some((*init, raw(system, *init, lead)?)));
        let trend = Line::fit(values.clone()).filter(|line| line.years() >= MIN_ROWS)?;
        let mean = mean(values.map(|(_, value)| value))?;
        let unscaled = Self { name, system, lead, mean, trend, spread: 1.0 };
        let spread = magnitude(rows.iter().filter_map(|(init, _)| unscaled.at(*init)))?;
        Some(Self { spread, ..unscaled })
    }

    fn at(&self, init: Month) -> Option<f64> {
        let drift = self.mean + TREND_REMOVED * (self.trend.at(init) - self.mean);
        Some((raw(self.system, init, self.lead)? - drift) / self.spread)
    }
}

fn raw(system: &CoupledForecasts, init: Month, lead: usize) -> Option<f64> {
    system.get(&init)?.get(init + lead as i32)
}

/// Each system's part in the mean of those that have a forecast.
fn parts(systems: &[Standardised], init: Month) -> Option<Vec<Driver>> {
    let present: Vec<_> = systems.iter().filter_map(|s| Some((s.name, s.at(init)?))).collect();
    let part = |(name, value): &(&str, f64)| Driver {
        name: format!("{name} forecast"),
        push: value / present.len() as f64,
    };
    (!present.is_empty()).then(|| present.iter().map(part).collect())
}
