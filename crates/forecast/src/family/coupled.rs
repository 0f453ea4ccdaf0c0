//! Other systems' forecasts, freed of drift, averaged and calibrated. For each lead, with fₛ the
//! ensemble mean of system s:
//!
//! ```text
//! zₛ = (fₛ − drift) / rms(fₛ − drift)        drift = the mean of fₛ, and its trend if that is real
//! ŷ = r z̄ rms(y) / rms(z̄)                    z̄ = the mean of the zₛ that are present
//! ```
//!
//! This is the least-squares calibration of a multi-model mean (Doblas-Reyes et al. 2005), with r the
//! correlation of z̄ and the index y. Standardising makes the systems' units irrelevant. On some twenty
//! years each fitted number adds noise, so there is no intercept, r is held close to a typical value,
//! and the systems count alike unless one is clearly worse than the rest.

use std::collections::BTreeMap;

use climate::{ByLead, Lead, Line, Month, Series};

use super::definition::{Family, FitRequest};
use crate::Error;
use crate::cross_validation::{FamilyForecasts, cross_validate};
use crate::math::{correlation, gaussian_weight, mean, median, rms};
use crate::model::{Contribution, Features, InitialState, Model, Rows, TrainingData};

pub(super) const FAMILY: Family = Family { uses_coupled: true, ..Family::new("coupled", forecast) };

/// A correlation from so few years is pooled with those of the leads within this many months.
const POOLED_MONTHS: f64 = 1.0;
/// It is then shrunk towards [`typical_correlation`], as if that rested on this many years.
const PRIOR_YEARS: f64 = 30.0;
/// A system may reach some leads in only a few of its years, too few to know its drift.
const MIN_ROWS: usize = 8;

fn typical_correlation(decay: f64, lead: Lead) -> f64 {
    0.9 - decay * f64::from(lead.months())
}

/// Each system's forecasts from one init, by the system's name.
type Start<'a> = BTreeMap<&'a str, &'a Series>;

fn forecast(request: &FitRequest) -> Result<FamilyForecasts, Error> {
    let (fold, mut starts) = (request.fold, BTreeMap::<Month, Start>::new());
    let decay = fold.priors().coupled_decay;
    let chosen = |name: &str| request.system.is_none_or(|only| only == name);
    for (name, system) in fold.inputs.coupled.iter().filter(|(name, _)| chosen(name)) {
        for (init, forecasts) in system.iter().filter(|s| s.0.calendar() == fold.init.calendar()) {
            starts.entry(*init).or_default().insert(name, forecasts);
        }
    }
    Ok(cross_validate(fold, &starts, |data, starts| {
        Some(Coupled { leads: ByLead::from_fn(|lead| AtLead::fit(data, starts, lead)), decay })
    }))
}

struct Coupled<'a> {
    leads: ByLead<AtLead<'a>>,
    decay: f64,
}

/// What training shows at one lead.
struct AtLead<'a> {
    /// y in each training year.
    outcomes: Vec<f64>,
    systems: BTreeMap<&'a str, System>,
}

struct System {
    standardisation: Standardisation,
    /// zₛ in each training year that has it.
    values: Vec<Option<f64>>,
    correlation: Option<f64>,
}

/// Some systems' names, each with its weight in z̄.
type Members<'a> = Vec<(&'a str, f64)>;

impl<'a> AtLead<'a> {
    fn fit(data: &TrainingData, starts: &Features<Start<'a>>, lead: Lead) -> Self {
        let (inits, outcomes): (Vec<Month>, Vec<f64>) = data.rows(lead).into_iter().unzip();
        let system = |name: &'a str| {
            let raw = |init: &Month| Some((*init, starts.get(init)?.get(name)?.get(*init + lead)?));
            let standardisation = Standardisation::fit(&inits.iter().filter_map(raw).collect())?;
            let z = |init| raw(init).map(|(init, value)| standardisation.apply(init, value));
            let values: Vec<Option<f64>> = inits.iter().map(z).collect();
            let correlation = correlation(&paired(&values, &outcomes));
            Some((name, System { standardisation, values, correlation }))
        };
        let mut names: Vec<&str> = starts.values().flat_map(|s| s.keys().copied()).collect();
        names.sort_unstable();
        names.dedup();
        Self { systems: names.into_iter().filter_map(system).collect(), outcomes }
    }

    /// z̄ with y, in each training year that had most of the members. So a system with a long record
    /// does not stand in for the others, nor they for it.
    fn multi_model_mean(&self, members: &Members) -> Vec<(f64, f64)> {
        let in_year = |year: usize| {
            let value = |(name, w): &(&str, f64)| Some((*w, self.systems.get(name)?.values[year]?));
            let add = |(total, sum): (f64, f64), (w, z): (f64, f64)| (total + w, sum + w * z);
            let (total, sum) = members.iter().filter_map(value).fold((0.0, 0.0), add);
            (total > 0.5 + 1e-9).then(|| sum / total)
        };
        paired(&Vec::from_iter((0..self.outcomes.len()).map(in_year)), &self.outcomes)
    }
}

fn paired(values: &[Option<f64>], outcomes: &[f64]) -> Vec<(f64, f64)> {
    values.iter().zip(outcomes).filter_map(|(value, y)| Some(((*value)?, *y))).collect()
}

impl<'a> Coupled<'a> {
    /// The mean of a correlation over the leads near `lead` that have one.
    fn pooled(&self, lead: Lead, correlation: impl Fn(&AtLead) -> Option<f64>) -> Option<f64> {
        let weighted = |other| {
            Some((gaussian_weight(lead, other, POOLED_MONTHS), correlation(&self.leads[other])?))
        };
        let add = |(total, sum): (f64, f64), (w, r): (f64, f64)| (total + w, sum + w * r);
        let (total, sum) = Lead::all().filter_map(weighted).fold((0.0, 0.0), add);
        (total > 0.0).then(|| sum / total)
    }

    /// Weights that add up to 1. A system's falls from full to none as its correlation falls from one
    /// to two standard errors below the median, after Fisher's transformation.
    fn members(&self, present: &[&'a str], lead: Lead) -> Option<Members<'a>> {
        let fisher = |name: &&str| {
            let pooled = self.pooled(lead, |at| at.systems.get(name)?.correlation);
            pooled.unwrap_or(0.0).clamp(-0.999, 0.999).atanh()
        };
        let typical = median(present.iter().map(fisher).collect())?;
        let weight = |name: &&str| {
            let years = self.leads[lead].systems[name].values.iter().flatten().count() as f64;
            (2.0 - (typical - fisher(name)) * (years - 3.0).sqrt()).clamp(0.0, 1.0)
        };
        let total: f64 = present.iter().map(weight).sum();
        Some(present.iter().map(|name| (*name, weight(name) / total)).collect())
    }

    /// Each system's name and its part in the forecast.
    fn terms(&self, state: &InitialState<Start>, lead: Lead) -> Option<Vec<(&'a str, f64)>> {
        let (own, start) = (&self.leads[lead], state.features?);
        let z = |(name, system): (&&'a str, &System)| {
            let raw = start.get(name)?.get(state.init + lead)?;
            Some((*name, system.standardisation.apply(state.init, raw)))
        };
        let (present, values): (Vec<&str>, Vec<f64>) = own.systems.iter().filter_map(z).unzip();
        let members = self.members(&present, lead)?;

        let pairs = own.multi_model_mean(&members);
        let years = pairs.len() as f64;
        let pooled = self.pooled(lead, |at| correlation(&at.multi_model_mean(&members)))?;
        let r = (years * pooled + PRIOR_YEARS * typical_correlation(self.decay, lead))
            / (years + PRIOR_YEARS);
        let scale = rms(own.outcomes.iter().copied())? / rms(pairs.iter().map(|pair| pair.0))?;
        let term = |((name, weight), z)| (name, r.clamp(0.0, 1.0) * scale * weight * z);
        Some(members.iter().copied().zip(values).map(term).collect())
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

/// From fₛ to zₛ.
struct Standardisation {
    mean: f64,
    trend: Line,
    /// The share of the trend that is removed: 1 − 4/t², with t its t-statistic, and at least 0. So a
    /// trend that chance explains is left in (the non-negative garrote of Breiman 1995).
    trend_share: f64,
    spread: f64,
}

impl Standardisation {
    fn fit(values: &Rows) -> Option<Self> {
        let trend = Line::fit(values.iter().copied()).filter(|line| line.years() >= MIN_ROWS)?;
        let mean = mean(values.iter().map(|row| row.1))?;
        let explained: f64 = values.iter().map(|(init, _)| (trend.at(*init) - mean).powi(2)).sum();
        let residual: f64 = values.iter().map(|(init, f)| (f - trend.at(*init)).powi(2)).sum();
        let trend_share = (1.0 - 4.0 * residual / (values.len() - 2) as f64 / explained).max(0.0);
        let unscaled = Self { mean, trend, trend_share, spread: 1.0 };
        let spread = rms(values.iter().map(|(init, value)| unscaled.apply(*init, *value)))?;
        Some(Self { spread, ..unscaled })
    }

    fn apply(&self, init: Month, value: f64) -> f64 {
        let drift = self.mean + self.trend_share * (self.trend.at(init) - self.mean);
        (value - drift) / self.spread
    }
}
