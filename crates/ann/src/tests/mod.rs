//! A ladder: finite differences and R's neuralnet check a plain reference, which checks the kernel.

mod against_r;
mod ensembles;
mod gradients;
mod reference;
mod repeatability;

use ndarray::Array2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Layers, Settings, TrainingTask};

/// A noisy curve in the first input; the others are noise.
fn task(rows: usize, inputs: usize, settings: Settings, seed: u64) -> TrainingTask {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let inputs = Array2::from_shape_simple_fn((rows, inputs), || random.random_range(-2.0..2.0));
    let target = inputs.column(0).iter().map(|x| x * x + random.random_range(-0.2..0.2)).collect();
    TrainingTask { inputs, target, settings, seed }
}

fn any_layers() -> impl Strategy<Value = Layers> {
    let two = (1..6usize, 1..6usize).prop_map(|(first, second)| Layers::two(first, second));
    prop_oneof![(1..13usize).prop_map(Layers::one), two]
}

fn any_task(layers: impl Strategy<Value = Layers>) -> impl Strategy<Value = TrainingTask> {
    let decay = prop_oneof![Just(0.0), 0.001..1.0f32];
    let share = prop_oneof![Just(1.0), 0.5..1.0f32];
    let settings = (layers, 1..12usize, decay, share).prop_map(
        |(layers, members, weight_decay, sample_share)| Settings {
            layers,
            members,
            weight_decay,
            sample_share,
        },
    );
    (1..60usize, 1..24usize, settings, any::<u64>())
        .prop_map(|(rows, inputs, settings, seed)| task(rows, inputs, settings, seed))
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

fn widened(values: &[f32]) -> Vec<f64> {
    values.iter().copied().map(f64::from).collect()
}

#[track_caller]
fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (place, (a, e)) in actual.iter().zip(expected).enumerate() {
        assert!((a - e).abs() <= tolerance, "{a} is not within {tolerance} of {e}, at {place}");
    }
}
