//! What is left of a field after each cell's straight line through the years is removed.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, mask32x16};
use fearless_simd_macros::simd;

use crate::{AreaWeights, CalendarMonth, Field, Grid, Month};

/// Cells are worked on in strips of this many, one in each SIMD lane.
pub const STRIP_CELLS: usize = 16;

/// Memory is slow in small pieces, so this many strips of each map are read together.
const STRIPS_HELD: usize = 16;

/// One strip in one year: a cache line.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub struct StripValues(pub [f32; STRIP_CELLS]);

/// Neighbouring cells through all the years.
#[derive(Debug, Clone, Copy)]
pub struct Strip<'a> {
    /// Its first cell is this many times [`STRIP_CELLS`].
    pub number: usize,
    /// A bit for each cell that is within the latitudes, never missing and not constant.
    pub kept: u16,
    /// One for each of [`AnomalyMaps::months`]. A cell that is not kept holds zeros.
    pub years: &'a [StripValues],
}

/// One calendar month of a field, as departures from each cell's climatology and trend.
#[derive(Debug, Clone)]
pub struct AnomalyMaps {
    grid: Grid,
    months: Vec<Month>,
    /// For each strip of the grid, its kept cells and where its values start. Land takes no room.
    strips: Vec<(u16, usize)>,
    values: Vec<StripValues>,
}

impl AnomalyMaps {
    /// Fits a least-squares line to every cell within `latitude` degrees of the equator.
    pub fn fit(field: &Field, calendar: CalendarMonth, latitude: f64) -> Self {
        let grid = field.grid().clone();
        let row_start = |row: usize| row * grid.lons().len();
        let band = row_start(grid.lats().partition_point(|lat| *lat < -latitude))
            ..row_start(grid.lats().partition_point(|lat| *lat <= latitude));
        let (months, maps): (Vec<Month>, Vec<&[f32]>) =
            field.iter().filter(|(month, _)| month.calendar() == calendar).unzip();
        let mut fitted = Self {
            strips: vec![(0, 0); grid.cells().div_ceil(STRIP_CELLS)],
            values: Vec::with_capacity((band.len() / STRIP_CELLS + 2) * months.len()),
            grid,
            months,
        };
        if !maps.is_empty() {
            dispatch!(Level::new(), simd => detrend(simd, &maps, band, &mut fitted));
        }
        fitted
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn months(&self) -> &[Month] {
        &self.months
    }

    #[inline]
    pub fn row_of(&self, month: Month) -> Option<usize> {
        self.months.binary_search(&month).ok()
    }

    /// Every strip of the grid, with `None` for one that keeps no cell.
    pub fn strips(&self) -> impl Iterator<Item = Option<Strip<'_>>> {
        (0..self.strips.len()).map(|number| self.strip(number))
    }

    #[inline]
    pub fn strip(&self, number: usize) -> Option<Strip<'_>> {
        let (kept, start) = Some(self.strips[number]).filter(|(kept, _)| *kept != 0)?;
        Some(Strip { number, kept, years: &self.values[start..][..self.months.len()] })
    }

    /// Subtracts one number per month from every kept cell.
    pub fn subtract(&mut self, offset: impl Fn(Month) -> f32) {
        let offsets: Vec<f32> = self.months.iter().map(|month| offset(*month)).collect();
        for &(kept, start) in self.strips.iter().filter(|(kept, _)| *kept != 0) {
            let mask: [f32; STRIP_CELLS] = std::array::from_fn(|lane| f32::from(kept >> lane & 1));
            for (year, offset) in self.values[start..].iter_mut().zip(&offsets) {
                year.0.iter_mut().zip(mask).for_each(|(value, mask)| *value -= mask * offset);
            }
        }
    }

    pub fn keeps(&self, cell: usize) -> bool {
        self.strips[cell / STRIP_CELLS].0 >> (cell % STRIP_CELLS) & 1 == 1
    }

    /// A kept cell's anomaly in each of [`Self::months`].
    #[inline]
    pub fn of_cell(&self, cell: usize) -> impl Iterator<Item = f32> {
        let years = self.strip(cell / STRIP_CELLS).map_or(&[][..], |strip| strip.years);
        years.iter().map(move |year| year.0[cell % STRIP_CELLS])
    }

    /// A value for each cell of the grid: NaN where it is not kept.
    pub fn map(&self, month: Month) -> Option<Vec<f32>> {
        let row = self.row_of(month)?;
        let value = |cell| self.of_cell(cell).nth(row).filter(|_| self.keeps(cell));
        Some((0..self.grid.cells()).map(|cell| value(cell).unwrap_or(f32::NAN)).collect())
    }

    /// The area mean in each of [`Self::months`], or `None` if no cell is kept.
    pub fn mean(&self, weights: &AreaWeights) -> Option<Vec<f32>> {
        let (mut strips, mut total) = (Vec::<(Strip, [f32; STRIP_CELLS])>::new(), 0.0);
        for (cell, weight) in weights.iter() {
            let (number, lane) = (cell / STRIP_CELLS, cell % STRIP_CELLS);
            if strips.last().is_none_or(|(strip, _)| strip.number != number) {
                strips.extend(self.strip(number).map(|strip| (strip, [0.0; STRIP_CELLS])));
            }
            if let Some((strip, lanes)) = strips.last_mut()
                && strip.number == number
                && strip.kept >> lane & 1 == 1
            {
                lanes[lane] = weight as f32;
                total += weight;
            }
        }
        let years = self.months.len();
        (total > 0.0).then(|| dispatch!(Level::new(), simd => weigh(simd, &strips, years, total)))
    }
}

#[simd]
fn weigh<S: Simd>(
    simd: S,
    strips: &[(Strip<'_>, [f32; STRIP_CELLS])],
    years: usize,
    total: f64,
) -> Vec<f32> {
    let mut sums = vec![f32x16::splat(simd, 0.0); years];
    for (strip, weights) in strips {
        let weights = f32x16::load_array_ref(simd, weights);
        for (sum, values) in sums.iter_mut().zip(strip.years) {
            *sum = weights.mul_add(f32x16::load_array_ref(simd, &values.0), *sum);
        }
    }
    let mut means = vec![0.0; years];
    for (mean, sum) in means.iter_mut().zip(sums) {
        *mean = sum.reduce_sum() / total as f32;
    }
    means
}

/// Fills in the strips of `band`. Each is read from memory once, and finished in the cache.
#[simd]
fn detrend<S: Simd>(simd: S, maps: &[&[f32]], band: Range<usize>, fitted: &mut AnomalyMaps) {
    let AnomalyMaps { months, strips, values, .. } = fitted;
    let count = months.len() as f32;
    let since_first = |month: &Month| (month.year() - months[0].year()) as f32;
    let middle = months.iter().map(since_first).sum::<f32>() / count;
    let years: Vec<f32> = months.iter().map(|month| since_first(month) - middle).collect();
    let spread: f32 = years.iter().map(|year| year * year).sum();
    let to_slope: Vec<f32> = years.iter().map(|year| year / spread).collect();

    let zero = f32x16::splat(simd, 0.0);
    let mut held = vec![zero; STRIPS_HELD * maps.len()];
    let mut padded = [f32::NAN; STRIPS_HELD * STRIP_CELLS];
    let first_strip = band.start / STRIP_CELLS;
    for (place, start) in (first_strip * STRIP_CELLS..band.end).step_by(STRIP_CELLS).enumerate() {
        if place % STRIPS_HELD == 0 {
            for (year, map) in maps.iter().enumerate() {
                let cells = map[start..].first_chunk().unwrap_or_else(|| {
                    padded[..map.len() - start].copy_from_slice(&map[start..]);
                    &padded
                });
                for (strip, values) in cells.as_chunks().0.iter().enumerate() {
                    held[strip * maps.len() + year] = f32x16::load_array_ref(simd, values);
                }
            }
        }
        let changes = &mut held[place % STRIPS_HELD * maps.len()..][..maps.len()];
        // Counting from the first map keeps single precision exact enough for heights of 12 km.
        let first = changes[0];
        if first.is_nan().all_true() {
            continue;
        }
        let (mut mean, mut slope, mut moved) = (zero, zero, zero);
        for (change, to_slope) in changes.iter_mut().zip(&to_slope) {
            *change -= first;
            mean += *change * (1.0 / count);
            slope += *change * *to_slope;
            moved += change.abs();
        }
        // One missing value has made the cell's sums NaN.
        let below = |cell: usize| (1 << cell.saturating_sub(start).min(STRIP_CELLS)) - 1;
        let kept = moved.simd_gt(zero).to_bitmask() & below(band.end) & !below(band.start);
        if kept == 0 {
            continue;
        }
        strips[start / STRIP_CELLS] = (kept as u16, values.len());
        let kept = mask32x16::from_bitmask(simd, kept);
        for (change, year) in changes.iter_mut().zip(&years) {
            *change = kept.select(*change - (mean + slope * *year), zero);
        }
        values.extend(changes.iter().map(|anomalies| StripValues(anomalies.to_array())));
    }
}
