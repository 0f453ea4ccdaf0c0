//! Brings the maps of a curvilinear grid, such as an ocean model's, onto a regular grid of 1°.
//!
//! Each of the file's cells is cut into small parts, and each part gives its area to the regular
//! cell that it lies in. That is conservative regridding, to within the size of a part.

use std::sync::Arc;

use crate::netcdf_cf::{Role, Slab};

const COLUMNS: usize = 360;
const ROWS: usize = 180;
pub(super) const GLOBAL_CELLS: usize = ROWS * COLUMNS;
/// The largest part, in degrees.
const PART: f64 = 0.25;
/// Cells beside a pole span many degrees of longitude, and are not worth more parts than this.
const MOST_PARTS_PER_SIDE: f64 = 24.0;

/// The area that one of the file's cells shares with a regular cell.
#[derive(Debug, Clone, Copy)]
pub(super) struct Overlap {
    regular_cell: u32,
    pub row: u16,
    pub column: u16,
    /// As a share of the regular cell.
    share: f32,
}

/// The centre of a cell of the regular grid of the whole globe.
pub(super) fn centre(cell: usize) -> (f64, f64) {
    ((cell / COLUMNS) as f64 - 89.5, (cell % COLUMNS) as f64 + 0.5)
}

/// `lats` and `lons` hold the centres of the file's cells, row by row.
pub(super) fn overlaps(lats: &[f64], lons: &[f64], columns: usize) -> Vec<Overlap> {
    let is_placed = |cell: &usize| lats[*cell].abs() <= 90.0 && lons[*cell].abs() <= 720.0;
    let offset = |from: usize, to: usize| {
        [lats[to] - lats[from], (lons[to] - lons[from] + 180.0).rem_euclid(360.0) - 180.0]
    };
    // Models give false coordinates to land that they skip, so the nearer neighbour is trusted.
    let side = |cell: usize, neighbours: [Option<usize>; 2]| {
        let offsets = neighbours.into_iter().flatten().filter(is_placed).map(|to| offset(cell, to));
        offsets.min_by(|a, b| length(*a).total_cmp(&length(*b)))
    };
    let mut overlaps: Vec<Overlap> = Vec::new();
    for cell in (0..lats.len()).filter(is_placed) {
        let (row, column) = (cell / columns, cell % columns);
        let beside = [(column > 0).then(|| cell - 1), (column + 1 < columns).then_some(cell + 1)];
        let above = [cell.checked_sub(columns), Some(cell + columns).filter(|c| *c < lats.len())];
        let (Some(a), Some(b)) = (side(cell, beside), side(cell, above)) else { continue };
        let parts = |side| (length(side) / PART).ceil().clamp(1.0, MOST_PARTS_PER_SIDE);
        let share = ((a[0] * b[1] - a[1] * b[0]).abs() / (parts(a) * parts(b))) as f32;
        if share == 0.0 {
            continue;
        }
        let places =
            |count: f64| (0..count as usize).map(move |at| (at as f64 + 0.5) / count - 0.5);
        let first = overlaps.len();
        for (i, j) in places(parts(a)).flat_map(|i| places(parts(b)).map(move |j| (i, j))) {
            let (lat, lon) = (lats[cell] + i * a[0] + j * b[0], lons[cell] + i * a[1] + j * b[1]);
            let regular_row = ((lat + 90.0) as usize).min(ROWS - 1);
            let regular_cell =
                (regular_row * COLUMNS + lon.rem_euclid(360.0) as usize % COLUMNS) as u32;
            match overlaps[first..].iter_mut().find(|known| known.regular_cell == regular_cell) {
                Some(known) => known.share += share,
                None => overlaps.push(Overlap {
                    regular_cell,
                    row: row as u16,
                    column: column as u16,
                    share,
                }),
            }
        }
    }
    overlaps
}

/// The latitudes and longitudes of the regular cells that the file reaches.
pub(super) fn axes_reached(overlaps: &[Overlap]) -> (Vec<f64>, Vec<f64>) {
    let (mut rows, mut columns) = ([false; ROWS], [false; COLUMNS]);
    for cell in overlaps.iter().map(|overlap| overlap.regular_cell as usize) {
        (rows[cell / COLUMNS], columns[cell % COLUMNS]) = (true, true);
    }
    let lats = (0..ROWS).filter(|row| rows[*row]).map(|row| centre(row * COLUMNS).0);
    let lons = (0..COLUMNS).filter(|column| columns[*column]).map(|column| centre(column).1);
    (lats.collect(), lons.collect())
}

/// The overlaps with those regular cells that `number` gives a number on another grid.
pub(super) fn renumbered(
    overlaps: &[Overlap],
    number: impl Fn(usize) -> Option<usize>,
) -> Arc<[Overlap]> {
    let moved = |overlap: &Overlap| {
        Some(Overlap { regular_cell: number(overlap.regular_cell as usize)? as u32, ..*overlap })
    };
    overlaps.iter().filter_map(moved).collect()
}

fn length([north, east]: [f64; 2]) -> f64 {
    north.hypot(east)
}

/// The regular map of `cells` cells. A cell is missing unless at least half of it has values.
///
/// The map begins at `start` in a slab whose first row and column are `origin`.
pub(super) fn regrid(
    overlaps: &[Overlap],
    cells: usize,
    slab: &Slab,
    start: usize,
    origin: [usize; 2],
) -> Vec<f32> {
    let (down, across) = (slab.stride(Role::Latitude), slab.stride(Role::Longitude));
    let mut sums = vec![(0.0, 0.0); cells];
    for overlap in overlaps {
        let (row, column) = (usize::from(overlap.row), usize::from(overlap.column));
        let value = slab.values[start + (row - origin[0]) * down + (column - origin[1]) * across];
        if !value.is_nan() {
            let (sum, share) = &mut sums[overlap.regular_cell as usize];
            *sum += f64::from(overlap.share * value);
            *share += f64::from(overlap.share);
        }
    }
    let mean =
        |(sum, share): (f64, f64)| if share >= 0.499 { (sum / share) as f32 } else { f32::NAN };
    sums.into_iter().map(mean).collect()
}
