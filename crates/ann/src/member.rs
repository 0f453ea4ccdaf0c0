//! One network of an ensemble, before and after training.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::scaling::Examples;
use crate::{Settings, TrainingTask};

pub(crate) struct Member<'a> {
    pub examples: &'a Examples,
    pub settings: &'a Settings,
    pub first_weights: Vec<f32>,
    /// The distinct rows of the bootstrap sample, each with how often it was drawn. Weighting a
    /// row by its count gives the same loss as repeating it, for 63% of the work.
    pub sample: Vec<(u32, u32)>,
}

impl<'a> Member<'a> {
    pub fn draw(task: &'a TrainingTask, examples: &'a Examples, number: usize) -> Self {
        let settings = &task.settings;
        let (rows, inputs) = task.inputs.dim();
        let mut random = ChaCha8Rng::seed_from_u64(task.seed);
        random.set_stream(number as u64);

        let weights = 0..settings.layers.weight_count(inputs);
        let first_weights = weights.map(|_| random.sample(StandardNormal)).collect();

        let draws = (rows as f32 * settings.sample_share).round().max(1.0) as usize;
        let mut sample: Vec<(u32, u32)> = (0..rows as u32).map(|row| (row, 0)).collect();
        for _ in 0..draws {
            sample[random.random_range(0..rows as u32) as usize].1 += 1;
        }
        sample.retain(|&(_, count)| count > 0);
        Self { examples, settings, first_weights, sample }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outcome {
    pub weights: Vec<f32>,
    /// Evaluations of the gradient, as neuralnet counts them.
    pub steps: u32,
    pub converged: bool,
}
