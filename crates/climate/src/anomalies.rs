//! What is left of a series or a field after each calendar month's straight line is removed.

use ndarray::{Array2, ArrayView1, ArrayView2};

use crate::{AreaWeights, CalendarMonth, Field, Grid, Line, Month, Series};

/// A series as departures from its own climatology and trend.
#[derive(Debug, Clone)]
pub struct Departures {
    lines: [Option<Line>; 12],
    first: Option<Month>,
    /// One slot per month from `first` on, because models look months up in their inner loops.
    values: Vec<Option<f64>>,
}

impl Departures {
    pub fn fit(raw: &Series) -> Self {
        let lines = Line::per_calendar_month(raw);
        let departure = |m: Month| Some(raw.get(m)? - lines[m.calendar().index()]?.at(m));
        let (first, last) = (raw.months().next(), raw.months().next_back());
        let months = first.zip(last).into_iter().flat_map(|(first, last)| first.through(last));
        Self { values: months.map(departure).collect(), lines, first }
    }

    pub fn get(&self, month: Month) -> Option<f64> {
        *self.values.get(usize::try_from(month - self.first?).ok()?)?
    }

    pub fn line(&self, month: CalendarMonth) -> Option<&Line> {
        self.lines[month.index()].as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Month, f64)> + Clone + '_ {
        let months = self.first.into_iter().flat_map(|first| (0..).map(move |step| first + step));
        months.zip(&self.values).filter_map(|(month, value)| Some((month, (*value)?)))
    }
}

/// One calendar month of a field, as departures from each cell's climatology and trend.
///
/// Cells that are ever missing or never change are left out.
#[derive(Debug, Clone)]
pub struct AnomalyMaps {
    grid: Grid,
    months: Vec<Month>,
    cells: Vec<usize>,
    /// `months` × `cells`
    values: Array2<f32>,
}

impl AnomalyMaps {
    /// Keeps only the cells within `latitude` degrees of the equator.
    pub fn fit(field: &Field, calendar: CalendarMonth, latitude: f64) -> Self {
        let grid = field.grid().clone();
        let (months, maps): (Vec<Month>, Vec<&[f32]>) =
            field.iter().filter(|(month, _)| month.calendar() == calendar).unzip();
        let row_start = |row: usize| row * grid.lons().len();
        let band = row_start(grid.lats().partition_point(|lat| *lat < -latitude))
            ..row_start(grid.lats().partition_point(|lat| *lat <= latitude));

        // A missing value turns the sum into NaN, which is not above zero either.
        let mut change = vec![0.0_f32; band.len()];
        for map in &maps {
            let pairs = map[band.clone()].iter().zip(&maps[0][band.clone()]);
            change.iter_mut().zip(pairs).for_each(|(sum, (a, b))| *sum += (a - b).abs());
        }
        let cells: Vec<usize> =
            band.zip(change).filter(|(_, change)| *change > 0.0).map(|(cell, _)| cell).collect();

        // Counting from the first map keeps single precision exact enough for heights of 12 km.
        let mut values = Vec::with_capacity(maps.len() * cells.len());
        for map in &maps {
            values.extend(cells.iter().map(|cell| map[*cell] - maps[0][*cell]));
        }
        if !cells.is_empty() {
            remove_lines(&mut values, &months, cells.len());
        }
        let values = Array2::from_shape_vec((months.len(), cells.len()), values)
            .expect("one value was pushed per month and cell");
        Self { grid, months, cells, values }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn months(&self) -> &[Month] {
        &self.months
    }

    /// The grid's cell for each column of [`Self::values`], in ascending order.
    pub fn cells(&self) -> &[usize] {
        &self.cells
    }

    /// One row per month.
    pub fn values(&self) -> ArrayView2<'_, f32> {
        self.values.view()
    }

    pub fn row_of(&self, month: Month) -> Option<usize> {
        self.months.binary_search(&month).ok()
    }

    pub fn map(&self, month: Month) -> Option<ArrayView1<'_, f32>> {
        Some(self.values.row(self.row_of(month)?))
    }

    /// The area mean in each month. It is empty if none of the cells was kept.
    pub fn mean(&self, weights: &AreaWeights) -> Series {
        let columns: Vec<(usize, f64)> = weights
            .iter()
            .filter_map(|(cell, weight)| Some((self.cells.binary_search(&cell).ok()?, weight)))
            .collect();
        let total: f64 = columns.iter().map(|(_, weight)| weight).sum();
        let mean = |row: ArrayView1<f32>| {
            columns.iter().map(|(at, weight)| weight * f64::from(row[*at])).sum::<f64>() / total
        };
        self.months.iter().copied().zip(self.values.rows().into_iter().map(mean)).collect()
    }
}

/// Fits [`Line`]'s least squares to every column at once, and subtracts it.
fn remove_lines(values: &mut [f32], months: &[Month], columns: usize) {
    let count = months.len() as f32;
    let since_first = |month: &Month| (month.year() - months[0].year()) as f32;
    let middle = months.iter().map(since_first).sum::<f32>() / count;
    let years: Vec<f32> = months.iter().map(|month| since_first(month) - middle).collect();
    let spread: f32 = years.iter().map(|year| year * year).sum();

    let (mut means, mut slopes) = (vec![0.0; columns], vec![0.0; columns]);
    for (row, year) in values.chunks_exact(columns).zip(&years) {
        let (to_mean, to_slope) = (1.0 / count, year / spread);
        for ((mean, slope), value) in means.iter_mut().zip(&mut slopes).zip(row) {
            *mean += to_mean * value;
            *slope += to_slope * value;
        }
    }
    for (row, year) in values.chunks_exact_mut(columns).zip(&years) {
        for ((value, mean), slope) in row.iter_mut().zip(&means).zip(&slopes) {
            *value -= mean + slope * year;
        }
    }
}
