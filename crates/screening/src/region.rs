use climate::{AreaWeights, Grid};
use serde::{Deserialize, Serialize};

use crate::{CorrelationMap, Signs};

/// The paper looks no nearer to the poles than this.
pub const MAX_LATITUDE: f64 = 80.0;
/// How many regions of a field are kept, and how many predictors a network gets.
pub const MAX_REGIONS: usize = 8;
/// In equatorial square degrees: twelve cells of a 2° grid.
const MIN_AREA: f64 = 48.0;
const TROPIC: f64 = 23.5;

/// Connected cells whose correlation with the target is significant and of one sign.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Region {
    /// Cells of the field's grid, in ascending order.
    pub cells: Vec<usize>,
    /// In equatorial square degrees.
    pub area: f64,
    /// The area mean of the cells' correlations.
    pub correlation: f64,
}

impl Region {
    /// Regions are ranked by this.
    pub fn strength(&self) -> f64 {
        self.area * self.correlation.abs()
    }

    /// `areas` are those of [`Grid::areas`].
    pub fn weights(&self, areas: &[f64]) -> AreaWeights {
        self.cells.iter().map(|cell| (*cell, areas[*cell])).collect()
    }

    /// The mean latitude, and the circular mean longitude in [0, 360).
    pub fn centre(&self, grid: &Grid) -> (f64, f64) {
        let (mut latitudes, mut x, mut y) = (0.0, 0.0, 0.0);
        for (lat, lon) in self.cells.iter().map(|cell| grid.centre(*cell)) {
            latitudes += lat;
            x += lon.to_radians().cos();
            y += lon.to_radians().sin();
        }
        (latitudes / self.cells.len() as f64, y.atan2(x).to_degrees().rem_euclid(360.0))
    }

    /// Whether the two have one sign, and share at least half of the smaller.
    pub fn repeats(&self, grid: &Grid, other: &Self, other_grid: &Grid) -> bool {
        let in_other = |cell: &&usize| {
            let (lat, lon) = grid.centre(**cell);
            other_grid.cell_at(lat, lon).is_some_and(|at| other.cells.binary_search(&at).is_ok())
        };
        let shared = || self.cells.iter().filter(in_other).map(|c| grid.cell_bounds(*c).area());
        self.correlation * other.correlation > 0.0
            && shared().sum::<f64>() >= self.area.min(other.area) / 2.0
    }
}

/// Every region that is large enough, strongest first. `areas` are those of [`Grid::areas`].
///
/// Cells connect through their sides, also across the seam of a global grid.
pub fn regions(grid: &Grid, areas: &[f64], signs: Signs, map: &CorrelationMap) -> Vec<Region> {
    let Signs(mut unvisited) = signs;
    let (columns, wraps) = (grid.lons().len(), grid.wraps());
    let mut found = Vec::new();
    let mut cells = Vec::new();
    let mut start = 0;
    while let Some(skipped) = first_nonzero(&unvisited[start..]) {
        start += skipped;
        let sign = std::mem::take(&mut unvisited[start]);
        cells.clear();
        cells.push(start);
        let mut next = 0;
        while let Some(&cell) = cells.get(next) {
            next += 1;
            let column = cell % columns;
            let west = if column > 0 { Some(cell - 1) } else { wraps.then(|| cell + columns - 1) };
            let east =
                if column + 1 < columns { Some(cell + 1) } else { wraps.then(|| cell - column) };
            for side in
                [west, east, cell.checked_sub(columns), Some(cell + columns)].into_iter().flatten()
            {
                if unvisited.get(side) == Some(&sign) {
                    unvisited[side] = 0;
                    cells.push(side);
                }
            }
        }
        let area: f64 = cells.iter().map(|cell| areas[*cell]).sum();
        if area >= MIN_AREA {
            cells.sort_unstable();
            let sum: f64 = cells.iter().map(|c| areas[*c] * f64::from(map.values[*c])).sum();
            found.push(Region { cells: cells.clone(), area, correlation: sum / area });
        }
    }
    found.sort_by(|a, b| b.strength().total_cmp(&a.strength()));
    found
}

/// Most cells are zero, so whole blocks are passed over at once.
fn first_nonzero(signs: &[i8]) -> Option<usize> {
    const BLOCK: usize = 16;
    let empty =
        signs.as_chunks::<BLOCK>().0.iter().take_while(|block| **block == [0; BLOCK]).count();
    Some(empty * BLOCK + signs[empty * BLOCK..].iter().position(|sign| *sign != 0)?)
}

/// Outside the tropics the atmosphere is barotropic, so a region aloft that repeats one below adds
/// nothing and is dropped.
pub fn drop_repeats(aloft: &mut Vec<Region>, grid: &Grid, below: &[Region], below_grid: &Grid) {
    aloft.retain(|region| {
        region.centre(grid).0.abs() <= TROPIC
            || !below.iter().any(|lower| region.repeats(grid, lower, below_grid))
    });
}
