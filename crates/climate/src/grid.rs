use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Error;

/// A box in degrees. It runs eastward from `west` to `east`, so it may cross 0° or 180°.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LatLonBox {
    pub south: f64,
    pub north: f64,
    pub west: f64,
    pub east: f64,
}

impl LatLonBox {
    pub const fn new(south: f64, north: f64, west: f64, east: f64) -> Self {
        Self { south, north, west, east }
    }

    pub fn width(&self) -> f64 {
        let width = self.east - self.west;
        if width < 0.0 { width + 360.0 } else { width }
    }

    /// A point on the edge is inside.
    pub fn contains(&self, (lat, lon): (f64, f64)) -> bool {
        (self.south..=self.north).contains(&lat)
            && (lon - self.west).rem_euclid(360.0) <= self.width()
    }

    /// In equatorial square degrees.
    pub fn area(&self) -> f64 {
        band_height(self.south, self.north) * self.width()
    }
}

impl fmt::Display for LatLonBox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let latitude = |lat: f64| format!("{:.0}°{}", lat.abs(), if lat < 0.0 { 'S' } else { 'N' });
        let (south, north) = (latitude(self.south), latitude(self.north));
        write!(f, "{south}–{north}, {:.0}°E–{:.0}°E", self.west, self.east)
    }
}

/// The area of a latitude band one degree wide, in equatorial square degrees.
pub(crate) fn band_height(south: f64, north: f64) -> f64 {
    (north.to_radians().sin() - south.to_radians().sin()).to_degrees().max(0.0)
}

/// Degrees of longitude that two eastward spans share, whichever convention each uses.
pub(crate) fn shared_width((west, east): (f64, f64), (from, to): (f64, f64)) -> f64 {
    let start = west + (from - west).rem_euclid(360.0);
    [start - 360.0, start].iter().map(|s| (east.min(s + to - from) - west.max(*s)).max(0.0)).sum()
}

/// Cell centres in degrees: south to north, and eastward from a longitude in [0, 360).
///
/// A regional grid that crosses 0° counts on past 360. Maps are stored row by row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    lats: Vec<f64>,
    lons: Vec<f64>,
}

impl Grid {
    pub fn new(lats: Vec<f64>, lons: Vec<f64>) -> Result<Self, Error> {
        let refuse = |axis, problem| Err(Error::Axis { axis, problem });
        for (axis, centres) in [("latitude", &lats), ("longitude", &lons)] {
            if centres.len() < 2 {
                return refuse(axis, "has fewer than two points");
            }
            if !centres.is_sorted_by(|a, b| a < b) {
                return refuse(axis, "repeats a value or is out of order");
            }
        }
        if lats[0] < -90.0 || lats[lats.len() - 1] > 90.0 {
            return refuse("latitude", "goes beyond the poles");
        }
        if !(0.0..360.0).contains(&lons[0]) || lons[lons.len() - 1] - lons[0] >= 360.0 {
            return refuse("longitude", "must start within 0–360° and span less than 360°");
        }
        Ok(Self { lats, lons })
    }

    pub fn lats(&self) -> &[f64] {
        &self.lats
    }

    pub fn lons(&self) -> &[f64] {
        &self.lons
    }

    pub fn cells(&self) -> usize {
        self.lats.len() * self.lons.len()
    }

    /// A cell's latitude and longitude.
    pub fn centre(&self, cell: usize) -> (f64, f64) {
        (self.lats[cell / self.lons.len()], self.lons[cell % self.lons.len()])
    }

    /// A row's southern and northern edge.
    pub fn row_edges(&self, row: usize) -> (f64, f64) {
        let (south, north) = edges(&self.lats, row);
        (south.max(-90.0), north.min(90.0))
    }

    /// A column's western and eastern edge.
    pub fn column_edges(&self, column: usize) -> (f64, f64) {
        edges(&self.lons, column)
    }

    pub fn cell_bounds(&self, cell: usize) -> LatLonBox {
        let (south, north) = self.row_edges(cell / self.lons.len());
        let (west, east) = self.column_edges(cell % self.lons.len());
        LatLonBox { south, north, west, east }
    }

    /// Every cell's area, in equatorial square degrees.
    pub fn areas(&self) -> Vec<f64> {
        let columns = (0..self.lons.len()).map(|column| self.column_edges(column));
        (0..self.lats.len())
            .map(|row| self.row_edges(row))
            .map(|(south, north)| band_height(south, north))
            .flat_map(|height| columns.clone().map(move |(west, east)| height * (east - west)))
            .collect()
    }

    pub fn extent(&self) -> LatLonBox {
        let (first, last) = (self.cell_bounds(0), self.cell_bounds(self.cells() - 1));
        LatLonBox::new(first.south, last.north, first.west, last.east)
    }

    /// Whether the last column borders on the first.
    pub fn wraps(&self) -> bool {
        let half_cell = (self.lons[1] - self.lons[0]) / 2.0;
        self.extent().width() > 360.0 - half_cell
    }

    /// The cell that contains a point.
    pub fn cell_at(&self, lat: f64, lon: f64) -> Option<usize> {
        let extent = self.extent();
        let lon = extent.west + (lon - extent.west).rem_euclid(360.0);
        (lon <= extent.east)
            .then_some(self.row_at(lat)? * self.lons.len() + nearest(&self.lons, lon))
    }

    fn row_at(&self, lat: f64) -> Option<usize> {
        let extent = self.extent();
        (extent.south..=extent.north).contains(&lat).then(|| nearest(&self.lats, lat))
    }

    /// The box's [`Self::weights`], if the grid reaches over all of it.
    pub fn covering(&self, area: &LatLonBox) -> Option<AreaWeights> {
        // The margin allows for rounded coordinates.
        Some(self.weights(area)).filter(|weights| weights.total() >= 0.99 * area.area())
    }

    /// Each cell weighs its area of overlap with the box, so a mean does not depend on the grid.
    /// A box of no height means the row that contains it.
    pub fn weights(&self, area: &LatLonBox) -> AreaWeights {
        let (south, north) = match self.row_at(area.south) {
            Some(row) if area.south == area.north => self.row_edges(row),
            _ => (area.south, area.north),
        };
        let span = (area.west, area.west + area.width());
        let widths: Vec<(usize, f64)> = (0..self.lons.len())
            .map(|column| (column, shared_width(span, self.column_edges(column))))
            .filter(|(_, width)| *width > 0.0)
            .collect();
        (0..self.lats.len())
            .map(|row| (row, self.row_edges(row)))
            .map(|(row, (from, to))| (row, band_height(from.max(south), to.min(north))))
            .filter(|(_, height)| *height > 0.0)
            .flat_map(|(row, height)| {
                widths.iter().map(move |(column, w)| (row * self.lons.len() + column, height * w))
            })
            .collect()
    }
}

/// Edges lie halfway between centres, and the outer cells are symmetric.
fn edges(centres: &[f64], at: usize) -> (f64, f64) {
    let gap = |first: usize| centres[first + 1] - centres[first];
    let (before, after) = (gap(at.saturating_sub(1)), gap(at.min(centres.len() - 2)));
    (centres[at] - before / 2.0, centres[at] + after / 2.0)
}

fn nearest(centres: &[f64], value: f64) -> usize {
    let after = centres.partition_point(|centre| *centre < value).clamp(1, centres.len() - 1);
    if value - centres[after - 1] < centres[after] - value { after - 1 } else { after }
}

/// Cells of one grid with their weights.
#[derive(Debug, Clone, PartialEq)]
pub struct AreaWeights(Vec<(usize, f64)>);

impl AreaWeights {
    pub fn total(&self) -> f64 {
        self.0.iter().map(|(_, weight)| weight).sum()
    }

    /// The weighted mean of the cells that have a value, and the weight that they carry.
    pub fn mean_and_weight(&self, map: &[f32]) -> Option<(f64, f64)> {
        let (sum, weight) = self
            .0
            .iter()
            .filter(|(cell, _)| !map[*cell].is_nan())
            .fold((0.0, 0.0), |(sum, all), (cell, w)| (sum + w * f64::from(map[*cell]), all + w));
        (weight > 0.0).then(|| (sum / weight, weight))
    }

    /// The weighted mean of the cells that have a value.
    pub fn mean(&self, map: &[f32]) -> Option<f64> {
        self.mean_and_weight(map).map(|(mean, _)| mean)
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, f64)> + '_ {
        self.0.iter().copied()
    }
}

impl FromIterator<(usize, f64)> for AreaWeights {
    fn from_iter<I: IntoIterator<Item = (usize, f64)>>(cells: I) -> Self {
        Self(cells.into_iter().collect())
    }
}
