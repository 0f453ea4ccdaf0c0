//! Trains the ensemble that standard input describes, and prints the seconds, the steps, the failed
//! members and one prediction. With the argument `avx2` it keeps to that instruction set.

use std::time::Instant;

use ann::{Layers, Settings, TrainingTask};
use anyhow::Context;
use fearless_simd::Level;
use ndarray::Array2;
use serde::Deserialize;

#[derive(Deserialize)]
struct Problem {
    layers: Layers,
    members: usize,
    inputs: Vec<Vec<f64>>,
    target: Vec<f64>,
}

fn avx2() -> Option<Level> {
    #[cfg(target_arch = "x86_64")]
    return Level::new().as_avx2().map(fearless_simd::Simd::level);
    #[cfg(not(target_arch = "x86_64"))]
    None
}

fn main() -> anyhow::Result<()> {
    let level = match std::env::args().any(|argument| argument == "avx2") {
        true => avx2().context("this processor has no AVX2")?,
        false => Level::new(),
    };
    let Problem { layers, members, inputs: rows, target } =
        serde_json::from_reader(std::io::stdin())?;
    let inputs = Array2::from_shape_vec((rows.len(), rows[0].len()), rows.concat())?;
    let task = TrainingTask { inputs, target, settings: Settings::paper(layers, members), seed: 1 };

    let start = Instant::now();
    let ensemble = &ann::train_on(level, &[task])?[0];
    let seconds = start.elapsed().as_secs_f64();

    let prediction = ensemble.predict(&rows[0]).context("no member converged")?;
    println!("{seconds} {} {} {}", ensemble.steps(), ensemble.failed(), prediction.mean);
    Ok(())
}
