//! The largest ensemble that is trained.

pub(crate) const MAX_UNITS: usize = 64;
pub(crate) const MAX_MEMBERS: usize = 100_000;
/// A weight moves 10,000 at most, so this keeps a unit's sum within the range of the kernel's
/// logistic function.
pub(crate) const MAX_INPUTS: usize = 256;
