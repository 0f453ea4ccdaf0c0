//! The matrix products of a hidden layer, in blocks that fit the registers.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::layer::Layer;
use super::logistic::squash;
use super::signals::{Signals, TILE_ROWS, zeros};

/// How many sums a block keeps in registers. AVX-512 has 32 of those, and AVX2 has 16.
const fn most_sums<S: Simd>() -> usize {
    if S::f32s::LEN == 16 { 24 } else { 12 }
}

/// Cuts `0..len` into blocks of at most `most`, and gives each one's start and length. The last two
/// share what is left, because a narrow block waits for its own sums.
#[inline(always)]
fn blocks(len: usize, most: usize) -> impl Iterator<Item = (usize, usize)> {
    let mut first = 0;
    std::iter::from_fn(move || {
        let left = len - first;
        let size = if left <= most { left } else { most.min(left.div_ceil(2)) };
        first += size;
        (size > 0).then_some((first - size, size))
    })
}

/// Makes a block's size a constant, so that its loops unroll. Sizes that `fits` rules out are not
/// compiled.
macro_rules! sized {
    ($size:expr, $name:ident if $fits:expr => $block:expr) => {
        sized!($size, $name if $fits => $block; 1 2 3 4 5 6 7 8 9 10 11)
    };
    ($size:expr, $name:ident if $fits:expr => $block:expr; $($each:literal)*) => {
        match $size {
            $($each => {
                const $name: usize = $each;
                if const { $fits } { $block } else { unreachable!("blocks fit the registers") }
            })*
            _ => unreachable!("blocks fit the registers"),
        }
    };
}

/// Computes the layer's activations.
#[inline(always)]
pub fn activate<S: Simd>(
    simd: S,
    layer: &Layer<S>,
    sources: &Signals<'_, S>,
    activations: &mut Signals<'_, S>,
) {
    for (unit, units) in blocks(layer.units, most_sums::<S>() / TILE_ROWS) {
        sized!(units, UNITS if UNITS * TILE_ROWS <= most_sums::<S>() => {
            sum_block::<S, UNITS>(simd, layer, unit, sources, activations)
        });
    }
    squash(simd, activations.all_mut());
}

#[simd]
fn sum_block<S: Simd, const UNITS: usize>(
    simd: S,
    layer: &Layer<S>,
    first_unit: usize,
    sources: &Signals<'_, S>,
    totals: &mut Signals<'_, S>,
) {
    let own = |weights: &[S::f32s]| -> [S::f32s; UNITS] {
        *weights[first_unit..].first_chunk().expect("a block lies within its layer")
    };
    let (biases, weights) = layer.in_base_two.split_at(layer.units);
    let weights = weights.chunks_exact(layer.units);
    for group in 0..sources.groups {
        let mut sums = [zeros(simd); UNITS];
        for (sums, bias) in sums.iter_mut().zip(own(biases)) {
            *sums = [bias; TILE_ROWS];
        }
        for (tile, weights) in sources.group(group).iter().zip(weights.clone()) {
            // The weights stay in registers while the rows pass. AVX2 has one too few for the reverse.
            let weights = own(weights);
            for row in 0..TILE_ROWS {
                for unit in 0..UNITS {
                    sums[unit][row] = tile[row].mul_add_precise(weights[unit], sums[unit][row]);
                }
            }
        }
        totals.group_mut(group)[first_unit..][..UNITS].copy_from_slice(&sums);
    }
}

/// Adds some rows to the gradient of the layer's weights, from the deltas of its units.
#[inline(always)]
pub fn differentiate<S: Simd>(
    simd: S,
    layer: &mut Layer<S>,
    sources: &Signals<'_, S>,
    deltas: &Signals<'_, S>,
) {
    for (unit, units) in blocks(layer.units, most_sums::<S>().isqrt()) {
        sized!(units, UNITS if UNITS <= most_sums::<S>().isqrt() => {
            for (column, columns) in blocks(sources.columns, widest::<S>(UNITS)) {
                sized!(columns, COLUMNS if COLUMNS <= widest::<S>(UNITS) => {
                    gradient_block::<S, UNITS, COLUMNS>(simd, layer, unit, column, sources, deltas)
                });
            }
        });
    }
}

/// The most columns in a block of the gradient. The biases take the room of one.
const fn widest<S: Simd>(units: usize) -> usize {
    most_sums::<S>() / if units > 2 { units } else { 2 } - 1
}

#[simd]
fn gradient_block<S: Simd, const UNITS: usize, const COLUMNS: usize>(
    simd: S,
    layer: &mut Layer<S>,
    first_unit: usize,
    first_column: usize,
    sources: &Signals<'_, S>,
    deltas: &Signals<'_, S>,
) {
    let (gradient, units) = (&mut layer.gradient[first_unit..], layer.units);
    let place = |column: usize| (1 + first_column + column) * units;
    let mut of_biases = [S::f32s::splat(simd, 0.0); UNITS];
    let mut sums = [of_biases; COLUMNS];
    if sources.first_group > 0 {
        of_biases.copy_from_slice(&gradient[..UNITS]);
        for (column, sums) in sums.iter_mut().enumerate() {
            sums.copy_from_slice(&gradient[place(column)..][..UNITS]);
        }
    }
    for group in 0..sources.groups {
        let sources = &sources.group(group)[first_column..][..COLUMNS];
        let deltas = &deltas.group(group)[first_unit..][..UNITS];
        for row in 0..TILE_ROWS {
            for unit in 0..UNITS {
                of_biases[unit] += deltas[unit][row];
            }
            for column in 0..COLUMNS {
                for unit in 0..UNITS {
                    let sum = &mut sums[column][unit];
                    *sum = sources[column][row].mul_add_precise(deltas[unit][row], *sum);
                }
            }
        }
    }
    if first_column == 0 {
        gradient[..UNITS].copy_from_slice(&of_biases);
    }
    for (column, sums) in sums.iter().enumerate() {
        gradient[place(column)..][..UNITS].copy_from_slice(sums);
    }
}

/// Replaces the activations that enter the layer by their deltas.
#[simd]
pub fn propagate<S: Simd>(
    simd: S,
    layer: &Layer<S>,
    sources: &mut Signals<'_, S>,
    deltas: &Signals<'_, S>,
) {
    for column in 0..sources.columns {
        let weights = &layer.weights[(1 + column) * layer.units..][..layer.units];
        for group in 0..sources.groups {
            let mut sums = zeros(simd);
            for (deltas, weight) in deltas.group(group).iter().zip(weights) {
                for row in 0..TILE_ROWS {
                    sums[row] = deltas[row].mul_add_precise(*weight, sums[row]);
                }
            }
            let tile = &mut sources.group_mut(group)[column];
            for row in 0..TILE_ROWS {
                tile[row] = sums[row] * (-tile[row]).mul_add_precise(tile[row], tile[row]);
            }
        }
    }
}
