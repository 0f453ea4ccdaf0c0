//! The linear output unit and the loss.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::layer::Layer;
use super::signals::{Signals, TILE_ROWS, Tile, zeros};

/// What is wanted of four rows.
#[derive(Clone, Copy)]
pub struct Goal<S: Simd> {
    pub target: Tile<S>,
    /// How often the row was drawn; 0 for padding.
    pub count: Tile<S>,
}

/// The output unit's gradient while it is summed.
pub struct Loss<S: Simd> {
    /// For each weight, a sum per row of a tile.
    sums: Vec<Tile<S>>,
    /// The derivative of the loss with respect to the output, for the rows in hand.
    errors: Vec<Tile<S>>,
}

impl<S: Simd> Loss<S> {
    pub fn new(simd: S, output: &Layer<S>, groups: usize) -> Self {
        Self { sums: vec![zeros(simd); output.weights.len()], errors: vec![zeros(simd); groups] }
    }

    /// Hands the gradient of all rows to the layer, and starts afresh.
    #[inline(always)]
    pub fn conclude(&mut self, simd: S, output: &mut Layer<S>) {
        for (gradient, sums) in output.gradient.iter_mut().zip(&mut self.sums) {
            let [a, b, c, d] = std::mem::replace(sums, zeros(simd));
            *gradient = (a + b) + (c + d);
        }
    }
}

/// Adds some rows to the loss, and replaces the activations that enter the output by their deltas.
#[simd]
pub fn differentiate<S: Simd>(
    simd: S,
    output: &Layer<S>,
    sources: &mut Signals<'_, S>,
    goals: &[Goal<S>],
    loss: &mut Loss<S>,
) {
    let (bias, weights, errors) =
        (output.weights[0], &output.weights[1..], &mut loss.errors[..goals.len()]);
    let mut sums = loss.sums[0];
    for (group, (goal, errors)) in goals.iter().zip(&mut *errors).enumerate() {
        let mut outputs = [bias; TILE_ROWS];
        for (tile, weight) in sources.group(group).iter().zip(weights) {
            for row in 0..TILE_ROWS {
                outputs[row] = tile[row].mul_add_precise(*weight, outputs[row]);
            }
        }
        for row in 0..TILE_ROWS {
            errors[row] = (outputs[row] - goal.target[row]) * goal.count[row];
            sums[row] += errors[row];
        }
    }
    loss.sums[0] = sums;

    for (column, (&weight, so_far)) in weights.iter().zip(&mut loss.sums[1..]).enumerate() {
        let mut sums = *so_far;
        for (group, errors) in errors.iter().enumerate() {
            let tile = &mut sources.group_mut(group)[column];
            for row in 0..TILE_ROWS {
                let term = tile[row] * errors[row];
                sums[row] += term;
                // The logistic's slope is a(1 − a), and the term already holds the first factor.
                tile[row] = (-term).mul_add_precise(tile[row], term) * weight;
            }
        }
        *so_far = sums;
    }
}
