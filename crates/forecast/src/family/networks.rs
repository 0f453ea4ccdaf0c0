//! The networks of Ratnam, Dijkstra and Behera (2020), regularised:
//!
//! ```text
//! ŷ = damped persistence + Σ over the fields of κ N(the field's screened regions)
//! ```
//!
//! Each N is a bootstrap ensemble with weight decay, trained on what damped persistence leaves, in
//! all the years that its field has. Screening finds many regions by chance, so κ is well under 1.
//! The SST's regions are taken relative to its global mean.

use ann::Layers;
use climate::{FieldKind, Lead, Month};

use super::baselines;
use super::definition::{Family, FitRequest};
use super::ensembles::NetworkDesign;
use crate::Error;
use crate::cross_validation::FamilyForecasts;
use crate::math::mean;
use crate::model::{Rows, TrainingData};
use crate::predictors::Predictor;

pub(super) const FAMILY: Family =
    Family { uses_regions: true, relative_sst: true, ..Family::new("networks", forecast) };

const LAYERS: Layers = Layers::one(2);
const WEIGHT_DECAY: f32 = 0.25;
/// κ for the SST, and for each other field.
const SST_WEIGHT: f64 = 0.4;
const OTHER_WEIGHT: f64 = 0.05;

fn forecast(request: &FitRequest) -> Result<FamilyForecasts, Error> {
    let mut forecasts = baselines::forecast(request.fold, baselines::damping);
    for lead in Lead::all().filter(|lead| !request.leads.contains(lead)) {
        forecasts.outer[lead] = None;
    }
    let mut fields: Vec<_> = request.fold.inputs.predictor_fields().collect();
    fields.retain(|(_, field)| field.get(request.fold.init).is_some());
    for &(name, field) in &fields {
        let has_inputs = &|init| field.get(init).is_some();
        let is_sst = FieldKind::of(name) == Some(FieldKind::Sst);
        let relative = |predictor: &Predictor| match is_sst {
            true => predictor.minus(request.fold.global_mean_sst(), request.fold.init.calendar()),
            false => predictor.clone(),
        };
        let design = NetworkDesign {
            predictors: &|split, lead| {
                let regions = request.predictors.series(split, lead).iter();
                regions.filter(|region| region.field == name).map(relative).collect()
            },
            layers: &|_| vec![LAYERS],
            has_inputs,
            rows: &|data, lead| residuals(data, lead, has_inputs),
            members: request.settings.members.div_ceil(fields.len()),
            weight_decay: WEIGHT_DECAY,
        };
        let weight = if is_sst { SST_WEIGHT } else { OTHER_WEIGHT };
        forecasts.add(&design.forecast(request)?, |_| weight);
    }
    Ok(forecasts)
}

/// What damped persistence leaves. Its mean is removed to prevent leave-out bias: departures sum to
/// zero over the fold, so the training rows' mean has the opposite sign of the hidden rows'.
fn residuals(data: &TrainingData, lead: Lead, has_inputs: impl Fn(Month) -> bool) -> Rows {
    let damping = baselines::damping(data, lead);
    let residual = |(init, outcome)| Some((init, outcome - damping * data.target.get(init)?));
    let rows: Rows =
        data.rows(lead).into_iter().filter(|row| has_inputs(row.0)).filter_map(residual).collect();
    let mean = mean(rows.iter().map(|(_, value)| *value)).unwrap_or(0.0);
    rows.into_iter().map(|(init, value)| (init, value - mean)).collect()
}
