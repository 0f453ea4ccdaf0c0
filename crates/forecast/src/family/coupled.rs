//! Other systems' forecasts, freed of drift, rescaled and averaged.

use climate::{CoupledForecasts, LEADS, Month};
use screening::Rows;

use super::{Family, Job, Needs};
use crate::trial::Trial;
use crate::{Error, Method};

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
            let models: [_; LEADS] = std::array::from_fn(|at| {
                let rows = training.rows(at + 1);
                let scaled: Vec<_> =
                    systems.clone().filter_map(|(_, s)| Scaled::fit(s, &rows, at + 1)).collect();
                let pairs = rows.iter().filter_map(|(init, y)| Some((mean(&scaled, *init)?, *y)));
                let slope = pairs.clone().map(|(x, y)| x * y).sum::<f64>()
                    / pairs.map(|(x, _)| x * x).sum::<f64>();
                (scaled, slope.max(0.0))
            });
            move |origin, lead| Some(models[lead - 1].1 * mean(&models[lead - 1].0, origin)?)
        }))
    }
}

struct Scaled<'a> {
    system: &'a CoupledForecasts,
    lead: i32,
    drift: f64,
    scale: f64,
}

impl<'a> Scaled<'a> {
    fn fit(system: &'a CoupledForecasts, rows: &Rows, lead: usize) -> Option<Self> {
        let raw = Self { system, lead: lead as i32, drift: 0.0, scale: 1.0 };
        let values: Vec<f64> = rows.iter().filter_map(|(init, _)| raw.at(*init)).collect();
        let drift = values.iter().sum::<f64>() / values.len() as f64;
        let scale =
            (values.iter().map(|v| (v - drift).powi(2)).sum::<f64>() / values.len() as f64).sqrt();
        (scale > 0.0).then_some(Self { drift, scale, ..raw })
    }

    fn at(&self, init: Month) -> Option<f64> {
        Some((self.system.get(&init)?.get(init + self.lead)? - self.drift) / self.scale)
    }
}

fn mean(systems: &[Scaled], init: Month) -> Option<f64> {
    let values: Vec<f64> = systems.iter().filter_map(|system| system.at(init)).collect();
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}
