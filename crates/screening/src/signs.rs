//! Which cells are significant, as one bit per cell and sign.

use std::ops::Range;

use climate::{Grid, STRIP_CELLS};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use fearless_simd_macros::simd;

use crate::Correlations;

const WORD: usize = u64::BITS as usize;

/// The cells whose correlation is significantly positive, and those where it is negative.
#[derive(Debug, Clone, PartialEq)]
pub struct Signs(pub(crate) [Cells; 2]);

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cells(Vec<u64>);

impl Signs {
    /// For each set and then each target, the cells whose correlation is at least its threshold in size.
    pub(crate) fn beyond(correlations: &Correlations, thresholds: &[f32]) -> Vec<Self> {
        dispatch!(Level::new(), simd => compare(simd, correlations, thresholds))
    }

    /// Keeps the cells that have the same sign in `other`, which is on the same grid.
    pub fn confirm(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            own.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= other);
        }
    }

    /// Keeps the cells whose centre lies in a cell of the same sign in another product.
    pub fn confirm_across(&mut self, grid: &Grid, other: &Self, other_grid: &Grid) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            for cell in own.spans().into_iter().flatten() {
                let (lat, lon) = grid.centre(cell);
                if !other_grid.cell_at(lat, lon).is_some_and(|at| other.contains(at)) {
                    own.0[cell / WORD] &= !(1 << (cell % WORD));
                }
            }
        }
    }
}

impl Cells {
    fn contains(&self, cell: usize) -> bool {
        self.0[cell / WORD] >> (cell % WORD) & 1 == 1
    }

    /// The stretches of consecutive cells, in ascending order.
    pub fn spans(&self) -> Vec<Range<usize>> {
        let (mut edges, mut carried) = (Vec::new(), 0);
        for (number, word) in self.0.iter().enumerate() {
            let mut changes = word ^ (word << 1 | carried);
            while changes != 0 {
                edges.push(number * WORD + changes.trailing_zeros() as usize);
                changes &= changes - 1;
            }
            carried = word >> (WORD - 1);
        }
        edges.as_chunks().0.iter().map(|[start, end]| *start..*end).collect()
    }
}

#[simd]
fn compare<S: Simd>(simd: S, correlations: &Correlations, thresholds: &[f32]) -> Vec<Signs> {
    // The last word is never full, so every span has an end.
    let none = Cells(vec![0; correlations.cells / WORD + 1]);
    let mut signs = vec![Signs([none.clone(), none]); thresholds.len()];
    let mut bits = vec![(0, 0); thresholds.len()];
    for (word, starts) in correlations.starts.chunks(WORD / STRIP_CELLS).enumerate() {
        for (place, start) in starts.iter().enumerate() {
            let Some(start) = start else { continue };
            let maps = correlations.values[*start..].iter().zip(thresholds);
            for ((above, below), (values, threshold)) in bits.iter_mut().zip(maps) {
                let values = f32x16::load_array_ref(simd, &values.0);
                *above |= values.simd_ge(*threshold).to_bitmask() << (place * STRIP_CELLS);
                *below |= values.simd_le(-threshold).to_bitmask() << (place * STRIP_CELLS);
            }
        }
        // Most words stay empty, and each map's lie far from the others'.
        for (Signs([positive, negative]), bits) in signs.iter_mut().zip(&mut bits) {
            if *bits != (0, 0) {
                (positive.0[word], negative.0[word]) = std::mem::take(bits);
            }
        }
    }
    signs
}
