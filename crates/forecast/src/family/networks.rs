//! The paper's networks, restrained so that they help.
//!
//! Screening finds many regions by chance. So these networks learn only what damped persistence
//! leaves, their weights decay, and only part of what they forecast is kept. The members are divided
//! among the fields, and each field's train on all the years that it has.

use ann::Layers;
use climate::{Month, SST};

use super::damped::Damping;
use super::ensembles::Design;
use super::{Family, Job, Needs};
use crate::algebra::mean;
use crate::fold::{Rows, Training};
use crate::trial::Trial;
use crate::{Error, Method};

const LAYERS: Layers = Layers::one(2);
const WEIGHT_DECAY: f32 = 0.25;
/// How much is kept of the forecast from the SST's regions, and from each other field's.
const SST_KEPT: f64 = 0.4;
const OTHER_KEPT: f64 = 0.05;

pub(crate) struct Networks;

impl Family for Networks {
    fn method(&self) -> Method {
        Method::NETWORKS
    }

    fn needs(&self) -> Needs {
        Needs { regions: true, ..Needs::default() }
    }

    fn forecast(&self, job: &Job) -> Result<Trial, Error> {
        let dampings: Vec<Damping> = job.fold.trainings().map(Damping::fit).collect();
        let damped =
            |training: Training, init: Month, lead| dampings[training.number].driver(init, lead);
        let mut trial = Trial::by_training(job.fold, |training| {
            move |origin, lead| {
                Some(vec![damped(training, origin, lead).filter(|_| job.leads.contains(&lead))?])
            }
        });
        let mut fields: Vec<_> = job.fold.inputs.predictor_fields().collect();
        fields.retain(|(_, field)| field.get(job.fold.init).is_some());
        for &(name, field) in &fields {
            let residual = Design {
                predictors: &|training, lead| {
                    job.predictors
                        .series(training, lead)
                        .iter()
                        .filter(|p| p.field == name)
                        .collect()
                },
                layers: &|_| vec![LAYERS],
                includes: &|init| field.get(init).is_some(),
                rows: &|training, lead| {
                    let residual = |(init, target): (Month, f64)| {
                        field.get(init)?;
                        Some((init, target - damped(training, init, lead)?.push))
                    };
                    centred(training.rows(lead).into_iter().filter_map(residual).collect())
                },
                members: job.settings.members.div_ceil(fields.len()),
                weight_decay: WEIGHT_DECAY,
            };
            trial.add(&residual.forecast(job)?, if name == SST { SST_KEPT } else { OTHER_KEPT });
        }
        Ok(trial)
    }
}

/// The training rows' mean is the opposite of what was left out, so it must not be learnt.
fn centred(rows: Rows) -> Rows {
    let middle = mean(rows.iter().map(|(_, value)| *value)).unwrap_or(0.0);
    rows.into_iter().map(|(init, value)| (init, value - middle)).collect()
}
