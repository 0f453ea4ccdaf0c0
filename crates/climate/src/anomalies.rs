//! What is left of a series or a field after each calendar month's straight line is removed.

use std::ops::Range;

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

    pub fn of_calendar_month(
        &self,
        calendar: CalendarMonth,
    ) -> impl Iterator<Item = (Month, f64)> + '_ {
        let span = self.first.map(|first| {
            (first + calendar.since(first.calendar()), first + self.values.len() as i32)
        });
        let months = span.into_iter().flat_map(|(first, end)| first.through(end).step_by(12));
        months.filter_map(|month| Some((month, self.get(month)?)))
    }
}

/// One calendar month of a field, as departures from each cell's climatology and trend.
#[derive(Debug, Clone)]
pub struct AnomalyMaps {
    grid: Grid,
    months: Vec<Month>,
    /// The cells of the latitudes that were asked for.
    band: Range<usize>,
    /// For each cell of the band, whether it is never missing and not constant.
    kept: Vec<bool>,
    /// `months` × `band`, and zero for a cell that is not kept.
    values: Vec<f32>,
}

impl AnomalyMaps {
    /// Fits [`Line`]'s least squares to every cell within `latitude` degrees of the equator at once.
    pub fn fit(field: &Field, calendar: CalendarMonth, latitude: f64) -> Self {
        let grid = field.grid().clone();
        let row_start = |row: usize| row * grid.lons().len();
        let band = row_start(grid.lats().partition_point(|lat| *lat < -latitude))
            ..row_start(grid.lats().partition_point(|lat| *lat <= latitude));
        let of_month = field.iter().filter(|(month, _)| month.calendar() == calendar);
        let (months, maps): (Vec<Month>, Vec<&[f32]>) =
            of_month.map(|(month, map)| (month, &map[band.clone()])).unzip();

        let count = months.len() as f32;
        let since_first = |month: &Month| (month.year() - months[0].year()) as f32;
        let middle = months.iter().map(since_first).sum::<f32>() / count;
        let years: Vec<f32> = months.iter().map(|month| since_first(month) - middle).collect();
        let spread: f32 = years.iter().map(|year| year * year).sum();

        // Counting from the first map keeps single precision exact enough for heights of 12 km.
        let [mut means, mut slopes, mut changes] = [(); 3].map(|()| vec![0.0_f32; band.len()]);
        for (map, year) in maps.iter().zip(&years) {
            let (to_mean, to_slope) = (1.0 / count, year / spread);
            let sums = means.iter_mut().zip(&mut slopes).zip(&mut changes);
            for (((mean, slope), change), (value, first)) in sums.zip(map.iter().zip(maps[0])) {
                *mean += to_mean * (value - first);
                *slope += to_slope * (value - first);
                *change += (value - first).abs();
            }
        }
        let mut values = Vec::with_capacity(maps.len() * band.len());
        for (map, year) in maps.iter().zip(&years) {
            let cells = map.iter().zip(maps[0]).zip(means.iter().zip(&slopes));
            let anomalies = cells
                .map(|((value, first), (mean, slope))| (value - first) - (mean + slope * year));
            // One missing value has made the cell's whole line NaN.
            values.extend(anomalies.map(|anomaly| if anomaly.is_nan() { 0.0 } else { anomaly }));
        }
        Self {
            kept: changes.iter().map(|change| *change > 0.0).collect(),
            grid,
            months,
            band,
            values,
        }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn months(&self) -> &[Month] {
        &self.months
    }

    /// The grid's cells that are the columns of [`Self::values`].
    pub fn band(&self) -> Range<usize> {
        self.band.clone()
    }

    /// A cell's column, unless it is outside the band, constant or ever missing.
    pub fn column_of(&self, cell: usize) -> Option<usize> {
        cell.checked_sub(self.band.start).filter(|column| self.kept.get(*column) == Some(&true))
    }

    pub fn row_of(&self, month: Month) -> Option<usize> {
        self.months.binary_search(&month).ok()
    }

    /// One row of the band per month. A cell that is constant or ever missing holds zeros.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn map(&self, month: Month) -> Option<&[f32]> {
        Some(&self.values[self.row_of(month)? * self.band.len()..][..self.band.len()])
    }

    /// The area mean in each of [`Self::months`], or `None` if no cell has a column.
    pub fn mean(&self, weights: &AreaWeights) -> Option<Vec<f32>> {
        let (mut sums, mut total) = (vec![0.0_f32; self.months.len()], 0.0);
        for (column, weight) in
            weights.iter().filter_map(|(cell, w)| Some((self.column_of(cell)?, w as f32)))
        {
            let values = self.values.chunks_exact(self.band.len()).map(|map| map[column]);
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
            total += weight;
        }
        (total > 0.0).then(|| sums.into_iter().map(|sum| sum / total).collect())
    }
}
