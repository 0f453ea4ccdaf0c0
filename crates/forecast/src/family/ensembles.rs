//! Bootstrap ensembles of small networks on predictor series, for every family that has them.
//!
//! They do not go through `cross_validate`, which fits one split at a time: all the inner splits'
//! networks are trained in one call, so that small ensembles can share SIMD lanes.

use std::collections::BTreeMap;

use ann::{Ensemble, Layers, TrainingTask};
use climate::{Lead, Month};
use ndarray::Array2;

use super::definition::FitRequest;
use crate::cross_validation::{FamilyForecasts, NetworkCount};
use crate::math::rms;
use crate::model::{Contribution, Rows, TrainingData};
use crate::predictors::Predictor;
use crate::split::Split;
use crate::{Error, Fold};

/// How a family sets up its networks.
pub(super) struct NetworkDesign<'a> {
    /// The predictors of a split, by its number, at a lead.
    pub predictors: &'a dyn Fn(usize, Lead) -> Vec<Predictor>,
    /// The layers to try at a lead. The inner errors choose among them.
    pub layers: &'a dyn Fn(Lead) -> Vec<Layers>,
    /// Whether an init has the fields to train on it and to forecast from it.
    pub has_inputs: &'a dyn Fn(Month) -> bool,
    /// What the networks learn at a lead.
    pub rows: &'a dyn Fn(&TrainingData, Lead) -> Rows,
    /// The size of the outer split's ensembles.
    pub members: usize,
    pub weight_decay: f32,
}

struct NetworkModel {
    lead: Lead,
    layers: Layers,
    predictors: Vec<Predictor>,
    /// `None` without predictors: finding no region is a valid outcome, and gives climatology.
    ensemble: Option<Ensemble>,
}

impl NetworkDesign<'_> {
    pub fn forecast(&self, request: &FitRequest) -> Result<FamilyForecasts, Error> {
        let (fold, mut forecasts) = (request.fold, FamilyForecasts::default());
        if !(self.has_inputs)(fold.init) {
            return Ok(forecasts);
        }
        let mut candidates = Vec::new();
        for (lead, layers) in request.leads.iter().map(|lead| (*lead, (self.layers)(*lead))) {
            let in_each_split = |layers| fold.inner().iter().map(move |s| (s, lead, layers));
            candidates.extend(layers.into_iter().flat_map(in_each_split));
        }
        // The inner splits only choose layers, weights and spread, so their ensembles are small.
        let models = self.fit(request, &candidates, (self.members / 30).clamp(4, 16))?;
        let mut tried: BTreeMap<Lead, BTreeMap<Layers, Rows>> = BTreeMap::new();
        for ((split, lead, layers), model) in candidates.into_iter().zip(models) {
            let inits = split.inits.iter().filter(|init| (self.has_inputs)(**init));
            let rows =
                inits.filter_map(|init| Some((*init, model.predict(&model.inputs(*init)?)?)));
            tried.entry(lead).or_default().entry(layers).or_default().extend(rows);
        }

        let mut chosen = Vec::new();
        for (lead, tried) in tried {
            let scored = tried.into_iter().map(|tried| (rms_error(fold, lead, &tried.1), tried));
            if let Some((_, (layers, rows))) = scored.min_by(|a, b| a.0.total_cmp(&b.0)) {
                chosen.push((fold.outer(), lead, layers));
                for (init, forecast) in rows {
                    forecasts.inner.entry(init).or_default()[lead] = Some(forecast);
                }
            }
        }

        for model in self.fit(request, &chosen, self.members)? {
            if let Some(inputs) = model.inputs(fold.init) {
                forecasts.outer[model.lead] = model.predict(&inputs);
                forecasts.contributions[model.lead] = model.explain(&inputs);
            }
            if let Some(failed) = model.ensemble.as_ref().map(Ensemble::failed) {
                forecasts.networks[model.lead] = NetworkCount { trained: self.members, failed };
            }
        }
        Ok(forecasts)
    }

    fn fit(
        &self,
        request: &FitRequest,
        wanted: &[(&Split, Lead, Layers)],
        members: usize,
    ) -> Result<Vec<NetworkModel>, Error> {
        let (mut models, mut tasks) = (Vec::new(), Vec::new());
        for &(split, lead, layers) in wanted {
            let predictors = (self.predictors)(split.training.split, lead);
            let model = NetworkModel { lead, layers, predictors, ensemble: None };
            if !model.predictors.is_empty() {
                tasks.push(self.task(request, split, &model, members));
            }
            models.push(model);
        }
        let trainable = models.iter_mut().filter(|model| !model.predictors.is_empty());
        trainable.zip(ann::train(&tasks)?).for_each(|(model, e)| model.ensemble = Some(e));
        Ok(models)
    }

    fn task(
        &self,
        request: &FitRequest,
        split: &Split,
        model: &NetworkModel,
        members: usize,
    ) -> TrainingTask {
        let rows = (self.rows)(&split.training, model.lead).into_iter();
        let (inputs, target): (Vec<Vec<f64>>, Vec<f64>) = rows
            .filter(|(init, _)| (self.has_inputs)(*init))
            .filter_map(|(init, target)| Some((model.inputs(init)?, target)))
            .unzip();
        let shape = (inputs.len(), model.predictors.len());
        // The random stream depends only on the run's seed, the fold, the split and the lead.
        let keys = [request.fold.init.ordinal(), split.training.split as i32, model.lead.months()];
        let mix = |seed: u64, key: i32| split_mix(seed ^ key as u64);
        TrainingTask {
            inputs: Array2::from_shape_fn(shape, |(row, column)| inputs[row][column]),
            target,
            settings: ann::Settings {
                weight_decay: self.weight_decay,
                sample_share: request.fold.protocol.sample_share(),
                ..ann::Settings::paper(model.layers, members)
            },
            seed: keys.into_iter().fold(split_mix(request.settings.seed), mix),
        }
    }
}

impl NetworkModel {
    fn inputs(&self, init: Month) -> Option<Vec<f64>> {
        self.predictors.iter().map(|predictor| predictor.at(init)).collect()
    }

    fn predict(&self, inputs: &[f64]) -> Option<f64> {
        self.ensemble.as_ref().map_or(Some(0.0), |ensemble| Some(ensemble.predict(inputs)?.mean))
    }

    /// How much the forecast changes as each predictor goes from normal to what it is.
    fn explain(&self, inputs: &[f64]) -> Vec<Contribution> {
        let forecast = self.predict(inputs);
        let contribution = |(column, predictor): (usize, &Predictor)| {
            let mut normal = inputs.to_vec();
            normal[column] = 0.0;
            Some(Contribution { name: predictor.name(), value: forecast? - self.predict(&normal)? })
        };
        self.predictors.iter().enumerate().filter_map(contribution).collect()
    }
}

fn rms_error(fold: &Fold, lead: Lead, forecasts: &Rows) -> f64 {
    let error = |(init, forecast): &(Month, f64)| Some(forecast - fold.target.get(*init + lead)?);
    rms(forecasts.iter().filter_map(error)).unwrap_or(f64::INFINITY)
}

/// SplitMix64's output function (Steele, Lea and Flood 2014).
fn split_mix(seed: u64) -> u64 {
    let z = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
