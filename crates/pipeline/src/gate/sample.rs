//! The part of a field that the gate looks at, and how it changes from one month to another.

use std::collections::BTreeMap;

use climate::{CalendarMonth, Field, Grid, LatLonBox, Month};
use rayon::prelude::*;

use super::quantile;

/// Beyond this latitude, sea ice comes and goes.
const LATITUDE: f64 = 60.0;
/// Enough to see any fault of a whole map, and few enough to cost nothing.
const MOST_CELLS: usize = 2048;
/// A region's size in degrees of latitude and longitude.
const REGION: (f64, f64) = (20.0, 30.0);
const FEWEST_CELLS_IN_REGION: usize = 8;
/// With fewer years, a spoilt month would be much of its own climatology.
const FEWEST_YEARS: usize = 5;

pub(super) struct Sample {
    /// The area of each cell.
    weights: Vec<f64>,
    /// Each region's bounds and cells.
    pub regions: Vec<(LatLonBox, Vec<usize>)>,
    /// Oldest first.
    pub maps: Vec<Map>,
}

pub(super) struct Map {
    pub month: Month,
    pub values: Vec<f32>,
    /// From the median of its calendar month.
    anomalies: Vec<f32>,
}

/// The difference between two months' anomalies.
pub(super) struct Change {
    pub mean: f64,
    /// The root mean square of what is left without the mean.
    pub pattern: f64,
    /// The mean in each region.
    pub regions: Vec<f64>,
}

impl Sample {
    pub fn new(field: &Field) -> Self {
        let (grid, cells) = (field.grid(), evenly_spread(field.grid()));
        let mut maps = Vec::new();
        for calendar in CalendarMonth::all() {
            let years = field.iter().filter(|(month, _)| month.calendar() == calendar);
            let years: Vec<(Month, Vec<f32>)> = years
                .map(|(month, map)| (month, cells.iter().map(|c| map[*c]).collect()))
                .collect();
            if years.len() < FEWEST_YEARS {
                continue;
            }
            let median = |cell: usize| {
                let values = years.iter().map(|(_, map)| f64::from(map[cell]));
                quantile(values.filter(|value| !value.is_nan()).collect(), 0.5) as f32
            };
            let medians: Vec<f32> = (0..cells.len()).into_par_iter().map(median).collect();
            maps.extend(years.into_iter().map(|(month, values)| {
                let anomalies = values.iter().zip(&medians).map(|(v, median)| v - median).collect();
                Map { month, values, anomalies }
            }));
        }
        maps.sort_by_key(|map| map.month);
        let areas = grid.areas();
        let weights = cells.iter().map(|cell| areas[*cell]).collect();
        let has_values = |place: usize| maps.iter().filter(|m| !m.values[place].is_nan()).count();
        let sea =
            cells.iter().copied().enumerate().filter(|(at, _)| 2 * has_values(*at) > maps.len());
        Self { weights, regions: regions(grid, sea), maps }
    }

    pub fn cells(&self) -> usize {
        self.weights.len()
    }

    pub fn change(&self, from: &Map, to: &Map) -> Change {
        let differences: Vec<f64> = to
            .anomalies
            .iter()
            .zip(&from.anomalies)
            .map(|(to, from)| f64::from(to - from))
            .collect();
        let mean_of = |cells: &mut dyn Iterator<Item = usize>, term: &dyn Fn(f64) -> f64| {
            let (mut sum, mut weight) = (0.0, 0.0);
            for cell in cells.filter(|cell| !differences[*cell].is_nan()) {
                sum += self.weights[cell] * term(differences[cell]);
                weight += self.weights[cell];
            }
            if weight > 0.0 { sum / weight } else { 0.0 }
        };
        let mean = mean_of(&mut (0..self.cells()), &|difference| difference);
        let variance = mean_of(&mut (0..self.cells()), &|difference| (difference - mean).powi(2));
        let in_region = |(_, cells): &(_, Vec<usize>)| mean_of(&mut cells.iter().copied(), &|d| d);
        Change {
            mean,
            pattern: variance.sqrt(),
            regions: self.regions.iter().map(in_region).collect(),
        }
    }
}

/// Every n-th cell of each row, starting one further along in each row.
fn evenly_spread(grid: &Grid) -> Vec<usize> {
    let columns = grid.lons().len();
    let within = (0..grid.cells()).filter(|cell| grid.centre(*cell).0.abs() <= LATITUDE);
    let stride = within.clone().count().div_ceil(MOST_CELLS).max(1);
    within.filter(|cell| (cell % columns + 2 * (cell / columns)).is_multiple_of(stride)).collect()
}

/// Groups `cells`, each given as its place in the sample and its place on the grid.
fn regions(
    grid: &Grid,
    cells: impl Iterator<Item = (usize, usize)>,
) -> Vec<(LatLonBox, Vec<usize>)> {
    let mut regions: BTreeMap<(i32, i32), Vec<usize>> = BTreeMap::new();
    for (place, cell) in cells {
        let (lat, lon) = grid.centre(cell);
        // Centred on the equator, where the ocean's strongest modes are.
        let key = ((lat / REGION.0).round() as i32, (lon % 360.0 / REGION.1) as i32);
        regions.entry(key).or_default().push(place);
    }
    let bounded = |((row, column), cells): ((i32, i32), _)| {
        let (south, west) = ((f64::from(row) - 0.5) * REGION.0, f64::from(column) * REGION.1);
        (LatLonBox::new(south, south + REGION.0, west, west + REGION.1), cells)
    };
    regions
        .into_iter()
        .filter(|(_, cells)| cells.len() >= FEWEST_CELLS_IN_REGION)
        .map(bounded)
        .collect()
}
