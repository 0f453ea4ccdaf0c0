use crate::Layers;
use crate::member::Outcome;
use crate::scaling::Scaling;

/// What the converged members say, in the target's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    pub mean: f64,
    /// The sample standard deviation of the members; 0 for a single one.
    pub spread: f64,
}

/// Trained networks.
#[derive(Clone, Debug, PartialEq)]
pub struct Ensemble {
    layers: Layers,
    scaling: Scaling,
    members: Vec<Outcome>,
}

impl Ensemble {
    pub(crate) fn new(layers: Layers, scaling: Scaling, members: Vec<Outcome>) -> Self {
        Self { layers, scaling, members }
    }

    /// `None` if no member converged, or if an input is missing or infinite.
    ///
    /// # Panics
    /// If there are more or fewer inputs than in training.
    pub fn predict(&self, inputs: &[f64]) -> Option<Prediction> {
        assert_eq!(inputs.len(), self.scaling.inputs.len(), "one value per training input");
        if self.failed() == self.members.len() || inputs.iter().any(|value| !value.is_finite()) {
            return None;
        }
        let mut signals: Vec<f64> = self.scaling.scale_inputs(inputs).collect();
        let converged = self.members.iter().filter(|member| member.converged);
        let outputs: Vec<f64> =
            converged.map(|member| self.output(&member.weights, &mut signals)).collect();

        let count = outputs.len() as f64;
        let mean = outputs.iter().sum::<f64>() / count;
        let squares: f64 = outputs.iter().map(|output| (output - mean).powi(2)).sum();
        let spread = (squares / (count - 1.0).max(1.0)).sqrt();
        let target = self.scaling.target;
        Some(Prediction { mean: target.low + target.span * mean, spread: target.span * spread })
    }

    /// How many members had not converged after 100,000 steps. They take no part in predictions.
    pub fn failed(&self) -> usize {
        self.members.iter().filter(|member| !member.converged).count()
    }

    /// The training steps of all members together, failed ones included.
    pub fn steps(&self) -> u64 {
        self.members.iter().map(|member| u64::from(member.steps)).sum()
    }

    /// One network's output. `signals` starts with the scaled inputs, and each hidden unit's
    /// activation is appended to it.
    fn output(&self, mut weights: &[f32], signals: &mut Vec<f64>) -> f64 {
        let mut next_sum = |sources: &[f64]| {
            let unit;
            (unit, weights) = weights.split_at(sources.len() + 1);
            let terms = unit[1..].iter().zip(sources);
            terms.fold(f64::from(unit[0]), |sum, (&weight, x)| sum + f64::from(weight) * x)
        };
        signals.truncate(self.scaling.inputs.len());
        let mut sources = 0..signals.len();
        for units in self.layers.hidden() {
            for _ in 0..units {
                let sum = next_sum(&signals[sources.clone()]);
                signals.push(1.0 / (1.0 + (-sum).exp()));
            }
            sources = sources.end..signals.len();
        }
        next_sum(&signals[sources])
    }
}
