use ndarray::Array2;

use crate::limits::{MAX_INPUTS, MAX_MEMBERS};
use crate::{Error, Layers};

/// How an ensemble is built.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub layers: Layers,
    pub members: usize,
    /// λ adds λ/2·Σw², over all weights but the biases, to the loss.
    pub weight_decay: f32,
    /// Each member trains on this share of its bootstrap draws: the first ones, rounded to the
    /// nearest number, and one at least.
    pub sample_share: f32,
}

impl Settings {
    /// No weight decay, and whole bootstrap samples.
    pub const fn paper(layers: Layers, members: usize) -> Self {
        Self { layers, members, weight_decay: 0.0, sample_share: 1.0 }
    }
}

/// One ensemble to train.
#[derive(Clone, Debug)]
pub struct TrainingTask {
    /// Rows × inputs, in any units. Missing values are refused.
    pub inputs: Array2<f64>,
    pub target: Vec<f64>,
    pub settings: Settings,
    /// A member's random numbers depend on this and on its own number alone.
    pub seed: u64,
}

impl TrainingTask {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let Settings { layers, members, weight_decay, sample_share } = self.settings;
        let (rows, inputs) = self.inputs.dim();
        let require = |holds: bool, error| if holds { Ok(()) } else { Err(error) };
        require(layers.is_valid(), Error::Layers(layers.to_string()))?;
        require((1..=MAX_MEMBERS).contains(&members), Error::Members(members))?;
        require((0.0..f32::INFINITY).contains(&weight_decay), Error::WeightDecay(weight_decay))?;
        require(sample_share > 0.0 && sample_share <= 1.0, Error::SampleShare(sample_share))?;
        require((1..=MAX_INPUTS).contains(&inputs), Error::Inputs(inputs))?;
        let target = self.target.len();
        require(rows == target, Error::RowMismatch { inputs: rows, target })?;
        require(rows > 0, Error::NoRows)?;
        let mut examples = self.inputs.outer_iter().zip(&self.target);
        let gap = examples.position(|(row, y)| row.iter().chain([y]).any(|v| !v.is_finite()));
        gap.map_or(Ok(()), |row| Err(Error::NotFinite(row + 1)))
    }
}
