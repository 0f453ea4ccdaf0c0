//! Our side of `benchmarks/trainer`: trains the ensemble described on standard input, on one
//! thread, and prints its steps and failures.

use iod_ann::{Layers, Settings, Task, train};
use ndarray::Array2;
use serde::Deserialize;

#[derive(Deserialize)]
struct Problem {
    layers: Layers,
    members: usize,
    inputs: Vec<Vec<f64>>,
    target: Vec<f64>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Problem { layers, members, inputs, target } = serde_json::from_reader(std::io::stdin())?;
    let shape = (inputs.len(), inputs.first().map_or(0, Vec::len));
    let inputs = Array2::from_shape_vec(shape, inputs.concat())?;
    let task = Task { inputs, target, settings: Settings::paper(layers, members), seed: 1 };
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let ensemble = &train(&[task])?[0];
    println!("{} {}", ensemble.steps(), ensemble.failed());
    Ok(())
}
