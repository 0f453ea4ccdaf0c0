use climate::{AreaWeights, Grid};
use serde::{Deserialize, Serialize};

use crate::Signs;
use crate::connected::{self, RowSpan};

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
        let centres = self.cells.iter().map(|cell| grid.centre(*cell));
        let sum = |term: fn((f64, f64)) -> f64| centres.clone().map(term).sum::<f64>();
        let (x, y) =
            (sum(|(_, lon)| lon.to_radians().cos()), sum(|(_, lon)| lon.to_radians().sin()));
        (sum(|(lat, _)| lat) / self.cells.len() as f64, y.atan2(x).to_degrees().rem_euclid(360.0))
    }

    /// Whether the two have one sign, and share at least half of the smaller.
    pub fn repeats(&self, grid: &Grid, other: &Self, other_grid: &Grid) -> bool {
        let in_other = |cell: &&usize| {
            let at = match std::ptr::eq(grid, other_grid) {
                true => Some(**cell),
                false => {
                    Some(grid.centre(**cell)).and_then(|(lat, lon)| other_grid.cell_at(lat, lon))
                }
            };
            at.is_some_and(|at| other.cells.binary_search(&at).is_ok())
        };
        let shared = || self.cells.iter().filter(in_other).map(|c| grid.cell_bounds(*c).area());
        self.correlation * other.correlation > 0.0
            && shared().sum::<f64>() >= self.area.min(other.area) / 2.0
    }
}

/// Every region that is large enough, strongest first. `areas` are those of [`Grid::areas`].
pub fn regions(
    grid: &Grid,
    areas: &[f64],
    signs: &Signs,
    correlation: impl Fn(usize) -> f32,
) -> Vec<Region> {
    let mut found: Vec<Region> = Vec::new();
    for cells in &signs.0 {
        let spans = connected::spans(cells, grid);
        // Each region is known by its first span: its area, its cells, and its place in `found`.
        let mut sizes = vec![(0.0, 0, 0); spans.len()];
        for span in &spans {
            sizes[span.first].0 += areas[span.cells.clone()].iter().sum::<f64>();
            sizes[span.first].1 += span.cells.len();
        }
        for (number, RowSpan { cells, first }) in spans.into_iter().enumerate() {
            let (area, count, place) = &mut sizes[first];
            if *area < MIN_AREA {
                continue;
            }
            if number == first {
                *place = found.len();
                found.push(Region {
                    cells: Vec::with_capacity(*count),
                    area: *area,
                    correlation: 0.0,
                });
            }
            let weighted = cells.clone().map(|cell| areas[cell] * f64::from(correlation(cell)));
            found[*place].correlation += weighted.sum::<f64>() / *area;
            found[*place].cells.extend(cells);
        }
    }
    found.sort_by(|a, b| b.strength().total_cmp(&a.strength()));
    found
}

/// Outside the tropics the atmosphere is barotropic, so a region aloft that repeats one below adds
/// nothing and is dropped.
pub fn drop_repeats(aloft: &mut Vec<Region>, grid: &Grid, below: &[Region], below_grid: &Grid) {
    aloft.retain(|region| {
        region.centre(grid).0.abs() <= TROPIC
            || !below.iter().any(|lower| region.repeats(grid, lower, below_grid))
    });
}
