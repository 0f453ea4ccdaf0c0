//! Land masks, for products that fill land with values.

use climate::Grid;

use super::layout::{Coordinates, Layout};
use crate::data_file::DataFile;
use crate::error::refuse;
use crate::netcdf_cf::{Cube, Dataset, on_netcdf_thread};
use crate::{Defect, Location};

/// A place in the open Indian Ocean. Whatever a mask holds there is its value for sea.
const OPEN_SEA: (f64, f64) = (0.0, 60.0);

#[derive(Debug, Clone)]
pub(crate) struct Mask {
    grid: Grid,
    land: Vec<bool>,
}

impl Mask {
    /// HadISST's land. `data/README.md` describes it.
    pub fn bundled() -> Self {
        let centres = |first: i32, count| (0..count).map(|at| f64::from(first + 2 * at)).collect();
        let grid = Grid::new(centres(-89, 90), centres(0, 180)).expect("the grid is valid");
        let rows = include_str!("../../data/land.txt").lines().rev();
        Self { grid, land: rows.flat_map(str::bytes).map(|cell| cell == b'#').collect() }
    }

    pub fn read(location: &Location) -> Result<Self, Defect> {
        let data_file = DataFile::open(location.path())?;
        let (grid, map) = on_netcdf_thread(|| {
            let (asked, usual) = (location.variable.as_deref(), ["mask", "lsmask", "lsm", "land"]);
            let cube = Cube::open(Dataset::open(data_file)?, asked, &usual, 2)?;
            let layout = Layout::new(&Coordinates::of(&cube)?)?;
            let map = layout.gather(&cube.read(&layout.ranges())?, 0);
            Ok::<_, Defect>((layout.grid, map))
        })?;
        let map: Vec<f32> = map.iter().map(|v| if v.is_nan() { 0.0 } else { *v }).collect();
        // Shares of land or of sea come as fractions or as percentages.
        let half = if map.contains(&100.0) { 50.0 } else { 0.5 };
        let sea = grid.cell_at(OPEN_SEA.0, OPEN_SEA.1).is_none_or(|cell| map[cell] >= half);
        let land: Vec<bool> = map.iter().map(|value| (*value >= half) != sea).collect();
        let at_ends = map.iter().filter(|value| [0.0, 2.0 * half].contains(value)).count();
        if !land.contains(&true) || !land.contains(&false) || 2 * at_ends < map.len() {
            refuse!("is not a land mask: it must be 0 on land and 1 at sea, or the reverse");
        }
        Ok(Self { grid, land })
    }

    /// The cells of another grid whose centres are on land. The mask must reach over all of it.
    pub fn land_cells(&self, grid: &Grid) -> Result<Vec<usize>, Defect> {
        let corners = [0, grid.cells() - 1].map(|cell| grid.centre(cell));
        if corners.iter().any(|(lat, lon)| self.grid.cell_at(*lat, *lon).is_none()) {
            refuse!("reaches beyond its land mask, which covers {}", self.grid.extent());
        }
        Ok(self.land_within(grid))
    }

    /// The cells of another grid whose centres are on land, as far as the mask reaches.
    pub fn land_within(&self, grid: &Grid) -> Vec<usize> {
        let on_land = |cell: &usize| {
            let (lat, lon) = grid.centre(*cell);
            self.grid.cell_at(lat, lon).is_some_and(|own| self.land[own])
        };
        (0..grid.cells()).filter(on_land).collect()
    }
}
