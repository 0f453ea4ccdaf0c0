//! How alike one field's tropical maps are at two inits: in their level, and in their change.

use climate::{AnomalyMaps, CalendarMonth, Field, Month, STRIP_CELLS, Strip};
use ndarray::{Array1, Array2, ShapeBuilder, s};

pub(super) const CHANGE_MONTHS: i32 = 2;
/// The change counts this much beside the level.
const CHANGE_WEIGHT: f64 = 0.7;
const LATITUDE: f64 = 30.0;
/// Cells are scaled to unit variance, but a very quiet one no more than a typical one times five.
const QUIETEST: f32 = 0.2;
/// Each by its western edge. They serve only to explain a forecast.
const OCEANS: [(f64, &str); 5] = [
    (0.0, "Atlantic"),
    (30.0, "Indian Ocean"),
    (120.0, "western Pacific"),
    (180.0, "central and eastern Pacific"),
    (285.0, "Atlantic"),
];

/// The tropical Indian Ocean and the seas east of it count double.
fn emphasis((lat, lon): (f64, f64)) -> f64 {
    if lat.abs() <= 20.0 && (40.0..=130.0).contains(&lon.rem_euclid(360.0)) { 2.0 } else { 1.0 }
}

pub(super) struct Similarity {
    name: String,
    /// Standardised maps × cells.
    maps: Array2<f32>,
    /// Each cell's place in [`OCEANS`].
    oceans: Vec<usize>,
    /// The products of all pairs of maps.
    products: Array2<f32>,
    /// For each init, the row of its map and of the earlier one. An init that lacks the field is
    /// like no other, so a short field does not shorten the record.
    inits: Vec<(Option<usize>, Option<usize>)>,
    level_weight: f64,
    change_weight: f64,
}

impl Similarity {
    /// `inits` are of the calendar month `around` or its neighbours.
    pub fn new(
        name: &str,
        field: &Field,
        around: CalendarMonth,
        inits: &[Month],
        weight: f64,
    ) -> Self {
        let months =
            (-1 - CHANGE_MONTHS..=1).map(|step| AnomalyMaps::fit(field, around + step, LATITUDE));
        let months: Vec<AnomalyMaps> = months.filter(|maps| maps.months().len() > 2).collect();
        let (grid, areas) = (field.grid(), field.grid().areas());
        let cells = shared_cells(&months);
        let weights: Vec<f32> = cells
            .iter()
            .map(|cell| (areas[*cell] * emphasis(grid.centre(*cell))).sqrt() as f32)
            .collect();
        let dates: Vec<Month> = months.iter().flat_map(AnomalyMaps::months).copied().collect();
        let maps = standardised(&months, &cells, &weights);

        let mut products = Array2::zeros((dates.len(), dates.len()));
        let mut from = 0;
        for month in &months {
            let to = from + month.months().len();
            // The matrix is symmetric, so each month is multiplied only with those so far.
            let block = maps.slice(s![from..to, ..]).dot(&maps.slice(s![..to, ..]).t());
            products.slice_mut(s![from..to, ..to]).assign(&block);
            products.slice_mut(s![..to, from..to]).assign(&block.t());
            from = to;
        }

        let row = |month: Month| dates.iter().position(|date| *date == month);
        let ocean = |cell: &usize| {
            OCEANS.partition_point(|(west, _)| *west <= grid.centre(*cell).1.rem_euclid(360.0)) - 1
        };
        let mut similarity = Self {
            name: name.to_owned(),
            oceans: cells.iter().map(ocean).collect(),
            inits: inits.iter().map(|init| (row(*init), row(*init - CHANGE_MONTHS))).collect(),
            maps,
            products,
            level_weight: 0.0,
            change_weight: 0.0,
        };
        let own: Vec<_> = (0..inits.len())
            .map(|at| similarity.level_and_change(at, at, |a, b| similarity.products[(a, b)]))
            .collect();
        let inverse_mean = |of: fn(&(f64, f64)) -> f64| {
            crate::algebra::mean(own.iter().map(of).filter(|size| *size > 0.0))
                .map_or(0.0, f64::recip)
        };
        similarity.level_weight = weight * inverse_mean(|own| own.0);
        similarity.change_weight = weight * CHANGE_WEIGHT * inverse_mean(|own| own.1);
        similarity
    }

    /// inits × inits
    pub fn between_all(&self) -> Array2<f64> {
        let product = |a, b| self.products[(a, b)];
        Array2::from_shape_fn((self.inits.len(), self.inits.len()), |(a, b)| {
            self.between(a, b, product)
        })
    }

    /// One init's row of [`Self::between_all`], as a sum of named parts.
    pub fn by_ocean(&self, init: usize) -> Vec<(String, Array1<f64>)> {
        let (Some(now), earlier) = self.inits[init] else { return Vec::new() };
        let own = [now, earlier.unwrap_or(now)];
        let masked =
            Array2::from_shape_fn((OCEANS.len() * own.len(), self.oceans.len()), |(row, cell)| {
                if self.oceans[cell] == row / 2 { self.maps[(own[row % 2], cell)] } else { 0.0 }
            });
        let products = masked.dot(&self.maps.t());
        let part = |(ocean, (_, place)): (usize, &(f64, &str))| {
            let product = |a, b| products[(2 * ocean + usize::from(a != now), b)];
            let row =
                Array1::from_shape_fn(self.inits.len(), |other| self.between(init, other, product));
            (format!("{} pattern, tropical {place}", self.name), row)
        };
        OCEANS
            .iter()
            .enumerate()
            .filter(|(ocean, _)| self.oceans.contains(ocean))
            .map(part)
            .collect()
    }

    fn between(&self, a: usize, b: usize, product: impl Fn(usize, usize) -> f32) -> f64 {
        let (level, change) = self.level_and_change(a, b, product);
        self.level_weight * level + self.change_weight * change
    }

    fn level_and_change(
        &self,
        a: usize,
        b: usize,
        product: impl Fn(usize, usize) -> f32,
    ) -> (f64, f64) {
        let product = |a, b| f64::from(product(a, b));
        match (self.inits[a], self.inits[b]) {
            ((Some(a), Some(a0)), (Some(b), Some(b0))) => {
                (product(a, b), product(a, b) - product(a, b0) - product(a0, b) + product(a0, b0))
            }
            ((Some(a), _), (Some(b), _)) => (product(a, b), 0.0),
            _ => (0.0, 0.0),
        }
    }
}

/// The cells that every month keeps.
fn shared_cells(months: &[AnomalyMaps]) -> Vec<usize> {
    let cells = |Strip { number, .. }: Strip| {
        let kept = |all, maps: &AnomalyMaps| all & maps.strip(number).map_or(0, |strip| strip.kept);
        let kept = months.iter().fold(u16::MAX, kept);
        (0..STRIP_CELLS)
            .filter(move |lane| kept >> lane & 1 == 1)
            .map(move |lane| number * STRIP_CELLS + lane)
    };
    months.iter().take(1).flat_map(AnomalyMaps::strips).flatten().flat_map(cells).collect()
}

/// Maps × cells, with each cell scaled to a standard deviation of its weight in every month. A cell's
/// values lie together, which is the order that the matrix product reads fastest.
fn standardised(months: &[AnomalyMaps], cells: &[usize], weights: &[f32]) -> Array2<f32> {
    let scales: Vec<Vec<f32>> = months.iter().map(|maps| scales(maps, cells, weights)).collect();
    let dates = months.iter().map(|maps| maps.months().len()).sum();
    let mut values = Vec::with_capacity(dates * cells.len());
    for (place, cell) in cells.iter().enumerate() {
        for (maps, scales) in months.iter().zip(&scales) {
            let years = maps.strip(cell / STRIP_CELLS).expect("the cell is kept").years;
            let (lane, scale) = (cell % STRIP_CELLS, scales[place]);
            values.extend(years.iter().map(|year| year.0[lane] * scale));
        }
    }
    Array2::from_shape_vec((dates, cells.len()).f(), values).expect("no map lacks a cell")
}

fn scales(maps: &AnomalyMaps, cells: &[usize], weights: &[f32]) -> Vec<f32> {
    let squares = |strip: Option<Strip>| {
        let mut sums = [0.0_f32; STRIP_CELLS];
        for year in strip.map_or(&[][..], |strip| strip.years) {
            sums.iter_mut().zip(year.0).for_each(|(sum, value)| *sum += value * value);
        }
        sums
    };
    let squares: Vec<_> = maps.strips().map(squares).collect();
    let spread = |cell: &usize| (squares.as_flattened()[*cell] / maps.months().len() as f32).sqrt();
    let spreads: Vec<f32> = cells.iter().map(spread).collect();
    let floor = match spreads.len() {
        0 => 0.0,
        count => QUIETEST * *spreads.clone().select_nth_unstable_by(count / 2, f32::total_cmp).1,
    };
    weights
        .iter()
        .zip(spreads)
        .map(|(weight, spread)| weight / spread.max(floor).max(f32::EPSILON))
        .collect()
}
