//! The matrix products of a hidden layer, in blocks that fit sixteen registers.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::layer::Layer;
use super::logistic::logistic;
use super::signals::{Signals, TILE_ROWS};

/// How many of the remaining units the next block takes. A block of one is slow, so four are
/// split evenly.
#[inline(always)]
fn block_units(remaining: usize) -> usize {
    if remaining == 4 { 2 } else { remaining.min(3) }
}

/// Computes the layer's activations.
#[inline(always)]
pub fn activate<S: Simd>(simd: S, layer: &Layer<S>, activations: &mut Signals<S>) {
    let mut unit = 0;
    while unit < layer.units {
        let units = block_units(layer.units - unit);
        match units {
            1 => activate_block::<S, 1>(simd, layer, unit, activations),
            2 => activate_block::<S, 2>(simd, layer, unit, activations),
            _ => activate_block::<S, 3>(simd, layer, unit, activations),
        }
        unit += units;
    }
}

#[simd]
fn activate_block<S: Simd, const UNITS: usize>(
    simd: S,
    layer: &Layer<S>,
    first_unit: usize,
    activations: &mut Signals<S>,
) {
    let weights: [_; UNITS] = std::array::from_fn(|unit| layer.unit(first_unit + unit));
    for group in 0..layer.sources.groups {
        let sources = layer.sources.group(group);
        let mut sums = [[S::f32s::splat(simd, 0.0); TILE_ROWS]; UNITS];
        for unit in 0..UNITS {
            sums[unit] = [weights[unit][0].value; TILE_ROWS];
        }
        for column in 1..sources.len() {
            for row in 0..TILE_ROWS {
                for unit in 0..UNITS {
                    let weight = weights[unit][column].value;
                    sums[unit][row] = sources[column][row].mul_add_precise(weight, sums[unit][row]);
                }
            }
        }
        let tiles = &mut activations.group_mut(group)[1 + first_unit..][..UNITS];
        for unit in 0..UNITS {
            for row in 0..TILE_ROWS {
                tiles[unit][row] = logistic::<S>(sums[unit][row]);
            }
        }
    }
}

/// Computes the gradient of the layer's weights from the deltas of its units.
#[inline(always)]
pub fn differentiate<S: Simd>(simd: S, layer: &mut Layer<S>, deltas: &Signals<S>) {
    let mut unit = 0;
    while unit < layer.units {
        let units = block_units(layer.units - unit);
        let mut column = 0;
        // Blocks of nearly equal width, because a narrow one waits for its own sums.
        let blocks = layer.sources.columns.div_ceil(if units == 2 { 6 } else { 4 });
        for blocks_left in (1..=blocks).rev() {
            let columns = (layer.sources.columns - column) / blocks_left;
            let block = match (units, columns) {
                (1, 2) => differentiate_block::<S, 1, 2>,
                (1, 3) => differentiate_block::<S, 1, 3>,
                (1, 4) => differentiate_block::<S, 1, 4>,
                (2, 2) => differentiate_block::<S, 2, 2>,
                (2, 3) => differentiate_block::<S, 2, 3>,
                (2, 4) => differentiate_block::<S, 2, 4>,
                (2, 5) => differentiate_block::<S, 2, 5>,
                (2, 6) => differentiate_block::<S, 2, 6>,
                (3, 2) => differentiate_block::<S, 3, 2>,
                (3, 3) => differentiate_block::<S, 3, 3>,
                (3, 4) => differentiate_block::<S, 3, 4>,
                _ => unreachable!("a layer has a bias and at least one source"),
            };
            block(simd, layer, unit, column, deltas);
            column += columns;
        }
        unit += units;
    }
}

#[simd]
fn differentiate_block<S: Simd, const UNITS: usize, const COLUMNS: usize>(
    simd: S,
    layer: &mut Layer<S>,
    first_unit: usize,
    first_column: usize,
    deltas: &Signals<S>,
) {
    let mut sums = [[S::f32s::splat(simd, 0.0); COLUMNS]; UNITS];
    for group in 0..layer.sources.groups {
        let sources = &layer.sources.group(group)[first_column..][..COLUMNS];
        let deltas = &deltas.group(group)[1 + first_unit..][..UNITS];
        for row in 0..TILE_ROWS {
            for column in 0..COLUMNS {
                for unit in 0..UNITS {
                    let sum = &mut sums[unit][column];
                    *sum = sources[column][row].mul_add_precise(deltas[unit][row], *sum);
                }
            }
        }
    }
    for (unit, sums) in sums.into_iter().enumerate() {
        let weights = &mut layer.unit_mut(first_unit + unit)[first_column..][..COLUMNS];
        for column in 0..COLUMNS {
            weights[column].gradient = sums[column];
        }
    }
}

/// Replaces the activations that enter the layer by their deltas.
#[simd]
pub fn propagate<S: Simd>(simd: S, layer: &mut Layer<S>, deltas: &Signals<S>) {
    let stride = layer.sources.stride;
    for group in 0..layer.sources.groups {
        let deltas = &deltas.group(group)[1..];
        for (column, tile) in layer.sources.group_mut(group).iter_mut().enumerate().skip(1) {
            let mut sums = [S::f32s::splat(simd, 0.0); TILE_ROWS];
            for (unit, deltas) in deltas.iter().enumerate() {
                let weight = layer.weights[unit * stride + column].value;
                for row in 0..TILE_ROWS {
                    sums[row] = deltas[row].mul_add_precise(weight, sums[row]);
                }
            }
            for row in 0..TILE_ROWS {
                let slope = (-tile[row]).mul_add_precise(tile[row], tile[row]);
                tile[row] = sums[row] * slope;
            }
        }
    }
}
