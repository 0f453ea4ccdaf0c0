use crate::Grid;
use crate::grid::{band_height, shared_width};

/// The working grid's cells are this wide, with edges on even degrees.
const SPACING: f64 = 2.0;
/// A grid up to this many times denser than the working grid is used as it is.
const DENSEST_KEPT: f64 = 1.5;

/// Averages the maps of a fine grid by area onto the 2° working grid.
#[derive(Debug, Clone)]
pub struct Coarsener {
    grid: Grid,
    fine_columns: usize,
    /// For each working row, the fine rows in it and their heights there; likewise for columns.
    rows: Vec<Vec<(usize, f64)>>,
    columns: Vec<Vec<(usize, f64)>>,
}

impl Coarsener {
    /// `None` if the grid is coarse enough already, or too small to hold two working cells.
    pub fn new(fine: &Grid) -> Option<Self> {
        let extent = fine.extent();
        let working_cells = (extent.north - extent.south) * extent.width() / (SPACING * SPACING);
        if fine.cells() as f64 <= DENSEST_KEPT * working_cells {
            return None;
        }
        let (west, east) = if fine.wraps() { (0.0, 360.0) } else { (extent.west, extent.east) };
        let mut lons = centres(west, east);
        if lons.first().is_some_and(|first| *first < 0.0 || *first >= 360.0) {
            let shift = lons[0].rem_euclid(360.0) - lons[0];
            lons.iter_mut().for_each(|lon| *lon += shift);
        }
        let grid = Grid::new(centres(extent.south, extent.north), lons).ok()?;
        let rows = overlaps(grid.lats().len(), fine.lats().len(), |row, fine_row| {
            let ((south, north), (from, to)) = (grid.row_edges(row), fine.row_edges(fine_row));
            band_height(south.max(from), north.min(to))
        });
        let columns = overlaps(grid.lons().len(), fine.lons().len(), |column, fine_column| {
            shared_width(grid.column_edges(column), fine.column_edges(fine_column))
        });
        Some(Self { fine_columns: fine.lons().len(), grid, rows, columns })
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// A working cell is missing unless at least half of it has values.
    pub fn average(&self, fine: &[f32]) -> Vec<f32> {
        let mut map = Vec::with_capacity(self.grid.cells());
        let (mut sums, mut heights) = (vec![0.0; self.fine_columns], vec![0.0; self.fine_columns]);
        for row in &self.rows {
            sums.fill(0.0);
            heights.fill(0.0);
            for &(fine_row, height) in row {
                let values = &fine[fine_row * self.fine_columns..][..self.fine_columns];
                for ((sum, present), value) in sums.iter_mut().zip(&mut heights).zip(values) {
                    *sum += if value.is_nan() { 0.0 } else { height * f64::from(*value) };
                    *present += if value.is_nan() { 0.0 } else { height };
                }
            }
            let full_height: f64 = row.iter().map(|(_, height)| height).sum();
            map.extend(self.columns.iter().map(|column| {
                let across =
                    |of: &[f64]| column.iter().map(|(c, width)| of[*c] * width).sum::<f64>();
                let full = full_height * column.iter().map(|(_, width)| width).sum::<f64>();
                let present = across(&heights);
                // The margin keeps an exact half from depending on rounding.
                if present >= 0.499 * full { (across(&sums) / present) as f32 } else { f32::NAN }
            }));
        }
        map
    }
}

/// The working centres that lie between two edges.
fn centres(from: f64, to: f64) -> Vec<f64> {
    let index = |edge: f64| edge / SPACING - 0.5;
    let indices = index(from).ceil() as i32..=index(to).floor() as i32;
    indices.map(|i| (f64::from(i) + 0.5) * SPACING).collect()
}

fn overlaps(
    working: usize,
    fine: usize,
    shared: impl Fn(usize, usize) -> f64,
) -> Vec<Vec<(usize, f64)>> {
    (0..working)
        .map(|w| (0..fine).map(|f| (f, shared(w, f))).filter(|(_, size)| *size > 0.0).collect())
        .collect()
}
