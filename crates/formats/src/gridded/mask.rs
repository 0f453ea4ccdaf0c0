//! Land masks, for products that fill land with values.

use climate::Grid;

use super::{Coordinates, Layout};
use crate::container::Container;
use crate::error::refuse;
use crate::nc::{Cube, Dataset, on_netcdf_thread};
use crate::{Location, Problem};

/// The middle of the western box. Whatever a mask holds there is its word for sea.
const OPEN_SEA: (f64, f64) = (0.0, 60.0);

#[derive(Debug, Clone)]
pub(crate) struct Mask {
    pub grid: Grid,
    pub land: Vec<bool>,
}

impl Mask {
    pub fn read(location: &Location) -> Result<Self, Problem> {
        let container = Container::open(location.path())?;
        let (grid, map) = on_netcdf_thread(|| {
            let (asked, usual) = (location.variable.as_deref(), ["mask", "lsmask", "lsm", "land"]);
            let cube = Cube::open(Dataset::open(container)?, asked, &usual, 2)?;
            let layout = Layout::new(&Coordinates::of(&cube)?)?;
            let map = layout.gather(&cube.read(&layout.ranges())?, 0);
            Ok::<_, Problem>((layout.grid, map))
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
    pub fn land_cells(&self, grid: &Grid) -> Result<Vec<usize>, Problem> {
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
