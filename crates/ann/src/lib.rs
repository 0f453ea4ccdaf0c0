//! Bootstrap ensembles of small neural networks, trained with one member in each SIMD lane.
//!
//! The method is that of R's neuralnet with its defaults: logistic hidden units, a linear output,
//! half the summed squared error, standard normal first weights, and full-batch Rprop with weight
//! backtracking until no gradient component exceeds 0.01. Arithmetic is in single precision.
//!
//! ```
//! use iod_ann::{Layers, Settings, TrainingTask, train};
//!
//! let inputs = ndarray::Array2::from_shape_fn((30, 1), |(row, _)| row as f64);
//! let target = inputs.iter().map(|x| 2.0 * x).collect();
//! let settings = Settings::paper(Layers::one(2), 20);
//! let ensembles = train(&[TrainingTask { inputs, target, settings, seed: 1 }])?;
//! let prediction = ensembles[0].predict(&[15.0]).expect("a member converged");
//! assert!((prediction.mean - 30.0).abs() < 2.0);
//! # Ok::<(), iod_ann::Error>(())
//! ```

mod ensemble;
mod error;
mod kernel;
mod layers;
mod limits;
mod member;
mod scaling;
mod task;
#[cfg(test)]
mod tests;
mod training;

pub use ensemble::{Ensemble, Prediction};
pub use error::Error;
pub use layers::Layers;
pub use task::{Settings, TrainingTask};
pub use training::{train, train_on};
