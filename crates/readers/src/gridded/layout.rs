//! Where each cell of a [`Grid`] lies in a file.

use std::ops::Range;
use std::sync::Arc;

use climate::{BoxWeights, Grid, Predictand};

use super::clean::MapCleaner;
use super::regrid::{self, Overlap};
use crate::error::{defect, refuse};
use crate::netcdf_cf::{Cube, Role, Slab};
use crate::{Defect, limits};

/// A step this many times those beside it is a hole in the axis.
const HOLE: f64 = 2.5;

/// The centres of a file's cells, in the file's order.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Coordinates {
    Axes {
        lats: Vec<f64>,
        lons: Vec<f64>,
    },
    /// A latitude and a longitude for every cell, row by row.
    Curvilinear {
        lats: Vec<f64>,
        lons: Vec<f64>,
        columns: usize,
    },
}

impl Coordinates {
    pub fn of(cube: &Cube) -> Result<Self, Defect> {
        let axis = |role| {
            let advice = |lack| defect!("{lack}; an unstructured grid must be regridded first");
            cube.required(role).map_err(advice)
        };
        let (rows, columns) = (axis(Role::Latitude)?, axis(Role::Longitude)?);
        let (mut lats, mut lons) = (cube.values(rows)?, cube.values(columns)?);
        if (lats.len(), lons.len()) == (rows.len, columns.len) {
            return Ok(Self::Axes { lats, lons });
        }
        let columns = columns.len;
        let on_axes = |cell: usize| {
            (lats[cell] - lats[cell - cell % columns]).abs() < 1e-4
                && (lons[cell] - lons[cell % columns]).abs() < 1e-4
        };
        if (0..lats.len()).all(on_axes) {
            let lats = lats.into_iter().step_by(columns).collect();
            return Ok(Self::Axes { lats, lons: lons[..columns].to_vec() });
        }
        // NaN would make two files' equal coordinates differ.
        lats.iter_mut().chain(&mut lons).filter(|value| value.is_nan()).for_each(|v| *v = f64::MAX);
        Ok(Self::Curvilinear { lats, lons, columns })
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Layout {
    pub grid: Grid,
    source: Source,
    /// The file's rows and columns that hold the grid.
    window: [Range<usize>; 2],
}

#[derive(Debug, Clone)]
enum Source {
    /// The file's index of each of the grid's rows and columns.
    Axes {
        rows: Vec<usize>,
        columns: Vec<usize>,
    },
    Curvilinear(Arc<[Overlap]>),
}

impl Layout {
    pub fn new(coordinates: &Coordinates) -> Result<Self, Defect> {
        match coordinates {
            Coordinates::Axes { lats, lons } => {
                let (grid, rows, columns) = sorted_grid(lats, lons)?;
                Ok(Self::with_source(grid, Source::Axes { rows, columns }))
            }
            Coordinates::Curvilinear { lats, lons, columns } => {
                let overlaps = regrid::overlaps(lats, lons, *columns);
                let (lats, lons) = regrid::axes_reached(&overlaps);
                let (grid, ..) = sorted_grid(&lats, &lons)?;
                let cell_of = |global: usize| {
                    let (lat, lon) = regrid::centre(global);
                    grid.cell_at(lat, lon)
                };
                let cells: Vec<Option<usize>> = (0..regrid::GLOBAL_CELLS).map(cell_of).collect();
                let source = Source::Curvilinear(regrid::renumbered(&overlaps, |cell| cells[cell]));
                Ok(Self::with_source(grid, source))
            }
        }
    }

    fn with_source(grid: Grid, source: Source) -> Self {
        let window = match &source {
            Source::Axes { rows, columns } => [rows, columns].map(|at| span(at.iter().copied())),
            Source::Curvilinear(overlaps) => [
                span(overlaps.iter().map(|overlap| overlap.row.into())),
                span(overlaps.iter().map(|overlap| overlap.column.into())),
            ],
        };
        Self { grid, source, window }
    }

    /// The part around some cells. A margin of one cell keeps a box's weights as they were.
    pub fn around(&self, cells: impl Iterator<Item = usize> + Clone) -> Result<Self, Defect> {
        let width = self.grid.lons().len();
        let with_margin =
            |used: Range<usize>, len: usize| used.start.saturating_sub(1)..(used.end + 1).min(len);
        let rows =
            with_margin(span(cells.clone().map(|cell| cell / width)), self.grid.lats().len());
        let columns = with_margin(span(cells.map(|cell| cell % width)), width);
        let lons = &self.grid.lons()[columns.clone()];
        let turn = if lons[0] >= 360.0 { 360.0 } else { 0.0 };
        let lons = lons.iter().map(|lon| lon - turn).collect();
        let grid = Grid::new(self.grid.lats()[rows.clone()].to_vec(), lons)?;
        let source = match &self.source {
            Source::Axes { rows: all_rows, columns: all_columns } => Source::Axes {
                rows: all_rows[rows].to_vec(),
                columns: all_columns[columns].to_vec(),
            },
            Source::Curvilinear(overlaps) => {
                Source::Curvilinear(regrid::renumbered(overlaps, |cell| {
                    let (row, column) = (cell / width, cell % width);
                    (rows.contains(&row) && columns.contains(&column))
                        .then(|| (row - rows.start) * columns.len() + column - columns.start)
                }))
            }
        };
        Ok(Self::with_source(grid, source))
    }

    /// What to read of the file's two axes.
    pub fn ranges(&self) -> [(Role, Range<usize>); 2] {
        [(Role::Latitude, self.window[0].clone()), (Role::Longitude, self.window[1].clone())]
    }

    /// How many of the file's cells are read for one map.
    pub fn cells_read(&self) -> usize {
        self.window[0].len() * self.window[1].len()
    }

    /// Reads the maps in some ranges of the other axes, for [`Self::gather`].
    pub fn read(
        &self,
        cube: &Cube,
        others: &[(Role, Range<usize>)],
        cleaner: &MapCleaner,
    ) -> Result<Slab, Defect> {
        let mut slab = cube.read(&[&self.ranges()[..], others].concat())?;
        // Regridding would average markers into the values.
        if matches!(self.source, Source::Curvilinear(_)) {
            cleaner.blank_markers_and_land(&mut slab.values);
        }
        Ok(slab)
    }

    /// The map that begins at `start` in a slab of [`Self::ranges`].
    pub fn gather(&self, slab: &Slab, start: usize) -> Vec<f32> {
        let origin = [self.window[0].start, self.window[1].start];
        let (rows, columns) = match &self.source {
            Source::Axes { rows, columns } => (rows, columns),
            Source::Curvilinear(overlaps) => {
                return regrid::regrid(overlaps, self.grid.cells(), slab, start, origin);
            }
        };
        let (down, across) = (slab.stride(Role::Latitude), slab.stride(Role::Longitude));
        let offsets: Vec<_> = columns.iter().map(|column| (column - origin[1]) * across).collect();
        let mut map = Vec::with_capacity(self.grid.cells());
        for row in rows {
            let values = &slab.values[start + (row - origin[0]) * down..];
            map.extend(offsets.iter().map(|offset| values[*offset]));
        }
        map
    }
}

pub(crate) fn box_weights(grid: &Grid, needed: Predictand) -> Result<BoxWeights, Defect> {
    BoxWeights::on(grid, needed)
        .map_err(|error| defect!("{error}; cut a wider area, with a cell to spare on each side"))
}

/// Takes the axes in any direction and either longitude convention. Gives the grid, and the index
/// in the axes of each of its rows and columns.
fn sorted_grid(lats: &[f64], lons: &[f64]) -> Result<(Grid, Vec<usize>, Vec<usize>), Defect> {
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
    Ok((grid, rows, columns))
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
