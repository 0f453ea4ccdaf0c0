use crate::limits::{MAX_INPUTS, MAX_MEMBERS, MAX_UNITS};

/// Why networks cannot be trained. Rows are counted from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("hidden layers are written as 5 or 4:2, with 1 to {MAX_UNITS} units each, not {0:?}")]
    Layers(String),
    #[error("an ensemble has 1 to {MAX_MEMBERS} members, not {0}")]
    Members(usize),
    #[error("a network has 1 to {MAX_INPUTS} inputs, not {0}")]
    Inputs(usize),
    #[error("the weight decay must be a finite number of 0 or more, not {0}")]
    WeightDecay(f32),
    #[error("the sample share must be above 0 and at most 1, not {0}")]
    SampleShare(f32),
    #[error("there are no rows to train on")]
    NoRows,
    #[error("there are {inputs} rows of inputs but {target} of the target")]
    RowMismatch { inputs: usize, target: usize },
    #[error("training row {0} holds a missing or infinite value")]
    NotFinite(usize),
}
