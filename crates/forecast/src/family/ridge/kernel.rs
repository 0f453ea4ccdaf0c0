//! The linear kernel of one field's tropical maps z, and of their change Δz over two months:
//!
//! ```text
//! k(a, b) = weight · (z(a) · z(b) / mean |z|² + 0.7 Δz(a) · Δz(b) / mean |Δz|²)
//! ```
//!
//! Each cell of z is a standardised anomaly times the square root of its area, which counts double in
//! the predictand's basin. An init that lacks the field has k = 0, so a short field does not shorten
//! the record. The SST is relative to its global mean.

use climate::{AnomalyMaps, FieldKind, Grid, Month};
use ndarray::{Array1, Array2, ShapeBuilder, s};

use crate::Fold;
use crate::math::mean;

pub(super) const CHANGE_MONTHS: i32 = 2;
const CHANGE_WEIGHT: f64 = 0.7;
const LATITUDE: f64 = 30.0;
/// A cell is standardised by at least this share of the median standard deviation.
const MIN_SPREAD: f32 = 0.2;
/// Each by its western edge. They serve only to explain a forecast.
const OCEANS: [(f64, &str); 5] = [
    (0.0, "Atlantic"),
    (30.0, "Indian Ocean"),
    (120.0, "western Pacific"),
    (180.0, "central and eastern Pacific"),
    (285.0, "Atlantic"),
];

pub(crate) struct FieldKernel {
    kind: FieldKind,
    /// z: months × cells.
    maps: Array2<f32>,
    /// Each cell's place in [`OCEANS`].
    oceans: Vec<usize>,
    /// The dot products of all pairs of maps.
    products: Array2<f32>,
    /// For each init, the row of its map and of the map two months earlier.
    rows: Vec<(Option<usize>, Option<usize>)>,
    /// Of the maps' term and of the changes' term.
    weights: [f64; 2],
}

impl FieldKernel {
    /// `inits` are of the fold's init month or of the months either side. `None` without the field.
    pub fn new(fold: &Fold, kind: FieldKind, inits: &[Month], weight: f64) -> Option<Self> {
        let (field, basin) =
            (fold.inputs.field(kind)?, fold.inputs.predictand.index().map(|index| index.basin));
        let months = (-1 - CHANGE_MONTHS..=1)
            .map(|step| AnomalyMaps::fit(field, fold.init.calendar() + step, LATITUDE));
        let mut months: Vec<AnomalyMaps> = months.filter(|maps| maps.months().len() > 2).collect();
        if kind == FieldKind::Sst {
            let global_mean = |month| fold.global_mean_sst().get(month).unwrap_or(0.0) as f32;
            months.iter_mut().for_each(|maps| maps.subtract(global_mean));
        }
        let (grid, areas) = (field.grid(), field.grid().areas());
        let cells = shared_cells(&months, grid);
        let cell_weight = |cell: &usize| {
            let emphasis = if basin.is_some_and(|basin| basin.contains(grid.centre(*cell))) {
                2.0
            } else {
                1.0
            };
            (areas[*cell] * emphasis).sqrt() as f32
        };
        let maps = standardised(&months, &cells, &Vec::from_iter(cells.iter().map(cell_weight)));
        let dates: Vec<Month> = months.iter().flat_map(AnomalyMaps::months).copied().collect();

        let (mut products, mut from) = (Array2::zeros((dates.len(), dates.len())), 0);
        for month in &months {
            let to = from + month.months().len();
            // The matrix is symmetric, so each month is multiplied only with those so far.
            let block = maps.slice(s![from..to, ..]).dot(&maps.slice(s![..to, ..]).t());
            products.slice_mut(s![from..to, ..to]).assign(&block);
            products.slice_mut(s![..to, from..to]).assign(&block.t());
            from = to;
        }

        let row = |month: Month| dates.iter().position(|date| *date == month);
        let rows = inits.iter().map(|init| (row(*init), row(*init - CHANGE_MONTHS))).collect();
        let ocean = |cell: &usize| {
            OCEANS.partition_point(|(west, _)| *west <= grid.centre(*cell).1.rem_euclid(360.0)) - 1
        };
        let oceans = cells.iter().map(ocean).collect();
        let unscaled = Self { kind, maps, oceans, products, rows, weights: [1.0; 2] };
        let normalised = |term: usize, weight: f64| {
            let own = |init| unscaled.terms(init, init, |a, b| unscaled.products[(a, b)])[term];
            mean((0..inits.len()).map(own).filter(|size| *size > 0.0)).map_or(0.0, |m| weight / m)
        };
        let weights = [normalised(0, weight), normalised(1, weight * CHANGE_WEIGHT)];
        Some(Self { weights, ..unscaled })
    }

    /// k of two inits, by their places in the list that it was made with.
    pub fn between(&self, a: usize, b: usize) -> f64 {
        self.terms(a, b, |a, b| self.products[(a, b)]).iter().sum()
    }

    /// k between one init and all the others, as a sum of named parts.
    pub fn row_by_ocean(&self, init: usize) -> Vec<(String, Array1<f64>)> {
        let (Some(now), earlier) = self.rows[init] else { return Vec::new() };
        // Two rows per ocean: the init's map and the earlier one, with the other oceans zeroed.
        let (own, shape) = ([now, earlier.unwrap_or(now)], (2 * OCEANS.len(), self.oceans.len()));
        let masked = Array2::from_shape_fn(shape, |(row, cell)| {
            if self.oceans[cell] == row / 2 { self.maps[(own[row % 2], cell)] } else { 0.0 }
        });
        let products = masked.dot(&self.maps.t());
        let part = |ocean: usize| {
            let product = |a, b| products[(2 * ocean + usize::from(a != now), b)];
            let row =
                (0..self.rows.len()).map(|b| self.terms(init, b, product).iter().sum::<f64>());
            (format!("{} pattern, tropical {}", self.kind.name(), OCEANS[ocean].1), row.collect())
        };
        (0..OCEANS.len()).filter(|ocean| self.oceans.contains(ocean)).map(part).collect()
    }

    /// The two terms of k, from the dot `product` of two rows of maps.
    fn terms(&self, a: usize, b: usize, product: impl Fn(usize, usize) -> f32) -> [f64; 2] {
        let dot = |a, b| f64::from(product(a, b));
        let (maps, changes) = match (self.rows[a], self.rows[b]) {
            ((Some(a), Some(a0)), (Some(b), Some(b0))) => {
                (dot(a, b), dot(a, b) - dot(a, b0) - dot(a0, b) + dot(a0, b0))
            }
            ((Some(a), _), (Some(b), _)) => (dot(a, b), 0.0),
            _ => (0.0, 0.0),
        };
        [self.weights[0] * maps, self.weights[1] * changes]
    }
}

/// The cells that every month keeps.
fn shared_cells(months: &[AnomalyMaps], grid: &Grid) -> Vec<usize> {
    let shared = |cell: &usize| !months.is_empty() && months.iter().all(|m| m.keeps(*cell));
    (0..grid.cells()).filter(shared).collect()
}

/// Maps × cells, with each cell scaled to a standard deviation of its weight in every month. A cell's
/// values lie together, which is the order that the matrix product reads fastest.
fn standardised(months: &[AnomalyMaps], cells: &[usize], weights: &[f32]) -> Array2<f32> {
    let spreads: Vec<Vec<f32>> = months.iter().map(|maps| spreads(maps, cells)).collect();
    let dates = months.iter().map(|maps| maps.months().len()).sum();
    let mut values = Vec::with_capacity(dates * cells.len());
    for (place, cell) in cells.iter().enumerate() {
        for (maps, spreads) in months.iter().zip(&spreads) {
            let scale = weights[place] / spreads[place];
            values.extend(maps.of_cell(*cell).map(|value| value * scale));
        }
    }
    Array2::from_shape_vec((dates, cells.len()).f(), values).expect("no map lacks a cell")
}

/// Each cell's standard deviation, raised to [`MIN_SPREAD`].
fn spreads(maps: &AnomalyMaps, cells: &[usize]) -> Vec<f32> {
    let squares = |cell: &usize| maps.of_cell(*cell).map(|value| value * value).sum::<f32>();
    let spreads = cells.iter().map(|cell| (squares(cell) / maps.months().len() as f32).sqrt());
    let spreads: Vec<f32> = spreads.collect();
    let median = |mut all: Vec<f32>| *all.select_nth_unstable_by(cells.len() / 2, f32::total_cmp).1;
    let floor = if cells.is_empty() { 0.0 } else { MIN_SPREAD * median(spreads.clone()) };
    spreads.iter().map(|spread| spread.max(floor).max(f32::EPSILON)).collect()
}
