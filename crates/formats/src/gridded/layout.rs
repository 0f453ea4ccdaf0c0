//! Where each cell of a [`Grid`] lies in a file.

use std::ops::Range;

use climate::{DipoleBoxes, Grid};

use crate::error::refuse;
use crate::nc::{Cube, Role, Slab};
use crate::{Problem, limits};

/// A step this many times those beside it is a hole in the axis.
const HOLE: f64 = 2.5;

#[derive(Debug, Clone)]
pub(crate) struct Layout {
    pub grid: Grid,
    /// The file's index of each of the grid's rows.
    rows: Vec<usize>,
    columns: Vec<usize>,
}

impl Layout {
    pub fn of(cube: &Cube) -> Result<Self, Problem> {
        let [lats, lons] = [Role::Latitude, Role::Longitude].map(|role| cube.required(role));
        Self::new(&cube.values(lats?)?, &cube.values(lons?)?)
    }

    /// Takes the axes in any direction and either longitude convention.
    pub fn new(lats: &[f64], lons: &[f64]) -> Result<Self, Problem> {
        let cells = lats.len() * lons.len();
        if cells > limits::CELLS {
            refuse!("its maps have {cells} cells; the limit is {}", limits::CELLS);
        }
        if lats.iter().chain(lons).any(|degrees| !(-720.0..=720.0).contains(degrees)) {
            refuse!("its latitudes and longitudes are not in degrees");
        }
        let lats = sorted(lats.iter().map(|lat| rounded(*lat)));
        let mut lons = sorted(lons.iter().map(|lon| rounded(rounded(*lon).rem_euclid(360.0))));
        // Some global grids repeat their first column at 360°.
        lons.dedup_by(|a, b| (a.0 - b.0).abs() < 1e-3);
        start_at_western_edge(&mut lons);
        let ((lats, rows), (lons, columns)) = (lats.into_iter().unzip(), lons.into_iter().unzip());
        let grid = Grid::new(lats, lons)?;
        for (axis, centres) in [("latitude", grid.lats()), ("longitude", grid.lons())] {
            let is_hole = |c: &&[f64]| c[2] - c[1] > HOLE * (c[1] - c[0]).max(c[3] - c[2]);
            if let Some(around) = centres.windows(4).find(is_hole) {
                refuse!("its {axis} axis has a hole from {}° to {}°", around[1], around[2]);
            }
        }
        Ok(Self { grid, rows, columns })
    }

    /// The part around the DMI's boxes. A margin of one cell keeps their weights as they were.
    pub fn around_poles(&self) -> Result<Self, Problem> {
        let (boxes, width) = (DipoleBoxes::on(&self.grid)?, self.columns.len());
        let with_margin =
            |used: Range<usize>, len: usize| used.start.saturating_sub(1)..(used.end + 1).min(len);
        let rows = with_margin(span(boxes.cells().map(|cell| cell / width)), self.rows.len());
        let columns = with_margin(span(boxes.cells().map(|cell| cell % width)), width);
        let lons = &self.grid.lons()[columns.clone()];
        let turn = if lons[0] >= 360.0 { 360.0 } else { 0.0 };
        let lons = lons.iter().map(|lon| lon - turn).collect();
        let grid = Grid::new(self.grid.lats()[rows.clone()].to_vec(), lons)?;
        Ok(Self { grid, rows: self.rows[rows].to_vec(), columns: self.columns[columns].to_vec() })
    }

    /// What to read of the file's two axes.
    pub fn ranges(&self) -> [(Role, Range<usize>); 2] {
        let range = |indices: &[usize]| span(indices.iter().copied());
        [(Role::Latitude, range(&self.rows)), (Role::Longitude, range(&self.columns))]
    }

    /// The map that begins at `start` in a slab read with [`Self::ranges`].
    pub fn gather(&self, slab: &Slab, start: usize) -> Vec<f32> {
        let [(_, rows), (_, columns)] = self.ranges();
        let (down, across) = (slab.stride(Role::Latitude), slab.stride(Role::Longitude));
        let offsets: Vec<_> = self.columns.iter().map(|c| (c - columns.start) * across).collect();
        let mut map = Vec::with_capacity(self.grid.cells());
        for row in &self.rows {
            let values = &slab.values[start + (row - rows.start) * down..];
            map.extend(offsets.iter().map(|offset| values[*offset]));
        }
        map
    }
}

/// Drops the noise that single precision leaves in a coordinate.
fn rounded(degrees: f64) -> f64 {
    (degrees * 1e4).round() / 1e4
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<(f64, usize)> {
    let mut indexed: Vec<_> = values.zip(0..).collect();
    indexed.sort_by(|a, b| a.0.total_cmp(&b.0));
    indexed
}

/// A regional grid that crosses 0° begins after its widest gap, and counts on past 360°.
fn start_at_western_edge(lons: &mut [(f64, usize)]) {
    let (Some(first), Some(last)) = (lons.first(), lons.last()) else { return };
    let seam = first.0 + 360.0 - last.0;
    let gap = |at: &usize| lons[*at].0 - lons[at - 1].0;
    let widest = (1..lons.len()).max_by(|a, b| gap(a).total_cmp(&gap(b)));
    if let Some(at) = widest.filter(|at| gap(at) > HOLE * seam) {
        lons[..at].iter_mut().for_each(|(lon, _)| *lon += 360.0);
        lons.rotate_left(at);
    }
}

fn span(indices: impl Iterator<Item = usize>) -> Range<usize> {
    indices
        .map(|at| at..at + 1)
        .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        .unwrap_or(0..0)
}
