//! The normal of each calendar month, which turns raw values into anomalies.

use serde::{Deserialize, Serialize};

use crate::{CalendarMonth, Error, Line, Month, Series, Years};

/// Against a base that the data cover for a year or two, the index would be mostly the base's noise.
const MIN_BASE_YEARS: usize = 3;

/// How raw values become the published index.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct IndexSettings {
    pub base: Years,
    /// Remove a straight line per calendar month, fitted on all years, in place of the base mean.
    pub detrend: bool,
}

impl Default for IndexSettings {
    fn default() -> Self {
        Self { base: Years::new(1991, 2020), detrend: false }
    }
}

/// What is subtracted from raw values to give anomalies.
#[derive(Debug, Clone, PartialEq)]
pub struct Baseline {
    lines: [Option<Line>; 12],
    base: Years,
}

impl Baseline {
    pub fn fit(raw: &Series, settings: IndexSettings) -> Result<Self, Error> {
        let data = Years::spanning(raw.months()).ok_or(Error::Empty)?.to_string();
        let mut in_base = raw.clone();
        in_base.retain(|month| settings.detrend || settings.base.contains(month));
        let keep_trend = |line: Line| if settings.detrend { line } else { line.flat() };
        let lines = Line::per_calendar_month(&in_base).map(|line| line.map(keep_trend));
        let needed = MIN_BASE_YEARS.min((settings.base.last - settings.base.first + 1) as usize);
        for month in CalendarMonth::all() {
            let years = raw.months().filter(|own| own.calendar() == month).count();
            if (1..MIN_BASE_YEARS).contains(&years) {
                return Err(Error::TooShortForAnomalies { month: month.name(), data });
            }
            if years > 0 && lines[month.index()].is_none_or(|line| line.years() < needed) {
                let (month, base) = (month.name(), settings.base.to_string());
                return Err(Error::BaseNotCovered { month, base, data });
            }
        }
        Ok(Self { lines, base: Years::spanning(in_base.months()).ok_or(Error::Empty)? })
    }

    /// The years that were really used, which may be only part of those asked for.
    pub fn base(&self) -> Years {
        self.base
    }

    /// `None` for a calendar month that the data never have.
    pub fn at(&self, month: Month) -> Option<f64> {
        Some(self.lines[month.calendar().index()]?.at(month))
    }

    pub fn anomalies(&self, raw: &Series) -> Series {
        raw.iter().filter_map(|(month, value)| Some((month, value - self.at(month)?))).collect()
    }
}
