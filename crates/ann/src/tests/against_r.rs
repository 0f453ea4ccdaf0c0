//! `neuralnet.json` is what `neuralnet.R` recorded.

use fearless_simd::Level;
use ndarray::Array2;
use serde::Deserialize;

use super::reference::Reference;
use super::{assert_close, widened};
use crate::member::Member;
use crate::scaling::Examples;
use crate::training::train_members;
use crate::{Layers, Settings, TrainingTask, train};

#[derive(Deserialize)]
struct Record {
    inputs: Vec<[f64; 3]>,
    target: Vec<f64>,
    probes: Vec<[f64; 3]>,
    paths: Vec<Path>,
    ensembles: Vec<RecordedEnsemble>,
}

#[derive(Deserialize)]
struct Path {
    layers: Layers,
    first_weights: Vec<f64>,
    stops: Vec<Stop>,
}

#[derive(Deserialize)]
struct Stop {
    threshold: f64,
    steps: usize,
    weights: Vec<f64>,
}

#[derive(Deserialize)]
struct RecordedEnsemble {
    layers: Layers,
    members: usize,
    steps: Summary,
    predictions: Vec<Summary>,
}

#[derive(Deserialize)]
struct Summary {
    mean: f64,
    spread: f64,
    kurtosis: f64,
}

impl Record {
    fn read() -> Self {
        serde_json::from_str(include_str!("neuralnet.json")).unwrap()
    }

    fn task(&self, layers: Layers, members: usize) -> TrainingTask {
        let (inputs, target) = (Array2::from(self.inputs.clone()), self.target.clone());
        TrainingTask { inputs, target, settings: Settings::paper(layers, members), seed: 1 }
    }
}

#[test]
fn the_reference_follows_neuralnet_step_for_step() {
    let record = Record::read();
    assert_eq!(record.paths.len(), 3);
    for Path { layers, first_weights, stops } in &record.paths {
        let scaling = Examples::of(&record.task(*layers, 1)).scaling;
        let rows = (record.inputs.iter().zip(&record.target))
            .map(|(x, &y)| (scaling.scale_inputs(x).collect(), scaling.target.scale(y)));
        let reference = Reference { layers: *layers, decay: 0.0, rows: rows.collect() };
        let path = reference.path(first_weights.clone(), stops.last().unwrap().steps);
        for stop in stops {
            let step = path.iter().position(|&(_, steepest)| steepest <= stop.threshold).unwrap();
            assert_eq!(step + 1, stop.steps, "{layers} at {}", stop.threshold);
            assert_close(&path[step].0, &stop.weights, 1e-9);
        }
    }
}

#[test]
fn the_kernel_follows_neuralnet_over_the_early_steps() {
    let record = Record::read();
    for Path { layers, first_weights, stops } in &record.paths {
        let task = record.task(*layers, 1);
        let members = [Member {
            examples: &Examples::of(&task),
            settings: &task.settings,
            first_weights: first_weights.iter().map(|&weight| weight as f32).collect(),
            sample: (0..record.target.len() as u32).map(|row| (row, 1)).collect(),
        }];
        for stop in stops.iter().filter(|stop| stop.steps < 100) {
            let outcome = &train_members(Level::new(), stop.steps as u32, &members)[0];
            assert_close(&widened(&outcome.weights), &stop.weights, 1e-5);
        }
    }
}

#[test]
fn ensembles_agree_with_neuralnet_within_three_standard_errors() {
    const MEMBERS: usize = 4000;
    let record = Record::read();
    assert_eq!(record.ensembles.len(), 2);
    for theirs in &record.ensembles {
        let ours = &train(&[record.task(theirs.layers, MEMBERS)]).unwrap()[0];
        let allowance = 3.0 * (1.0 / theirs.members as f64 + 1.0 / MEMBERS as f64).sqrt();
        assert_eq!(ours.failed(), 0);
        let steps = ours.steps() as f64 / MEMBERS as f64;
        assert_close(&[steps], &[theirs.steps.mean], allowance * theirs.steps.spread);
        for (probe, expected) in record.probes.iter().zip(&theirs.predictions) {
            let prediction = ours.predict(probe).unwrap();
            let tolerance = allowance * expected.spread;
            assert_close(&[prediction.mean], &[expected.mean], tolerance);
            // A standard deviation's standard error is σ·√((kurtosis − 1) / 4n).
            let tolerance = tolerance * ((expected.kurtosis - 1.0) / 4.0).sqrt();
            assert_close(&[prediction.spread], &[expected.spread], tolerance);
        }
    }
}
