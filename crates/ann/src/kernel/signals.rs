use fearless_simd::prelude::*;

/// Rows are worked on four at a time, which hides the latency of a multiply-add.
pub const TILE_ROWS: usize = 4;

/// One column's values in four rows, for every lane.
pub type Tile<S> = [<S as Simd>::f32s; TILE_ROWS];

/// What enters a layer: a column of ones for the bias, then a column per source.
pub struct Signals<S: Simd> {
    /// All columns of the first four rows, then of the next four, and so on.
    pub tiles: Vec<Tile<S>>,
    pub stride: usize,
    /// The columns in use, with that of the bias.
    pub columns: usize,
    /// The groups of four rows in use.
    pub groups: usize,
}

impl<S: Simd> Signals<S> {
    pub fn new(simd: S, sources: usize, groups: usize) -> Self {
        let stride = sources + 1;
        let tiles = vec![[S::f32s::splat(simd, 1.0); TILE_ROWS]; groups * stride];
        Self { tiles, stride, columns: stride, groups }
    }

    #[inline(always)]
    pub fn group(&self, group: usize) -> &[Tile<S>] {
        &self.tiles[group * self.stride..][..self.columns]
    }

    #[inline(always)]
    pub fn group_mut(&mut self, group: usize) -> &mut [Tile<S>] {
        &mut self.tiles[group * self.stride..][..self.columns]
    }
}
