//! Bootstrap ensembles of small networks on predictor series, for every family that has them.

use std::collections::BTreeMap;

use ann::{Ensemble, Layers, Task};
use climate::Month;
use ndarray::Array2;

use super::Job;
use crate::algebra::magnitude;
use crate::fold::{Rows, Training};
use crate::predictors::Predictor;
use crate::trial::Trial;
use crate::{Driver, Error, NetworkCount};

/// Inner blocks only choose layers, weights and spread, so their ensembles are small.
fn inner_members(members: usize) -> usize {
    (members / 30).clamp(4, 16)
}

/// How a family sets up its networks.
pub(crate) struct Design<'a> {
    pub predictors: &'a dyn Fn(Training, usize) -> Vec<&'a Predictor>,
    /// The layers to try at a lead. The inner blocks' errors choose among them.
    pub layers: &'a dyn Fn(usize) -> Vec<Layers>,
    /// The inits to train on and to forecast from.
    pub includes: &'a dyn Fn(Month) -> bool,
    /// What a training learns at a lead.
    pub rows: &'a dyn Fn(Training, usize) -> Rows,
    /// The size of the fold's own ensembles.
    pub members: usize,
    pub weight_decay: f32,
}

struct Model<'a> {
    training: Training<'a>,
    lead: usize,
    layers: Layers,
    predictors: Vec<&'a Predictor>,
    /// `None` without predictors: finding no region is a valid outcome, and gives climatology.
    ensemble: Option<Ensemble>,
}

impl<'a> Design<'a> {
    pub fn forecast(&self, job: &Job<'a>) -> Result<Trial, Error> {
        let mut trial = Trial::default();
        if !(self.includes)(job.fold.init) {
            return Ok(trial);
        }
        let candidates = job.leads.iter().flat_map(|&lead| {
            let blocks = move |layers| job.fold.trainings().skip(1).map(move |t| (t, lead, layers));
            (self.layers)(lead).into_iter().flat_map(blocks)
        });
        let mut inner: BTreeMap<usize, BTreeMap<Layers, Vec<(Month, f64)>>> = BTreeMap::new();
        for model in self.train(job, candidates, inner_members(self.members))? {
            let origins = model.training.origins().iter().filter(|at| (self.includes)(**at));
            let forecasts =
                origins.filter_map(|at| Some((*at, model.forecast(&model.inputs(*at)?)?)));
            inner.entry(model.lead).or_default().entry(model.layers).or_default().extend(forecasts);
        }

        let mut chosen = Vec::new();
        for (lead, tried) in inner {
            let scored = tried.into_iter().map(|tried| (typical_error(job, lead, &tried.1), tried));
            if let Some((_, (layers, forecasts))) = scored.min_by(|a, b| a.0.total_cmp(&b.0)) {
                chosen.push((job.fold.outer(), lead, layers));
                for (origin, forecast) in forecasts {
                    trial.inner.entry(origin).or_default()[lead - 1] = Some(forecast);
                }
            }
        }

        for model in self.train(job, chosen.into_iter(), self.members)? {
            let at = model.lead - 1;
            if let Some(inputs) = model.inputs(job.fold.init) {
                trial.outer[at] = model.forecast(&inputs);
                trial.drivers[at] = model.drivers(&inputs);
            }
            if let Some(ensemble) = &model.ensemble {
                trial.networks[at] =
                    NetworkCount { trained: self.members, failed: ensemble.failed() };
            }
        }
        Ok(trial)
    }

    /// Trains all the models in one call, so that small ensembles can share SIMD lanes.
    fn train(
        &self,
        job: &Job,
        wanted: impl Iterator<Item = (Training<'a>, usize, Layers)>,
        members: usize,
    ) -> Result<Vec<Model<'a>>, Error> {
        let mut models: Vec<Model> = wanted
            .map(|(training, lead, layers)| {
                let predictors = (self.predictors)(training, lead);
                Model { training, lead, layers, predictors, ensemble: None }
            })
            .collect();
        let with_inputs = |model: &Model| !model.predictors.is_empty();
        let tasks: Vec<Task> =
            models.iter().filter(|m| with_inputs(m)).map(|m| self.task(job, m, members)).collect();
        for (model, trained) in
            models.iter_mut().filter(|m| with_inputs(m)).zip(ann::train(&tasks)?)
        {
            model.ensemble = Some(trained);
        }
        Ok(models)
    }

    fn task(&self, job: &Job, model: &Model, members: usize) -> Task {
        let rows = (self.rows)(model.training, model.lead).into_iter();
        let (inputs, target): (Vec<Vec<f64>>, Vec<f64>) = rows
            .filter(|(init, _)| (self.includes)(*init))
            .filter_map(|(init, target)| Some((model.inputs(init)?, target)))
            .unzip();
        let shape = (inputs.len(), model.predictors.len());
        Task {
            inputs: Array2::from_shape_fn(shape, |(row, column)| inputs[row][column]),
            target,
            settings: ann::Settings {
                weight_decay: self.weight_decay,
                sample_share: job.fold.protocol.sample_share(),
                ..ann::Settings::paper(model.layers, members)
            },
            seed: model.training.seed(job.settings.seed, model.lead),
        }
    }
}

impl Model<'_> {
    fn inputs(&self, init: Month) -> Option<Vec<f64>> {
        self.predictors.iter().map(|predictor| predictor.at(init)).collect()
    }

    fn forecast(&self, inputs: &[f64]) -> Option<f64> {
        self.ensemble.as_ref().map_or(Some(0.0), |ensemble| Some(ensemble.predict(inputs)?.mean))
    }

    /// How much the forecast changes as each predictor goes from normal to what it is.
    fn drivers(&self, inputs: &[f64]) -> Vec<Driver> {
        let forecast = self.forecast(inputs);
        let driver = |(at, predictor): (usize, &&Predictor)| {
            let mut normal = inputs.to_vec();
            normal[at] = 0.0;
            let name = format!("{} {}", predictor.field, predictor.place.as_ref()?);
            Some(Driver { name, push: forecast? - self.forecast(&normal)? })
        };
        self.predictors.iter().enumerate().filter_map(driver).collect()
    }
}

fn typical_error(job: &Job, lead: usize, forecasts: &[(Month, f64)]) -> f64 {
    let error =
        |(origin, value): &(Month, f64)| Some(value - job.fold.target.get(*origin + lead as i32)?);
    magnitude(forecasts.iter().filter_map(error)).unwrap_or(f64::INFINITY)
}
