//! The largest ensemble that is trained.

pub(crate) const MAX_UNITS: usize = 64;
pub(crate) const MAX_MEMBERS: usize = 100_000;
/// A weight moves by at most 0.1 in each of 100,000 steps. With this many inputs, a unit's weighted
/// sum still lies within the range that the kernel's logistic function handles.
pub(crate) const MAX_INPUTS: usize = 256;
