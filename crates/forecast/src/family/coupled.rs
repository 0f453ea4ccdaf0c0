//! Other systems' forecasts, freed of drift, averaged and calibrated. For each lead, with fₛ the
//! ensemble mean of system s:
//!
//! ```text
//! zₛ = (fₛ − drift) / rms(fₛ − drift)        drift = the mean of fₛ, plus half its trend
//! ŷ = r z̄ rms(y) / rms(z̄)                    z̄ = the mean of the zₛ that are present
//! ```
//!
//! This is the least-squares calibration of a multi-model mean (Doblas-Reyes et al. 2005), with r the
//! correlation of z̄ and the index y. Standardising makes the systems' units irrelevant. No intercept
//! is fitted: on some twenty years it would add more noise than it removes.

use std::collections::BTreeMap;

use climate::{ByLead, Lead, Line, Month, Series};

use super::definition::Family;
use crate::Fold;
use crate::cross_validation::cross_validate;
use crate::math::{gaussian_weight, mean, rms};
use crate::model::{Contribution, Features, InitialState, Model, Rows, TrainingData};

pub(super) const FAMILY: Family = Family {
    uses_coupled: true,
    ..Family::new("coupled", |request| {
        let starts = starts(request.fold, request.system);
        Ok(cross_validate(request.fold, &starts, |data, starts| Some(Coupled::fit(data, starts))))
    })
};

/// A correlation from so few years is pooled with those of the leads within this many months.
const POOLED_MONTHS: f64 = 1.0;
/// It is then shrunk towards [`typical_correlation`], as if that rested on this many years.
const PRIOR_YEARS: f64 = 10.0;
/// A system may reach some leads in only a few of its years, too few to know its drift.
const MIN_ROWS: usize = 8;
/// A trend over a system's few years is about half chance, so half of it is removed.
const TREND_REMOVED: f64 = 0.5;

fn typical_correlation(lead: Lead) -> f64 {
    0.9 - 0.1 * f64::from(lead.months())
}

/// Each system's forecasts from one init, by the system's name.
type Start<'a> = BTreeMap<&'a str, &'a Series>;

fn starts<'a>(fold: &'a Fold, only: Option<&str>) -> BTreeMap<Month, Start<'a>> {
    let mut starts: BTreeMap<Month, Start> = BTreeMap::new();
    for (name, system) in fold.inputs.coupled.iter().filter(|s| only.is_none_or(|o| o == s.0)) {
        for (init, forecasts) in system {
            starts.entry(*init).or_default().insert(name, forecasts);
        }
    }
    starts
}

/// How many systems take part in the fold's own forecast.
pub(super) fn systems_used(fold: &Fold) -> ByLead<usize> {
    let starts = starts(fold, None);
    let model = Coupled::fit(&fold.outer().training, &fold.outer().visible(&starts));
    ByLead::from_fn(|lead| {
        let present = model.0[lead].as_ref().zip(starts.get(&fold.init));
        present.map_or(0, |(mean, start)| mean.terms(fold.init, start).len())
    })
}

struct Coupled<'a>(ByLead<Option<MultiModelMean<'a>>>);

impl<'a> Coupled<'a> {
    fn fit(data: &TrainingData, starts: &Features<Start<'a>>) -> Self {
        Self(ByLead::from_fn(|lead| MultiModelMean::fit(&data.rows(lead), starts, lead)))
    }

    /// Each system's name and its part in the forecast.
    fn terms(&self, state: &InitialState<Start>, lead: Lead) -> Option<Vec<(&'a str, f64)>> {
        let own = self.0[lead].as_ref()?;
        let fitted = Lead::all().filter_map(|other| self.0[other].as_ref());
        let near = fitted.map(|mean| (gaussian_weight(lead, mean.lead, POOLED_MONTHS), mean));
        let pooled = near.clone().map(|(weight, mean)| weight * mean.correlation).sum::<f64>()
            / near.map(|(weight, _)| weight).sum::<f64>();
        let shrunk = (own.years * pooled + PRIOR_YEARS * typical_correlation(lead))
            / (own.years + PRIOR_YEARS);
        let mut terms = own.terms(state.init, state.features?);
        terms.iter_mut().for_each(|(_, term)| *term *= own.scale * shrunk.clamp(0.0, 1.0));
        (!terms.is_empty()).then_some(terms)
    }
}

impl<'a> Model<Start<'a>> for Coupled<'a> {
    fn predict(&self, state: &InitialState<Start>, lead: Lead) -> Option<f64> {
        Some(self.terms(state, lead)?.iter().map(|(_, term)| term).sum())
    }

    fn explain(&self, state: &InitialState<Start>, lead: Lead) -> Vec<Contribution> {
        let contribution = |(name, value)| Contribution { name: format!("{name} forecast"), value };
        self.terms(state, lead).into_iter().flatten().map(contribution).collect()
    }
}

/// z̄ at one lead.
struct MultiModelMean<'a> {
    lead: Lead,
    systems: BTreeMap<&'a str, Standardisation>,
    /// rms(y) / rms(z̄)
    scale: f64,
    correlation: f64,
    years: f64,
}

impl<'a> MultiModelMean<'a> {
    fn fit(rows: &Rows, starts: &Features<Start<'a>>, lead: Lead) -> Option<Self> {
        let mut values: BTreeMap<&str, Rows> = BTreeMap::new();
        for (init, start) in rows.iter().filter_map(|(init, _)| Some((*init, starts.get(init)?))) {
            for (name, forecasts) in start.iter() {
                values
                    .entry(name)
                    .or_default()
                    .extend(forecasts.get(init + lead).map(|f| (init, f)));
            }
        }
        let standardise = |(name, values)| Some((name, Standardisation::fit(&values)?));
        let systems = values.into_iter().filter_map(standardise).collect();
        let unscaled = Self { lead, systems, scale: 1.0, correlation: 0.0, years: 0.0 };

        let pair = |(init, observed): &(Month, f64)| {
            let terms = unscaled.terms(*init, starts.get(init)?);
            (!terms.is_empty()).then(|| (terms.iter().map(|(_, z)| z).sum::<f64>(), *observed))
        };
        let (forecasts, observed): (Vec<f64>, Vec<f64>) = rows.iter().filter_map(pair).unzip();
        let observed_mean = mean(observed.iter().copied())?;
        let centred = observed.iter().map(|value| value - observed_mean);
        let size = rms(forecasts.iter().copied())?;
        let covariance = mean(forecasts.iter().zip(centred.clone()).map(|(x, y)| x * y))?;
        Some(Self {
            scale: rms(rows.iter().map(|(_, observed)| *observed))? / size,
            correlation: covariance / (size * rms(centred)?),
            years: forecasts.len() as f64,
            ..unscaled
        })
    }

    /// Each system's part in z̄.
    fn terms(&self, init: Month, start: &Start) -> Vec<(&'a str, f64)> {
        let z = |(name, system): (&&'a str, &Standardisation)| {
            Some((*name, system.apply(init, start.get(name)?.get(init + self.lead)?)))
        };
        let present: Vec<_> = self.systems.iter().filter_map(z).collect();
        present.iter().map(|(name, z)| (*name, z / present.len() as f64)).collect()
    }
}

/// From fₛ to zₛ.
struct Standardisation {
    mean: f64,
    trend: Line,
    spread: f64,
}

impl Standardisation {
    fn fit(values: &Rows) -> Option<Self> {
        let trend = Line::fit(values.iter().copied()).filter(|line| line.years() >= MIN_ROWS)?;
        let unscaled = Self { mean: mean(values.iter().map(|row| row.1))?, trend, spread: 1.0 };
        let spread = rms(values.iter().map(|(init, value)| unscaled.apply(*init, *value)))?;
        Some(Self { spread, ..unscaled })
    }

    fn apply(&self, init: Month, value: f64) -> f64 {
        let drift = self.mean + TREND_REMOVED * (self.trend.at(init) - self.mean);
        (value - drift) / self.spread
    }
}
