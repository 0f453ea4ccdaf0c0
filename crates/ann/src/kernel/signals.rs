use std::ops::Range;

use fearless_simd::prelude::*;

/// Rows are worked on in groups of four, which hides the latency of a multiply-add.
pub const TILE_ROWS: usize = 4;

/// One column's values in a group of rows, for every lane.
pub type Tile<S> = [<S as Simd>::f32s; TILE_ROWS];

#[inline(always)]
pub fn zeros<S: Simd>(simd: S) -> Tile<S> {
    [S::f32s::splat(simd, 0.0); TILE_ROWS]
}

/// What enters or leaves a layer in some rows: all columns of one group, then of the next.
pub struct Signals<'a, S: Simd> {
    tiles: &'a mut [Tile<S>],
    state: usize,
    pub columns: usize,
    pub groups: usize,
    /// How many of the sample's groups come before these.
    pub first_group: usize,
}

impl<'a, S: Simd> Signals<'a, S> {
    /// `tiles` start with the first of the `groups`, and each group has room for `state` columns.
    #[inline(always)]
    pub fn new(
        tiles: &'a mut [Tile<S>],
        state: usize,
        columns: usize,
        groups: &Range<usize>,
    ) -> Self {
        Self { tiles, state, columns, groups: groups.len(), first_group: groups.start }
    }

    #[inline(always)]
    pub fn group(&self, group: usize) -> &[Tile<S>] {
        &self.tiles[group * self.state..][..self.columns]
    }

    #[inline(always)]
    pub fn group_mut(&mut self, group: usize) -> &mut [Tile<S>] {
        &mut self.tiles[group * self.state..][..self.columns]
    }

    #[inline(always)]
    pub fn all_mut(&mut self) -> &mut [Tile<S>] {
        &mut self.tiles[..self.groups * self.state]
    }
}
