use serde::{Deserialize, Serialize};

use crate::{CalendarMonth, Error, Line, Month, Series, Years};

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
        let data = Years::spanning(raw.months()).ok_or(Error::Empty)?;
        if settings.detrend {
            return Ok(Self { lines: Line::per_calendar_month(raw), base: data });
        }
        let mut in_base = raw.clone();
        in_base.retain(|month| settings.base.contains(month));
        let mut lines = [None; 12];
        for month in CalendarMonth::all() {
            lines[month.index()] = Line::flat(&in_base, month);
        }
        if let Some(month) = raw.months().find(|month| lines[month.calendar().index()].is_none()) {
            let (month, base) = (month.calendar(), settings.base);
            return Err(Error::BaseNotCovered { month, base, data });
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
