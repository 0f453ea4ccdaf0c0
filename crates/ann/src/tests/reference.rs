//! The method written plainly in double precision, sharing no arithmetic with the kernel.

use super::widened;
use crate::Layers;
use crate::member::Member;

pub struct Reference {
    pub layers: Layers,
    pub decay: f64,
    /// Scaled inputs and target. A row that was drawn twice stands here twice.
    pub rows: Vec<(Vec<f64>, f64)>,
}

impl Reference {
    pub fn of(member: &Member) -> Self {
        let draws = member.sample.iter().flat_map(|&(row, count)| vec![row as usize; count as _]);
        let examples = member.examples;
        let rows = draws.map(|row| (widened(examples.inputs(row)), examples.target[row].into()));
        let decay = member.settings.weight_decay.into();
        Self { layers: member.settings.layers, decay, rows: rows.collect() }
    }

    /// For each layer and unit, the place of its bias, which its other weights follow.
    fn biases(&self) -> Vec<Vec<usize>> {
        let mut next = 0;
        let layer = |(sources, units): (usize, usize)| {
            let first = next;
            next += (sources + 1) * units;
            (first..next).step_by(sources + 1).collect()
        };
        self.layers.connections(self.rows[0].0.len()).map(layer).collect()
    }

    /// The inputs, each hidden layer's activations, and the output.
    fn signals(&self, weights: &[f64], inputs: &[f64]) -> Vec<Vec<f64>> {
        let layers = self.biases();
        let mut signals = vec![inputs.to_vec()];
        for (depth, biases) in layers.iter().enumerate() {
            let unit = |&bias: &usize| {
                let terms = signals[depth].iter().zip(&weights[bias + 1..]).map(|(x, w)| x * w);
                let sum = weights[bias] + terms.sum::<f64>();
                if depth + 1 == layers.len() { sum } else { 1.0 / (1.0 + (-sum).exp()) }
            };
            signals.push(biases.iter().map(unit).collect());
        }
        signals
    }

    pub fn output(&self, weights: &[f64], inputs: &[f64]) -> f64 {
        self.signals(weights, inputs).last().unwrap()[0]
    }

    /// The weights, with 0 in place of each bias.
    fn decaying(&self, weights: &[f64]) -> Vec<f64> {
        let mut weights = weights.to_vec();
        self.biases().concat().into_iter().for_each(|bias| weights[bias] = 0.0);
        weights
    }

    pub fn loss(&self, weights: &[f64]) -> f64 {
        let errors = self.rows.iter().map(|(x, y)| (self.output(weights, x) - y).powi(2));
        let penalties = self.decaying(weights).into_iter().map(|w| self.decay * w * w);
        errors.chain(penalties).sum::<f64>() / 2.0
    }

    pub fn gradient(&self, weights: &[f64]) -> Vec<f64> {
        let mut gradient: Vec<f64> =
            self.decaying(weights).iter().map(|w| self.decay * w).collect();
        for (inputs, target) in &self.rows {
            let mut signals = self.signals(weights, inputs);
            let mut deltas = vec![signals.pop().unwrap()[0] - target];
            for (biases, sources) in self.biases().iter().zip(&signals).rev() {
                let mut earlier = vec![0.0; sources.len()];
                for (&bias, delta) in biases.iter().zip(&deltas) {
                    gradient[bias] += delta;
                    for (source, x) in sources.iter().enumerate() {
                        gradient[bias + 1 + source] += delta * x;
                        earlier[source] += delta * weights[bias + 1 + source] * x * (1.0 - x);
                    }
                }
                deltas = earlier;
            }
        }
        gradient
    }

    /// The weights at each of the first steps, with the largest component of their gradient.
    pub fn path(&self, mut weights: Vec<f64>, steps: usize) -> Vec<(Vec<f64>, f64)> {
        let mut sizes = vec![0.1f64; weights.len()];
        let mut last_moves = vec![0.0; weights.len()];
        let mut path = Vec::new();
        for _ in 0..steps {
            let gradient = self.gradient(&weights);
            path.push((weights.clone(), gradient.iter().fold(0.0, |max, g| g.abs().max(max))));
            for (i, &slope) in gradient.iter().enumerate() {
                if slope * last_moves[i] > 0.0 {
                    weights[i] -= last_moves[i];
                    sizes[i] = (sizes[i] * 0.5).max(1e-10);
                    last_moves[i] = 0.0;
                    continue;
                }
                if slope * last_moves[i] < 0.0 {
                    sizes[i] = (sizes[i] * 1.2).min(0.1);
                }
                last_moves[i] = if slope == 0.0 { 0.0 } else { -slope.signum() * sizes[i] };
                weights[i] += last_moves[i];
            }
        }
        path
    }
}
