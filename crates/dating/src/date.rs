//! A moment, in a form that is the same for every calendar.

use chrono::{Datelike, Days};
use climate::{CalendarMonth, Month};

pub(crate) const MEAN_MONTH_DAYS: f64 = 30.44;
/// About an hour. NCEP tells its members apart by minutes added to their start.
const MIDNIGHT_DAYS: f64 = 0.05;
/// A decimal year may count days or months. The first of March is 1.94 or 2 months into its year.
const DECIMAL_YEAR_MONTHS: f64 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Date {
    pub month: Month,
    /// Days since the month began.
    pub days: f64,
    /// The length of the month in the date's own calendar.
    pub month_days: f64,
}

impl Date {
    pub fn gregorian(month: Month, days: f64) -> Self {
        Self { month, days, month_days: month.first_day().num_days_in_month().into() }
    }

    /// What a date that names only its month stands for.
    pub fn middle_of(month: Month) -> Self {
        Self::gregorian(month, 14.5)
    }

    /// From months since the year 0. Up to `rounding` months before a month's start is that start.
    pub fn from_months(months: f64, rounding: f64) -> Option<Self> {
        let whole = (months + rounding).floor();
        let month = (0.0..120_000.0).contains(&whole).then(|| {
            let january = CalendarMonth::new(1).expect("it exists").of(0);
            january + whole as i32
        })?;
        let share = if months - whole < rounding { 0.0 } else { months - whole };
        let start = Self::gregorian(month, 0.0);
        Some(Self { days: share * start.month_days, ..start })
    }

    pub fn from_decimal_year(year: f64) -> Option<Self> {
        Self::from_months(12.0 * year, DECIMAL_YEAR_MONTHS)
    }

    /// Months since the year 0.
    pub fn months(self) -> f64 {
        f64::from(self.month.ordinal()) + self.days / self.month_days
    }

    pub fn begins_month(self) -> bool {
        self.days < MIDNIGHT_DAYS
    }

    /// Whether it may be midnight on the first of the next month east of Greenwich, written as UTC.
    pub(crate) fn may_be_local_midnight(self) -> bool {
        (0.01..0.6).contains(&self.days_left())
    }

    pub fn is_mid_month(self) -> bool {
        (13.0..=16.0).contains(&self.days)
    }

    pub fn days_left(self) -> f64 {
        self.month_days - self.days
    }

    /// Negative for a date before that month. Exact within a month of it.
    pub fn days_after_start_of(self, month: Month) -> f64 {
        match self.month - month {
            0 => self.days,
            later @ 1.. => {
                let first = Self::gregorian(month, 0.0).month_days;
                first + MEAN_MONTH_DAYS * f64::from(later - 1) + self.days
            }
            earlier => MEAN_MONTH_DAYS * f64::from(earlier + 1) - self.days_left(),
        }
    }

    pub fn days_until(self, later: Self) -> f64 {
        match later.month > self.month {
            true => self.days_left() + later.days_after_start_of(self.month + 1),
            false => later.days_after_start_of(self.month) - self.days,
        }
    }

    /// In the Gregorian calendar. `None` for a span that no forecast has.
    pub fn plus_days(self, days: f64) -> Option<Self> {
        let days = Some(self.days + days).filter(|days| (0.0..1e5).contains(days))?;
        let day = self.month.first_day() + Days::new(days as u64);
        Some(Self::gregorian(Month::containing(day), f64::from(day.day0()) + days.fract()))
    }
}
