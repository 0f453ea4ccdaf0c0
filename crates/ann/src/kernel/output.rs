//! The linear output unit and the loss.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::layer::Layer;
use super::signals::{TILE_ROWS, Tile};

/// What is wanted of four rows.
#[derive(Clone, Copy)]
pub struct Goal<S: Simd> {
    pub target: Tile<S>,
    /// How often the row was drawn; 0 for padding.
    pub count: Tile<S>,
    /// The derivative of the loss with respect to the output.
    error: Tile<S>,
}

impl<S: Simd> Goal<S> {
    pub fn new(simd: S) -> Self {
        let zeros = [S::f32s::splat(simd, 0.0); TILE_ROWS];
        Self { target: zeros, count: zeros, error: zeros }
    }
}

/// Computes the output unit's gradient, and replaces the activations that enter it by their deltas.
#[simd]
pub fn differentiate<S: Simd>(simd: S, layer: &mut Layer<S>, goals: &mut [Goal<S>]) {
    let Layer { sources, weights, .. } = layer;
    let goals = &mut goals[..sources.groups];
    let zeros = [S::f32s::splat(simd, 0.0); TILE_ROWS];

    let mut sums = zeros;
    for (group, goal) in goals.iter_mut().enumerate() {
        let mut outputs = [weights[0].value; TILE_ROWS];
        for (tile, weight) in sources.group(group)[1..].iter().zip(&weights[1..]) {
            for row in 0..TILE_ROWS {
                outputs[row] = tile[row].mul_add_precise(weight.value, outputs[row]);
            }
        }
        for row in 0..TILE_ROWS {
            goal.error[row] = (outputs[row] - goal.target[row]) * goal.count[row];
            sums[row] += goal.error[row];
        }
    }
    weights[0].gradient = total::<S>(sums);

    for (column, weight) in weights.iter_mut().enumerate().skip(1) {
        let (mut sums, value) = (zeros, weight.value);
        for (group, goal) in goals.iter().enumerate() {
            let tile = &mut sources.group_mut(group)[column];
            for row in 0..TILE_ROWS {
                let term = tile[row] * goal.error[row];
                sums[row] += term;
                // The logistic's slope is a(1 − a), and the term already holds the first factor.
                tile[row] = (-term).mul_add_precise(tile[row], term) * value;
            }
        }
        weight.gradient = total::<S>(sums);
    }
}

#[inline(always)]
fn total<S: Simd>([a, b, c, d]: Tile<S>) -> S::f32s {
    (a + b) + (c + d)
}
