use crate::{Month, Series};

/// A least-squares straight line through one calendar month's values: its climatology and trend.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line {
    years: usize,
    mean_year: f64,
    /// The summed squared distance of the years from their mean.
    year_sum_of_squares: f64,
    mean: f64,
    slope: f64,
}

impl Line {
    /// `None` without points. Through a single point the line is flat.
    pub fn fit(points: impl Iterator<Item = (Month, f64)> + Clone) -> Option<Self> {
        let years = Some(points.clone().count()).filter(|count| *count > 0)?;
        let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
            points.clone().map(|(month, value)| term(f64::from(month.year()), value)).sum()
        };
        let mean_year = sum(&|year, _| year) / years as f64;
        let mean = sum(&|_, value| value) / years as f64;
        let year_sum_of_squares = sum(&|year, _| (year - mean_year).powi(2));
        let covariance = sum(&|year, value| (year - mean_year) * (value - mean));
        let slope = if year_sum_of_squares > 0.0 { covariance / year_sum_of_squares } else { 0.0 };
        Some(Self { years, mean_year, year_sum_of_squares, mean, slope })
    }

    /// One line per calendar month, January first.
    pub fn per_calendar_month(series: &Series) -> [Option<Self>; 12] {
        let mut points: [Vec<(Month, f64)>; 12] = Default::default();
        series.iter().for_each(|point| points[point.0.calendar().index()].push(point));
        points.map(|points| Self::fit(points.into_iter()))
    }

    /// The same mean with no trend.
    pub(crate) fn flat(self) -> Self {
        Self { slope: 0.0, ..self }
    }

    pub fn at(&self, month: Month) -> f64 {
        self.mean + self.slope * (f64::from(month.year()) - self.mean_year)
    }

    /// How many years it was fitted on.
    pub fn years(&self) -> usize {
        self.years
    }

    /// The variance of the line at `month`, as a share of the variance around it.
    pub fn leverage(&self, month: Month) -> f64 {
        let distance = f64::from(month.year()) - self.mean_year;
        1.0 / self.years as f64 + distance * distance / self.year_sum_of_squares
    }
}
