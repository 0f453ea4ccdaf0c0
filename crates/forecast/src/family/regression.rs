//! The user's own inputs, each with the weight that it earns. For each series, and for the screened
//! region of each field but the SST whose mean correlates best with the index, with x its departure:
//!
//! ```text
//! ŷ(t + τ) = β(τ) x(t)
//! ```
//!
//! where β is the least-squares slope. These forecasts are added up one at a time by `averaging.rs`,
//! under a spike-and-slab prior (Mitchell and Beauchamp 1988): most inputs are of no use.

use std::collections::BTreeMap;

use climate::{ByLead, Departures, FieldKind, Lead, Month};

use super::averaging::{Averaging, Hypothesis};
use super::baselines;
use super::definition::{Family, FitRequest};
use crate::Error;
use crate::cross_validation::{FamilyForecasts, Trajectory, cross_validate};
use crate::math::{mean, slope};
use crate::model::{Contribution, InitialState, Model, Rows, TrainingData};
use crate::predictors::Predictor;

pub(super) const FAMILY: Family = Family {
    uses_regions: true,
    uses_series: true,
    pools_leads: true,
    ..Family::new("regression", forecast)
};

/// The prior probability that an input adds anything at a lead.
const CHANCE_OF_USE: f64 = 0.05;

/// An input may know a single month, so its leads are hardly pooled.
pub(super) const SPIKE_AND_SLAB: Averaging = Averaging {
    hypotheses: &|_| {
        let quarters = |from: u8| (from..=4).map(|quarter| f64::from(quarter) / 4.0);
        let slab: Vec<[f64; 2]> =
            quarters(0).flat_map(|u| quarters(1).map(move |v| [u, v])).collect();
        let useful = |weights: &_| Hypothesis {
            weights: *weights,
            prior: CHANCE_OF_USE / slab.len() as f64,
        };
        let useless = Hypothesis { weights: [1.0, 0.0], prior: 1.0 - CHANCE_OF_USE };
        slab.iter().map(useful).chain([useless]).collect()
    },
    pooled_months: 0.5,
    comparable: &|_, _| true,
};

fn forecast(request: &FitRequest) -> Result<FamilyForecasts, Error> {
    let fold = request.fold;
    let regress = |predictor: &dyn Fn(&TrainingData, Lead) -> Option<Predictor>| {
        cross_validate(fold, &BTreeMap::new(), |data, _| {
            Some(Regression(ByLead::from_fn(|lead| fit(data, lead, predictor(data, lead)))))
        })
    };
    let mut candidates = Vec::new();
    for (name, series) in &fold.inputs.series {
        let departures = Departures::fit(&series.values);
        let predictor = Predictor::of_series(name, &departures, fold.init.calendar());
        candidates.push(regress(&|_, _| predictor.clone()));
    }
    let others = fold.inputs.predictor_fields().map(|(name, _)| name);
    for name in others.filter(|name| FieldKind::of(name) != Some(FieldKind::Sst)) {
        candidates.push(regress(&|data, lead| {
            let regions = request.predictors.series(data.split, lead).iter();
            best_correlated(&data.rows(lead), regions.filter(|region| region.field == name))
        }));
    }

    // Climatology, from those inits that any input has.
    let mut sum = baselines::forecast(fold, |_, _| 0.0);
    let has_any =
        |own: Option<&Trajectory>| Lead::all().any(|l| own.is_some_and(|t| t[l].is_some()));
    sum.inner.retain(|init, _| candidates.iter().any(|c| has_any(c.inner.get(init))));
    if !candidates.iter().any(|candidate| has_any(Some(&candidate.outer))) {
        return Ok(FamilyForecasts::default());
    }
    let sum = candidates.iter().fold(sum, |sum, input| SPIKE_AND_SLAB.apply(fold, &sum, input));
    // Its inner errors already show the gain.
    Ok(FamilyForecasts { error_scale: ByLead::default(), ..sum })
}

/// Screening ranks regions by their area too, which would put a large chance region before a small
/// true one.
fn best_correlated<'a>(
    rows: &Rows,
    regions: impl Iterator<Item = &'a Predictor>,
) -> Option<Predictor> {
    // r² is the product of the two slopes.
    let explained = |region: &'a Predictor| {
        let pairs = centred_pairs(rows, region)?;
        let y_on_x = slope(pairs.iter().map(|&(x, y)| (x, y, 1.0)));
        Some((region, y_on_x * slope(pairs.iter().map(|&(x, y)| (y, x, 1.0)))))
    };
    regions.filter_map(explained).max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0.clone())
}

/// The predictor with its β.
fn fit(data: &TrainingData, lead: Lead, predictor: Option<Predictor>) -> Option<(Predictor, f64)> {
    let predictor = predictor?;
    let pairs = centred_pairs(&data.rows(lead), &predictor)?;
    Some((predictor, slope(pairs.into_iter().map(|(x, y)| (x, y, 1.0)))))
}

/// The predictor's values with the outcomes. Both are centred, to prevent leave-out bias.
fn centred_pairs(rows: &Rows, predictor: &Predictor) -> Option<Vec<(f64, f64)>> {
    let pair = |&(init, outcome): &(Month, f64)| Some((predictor.at(init)?, outcome));
    let pairs: Vec<(f64, f64)> = rows.iter().filter_map(pair).collect();
    let (mean_x, mean_y) = (mean(pairs.iter().map(|p| p.0))?, mean(pairs.iter().map(|p| p.1))?);
    Some(pairs.into_iter().map(|(x, y)| (x - mean_x, y - mean_y)).collect())
}

struct Regression(ByLead<Option<(Predictor, f64)>>);

impl Model for Regression {
    fn predict(&self, state: &InitialState<()>, lead: Lead) -> Option<f64> {
        let (predictor, slope) = self.0[lead].as_ref()?;
        Some(slope * predictor.at(state.init)?)
    }

    fn explain(&self, state: &InitialState<()>, lead: Lead) -> Vec<Contribution> {
        let name = self.0[lead].as_ref().map(|(predictor, _)| predictor.name());
        let term = name.zip(self.predict(state, lead));
        term.map(|(name, value)| Contribution { name, value }).into_iter().collect()
    }
}
