//! Turns a time coordinate into months.

use climate::Month;
use netcdf::Variable;
use netcdf_reader::cf::time::{
    CfCalendar, CfTimeRef, CfTimeUnit, decode_time_exact, parse_time_units,
};

use super::{Axis, Cube, word};
use crate::Problem;
use crate::error::{problem, refuse};

const CALENDARS: &str =
    "standard gregorian proleptic_gregorian julian noleap 365_day all_leap 366_day 360_day 360";
/// The days that a monthly mean's bounds may span. Some files give the first and last sample.
const MONTH_LONG: std::ops::RangeInclusive<f64> = 26.0..=32.0;

enum Clock {
    Since(CfTimeRef),
    /// Numbers such as 20180401 or 201804.
    Digits,
}

impl Clock {
    fn of(coordinate: &Variable) -> Result<Self, Problem> {
        let units = word(coordinate, "units");
        if !units.contains(" since ") {
            return Ok(Self::Digits);
        }
        let calendar = match word(coordinate, "calendar").as_str() {
            "360" => CfCalendar::Day360,
            name if name.is_empty() || CALENDARS.split(' ').any(|known| known == name) => {
                CfCalendar::parse(name)
            }
            name => refuse!("its calendar \"{name}\" is none of: {CALENDARS}"),
        };
        let in_utc = units.trim_end_matches('z').trim_end_matches("utc").trim_end_matches("+00:00");
        // An epoch may name only its month, as in "months since 1960-01".
        let day = if in_utc.matches('-').count() == 1 { "-01" } else { "" };
        let reference = parse_time_units(&format!("{in_utc}{day}").to_uppercase(), calendar);
        reference.map(Self::Since).map_err(|_| problem!("its time units \"{units}\" are not known"))
    }

    fn month(&self, value: f64) -> Option<Month> {
        match self {
            // A month is a step of the calendar, never a number of days.
            Self::Since(reference) if reference.unit == CfTimeUnit::Months => {
                let epoch = Month::new(reference.epoch.year, reference.epoch.month.into())?;
                (value.abs() < 1e5).then(|| epoch + (value + 0.01).floor() as i32)
            }
            Self::Since(reference) => {
                let date = decode_time_exact(value, reference).ok()?;
                Month::new(date.year, date.month.into())
            }
            Self::Digits => {
                let digits = if value >= 1e7 { value / 100.0 } else { value } as u32;
                Month::new((digits / 100) as i32, digits % 100).filter(|_| digits >= 100_000)
            }
        }
    }

    fn days(&self, span: f64) -> Option<f64> {
        let Self::Since(reference) = self else { return None };
        Some(match reference.unit {
            CfTimeUnit::Seconds => span / 86_400.0,
            CfTimeUnit::Minutes => span / 1_440.0,
            CfTimeUnit::Hours => span / 24.0,
            CfTimeUnit::Days => span,
            CfTimeUnit::Months => span * 30.0,
        })
    }
}

impl Cube {
    /// The month of each point of an axis, whatever the point stands for.
    pub fn dates(&self, axis: &Axis) -> Result<Vec<Month>, Problem> {
        months_at(&self.values(axis)?, &Clock::of(&self.coordinate(axis)?)?, axis)
    }

    /// The months of a time axis, which must be one of monthly means.
    pub fn months(&self, axis: &Axis) -> Result<Vec<Month>, Problem> {
        let coordinate = self.coordinate(axis)?;
        let (clock, mut times) = (Clock::of(&coordinate)?, self.values(axis)?);
        let spans = self.spans(&coordinate, &times)?;
        // Models often stamp a mean with the end of its month, which is the next month's start.
        for (time, (from, to)) in times.iter_mut().zip(&spans) {
            *time = from.midpoint(*to);
        }
        let months = months_at(&times, &clock, axis)?;
        if coordinate.attribute("climatology").is_some()
            || word(&self.variable(), "statistic").contains("long term")
            || months.iter().all(|month| month.year() < 1000)
        {
            refuse!("is a climatology of long-term means, not a record of particular months");
        }
        let mut sorted = months.clone();
        sorted.sort();
        if let Some(run) = sorted.chunk_by(|a, b| a == b).find(|run| run.len() > 1) {
            refuse!("is not monthly means: it has {} time steps in {}", run.len(), run[0]);
        }
        let mut lengths = spans
            .iter()
            .zip(&months)
            .filter_map(|((from, to), month)| Some((clock.days(to - from)?, month)));
        if let Some((days, month)) = lengths.find(|(days, _)| !MONTH_LONG.contains(days)) {
            refuse!("is not monthly means: its step in {month} covers {days:.1} days");
        }
        if months.len() == 1 && spans.is_empty() && self.calls_itself_shorter(&coordinate) {
            refuse!("is not monthly means: it describes itself as hourly, daily or weekly");
        }
        Ok(months)
    }

    /// The bounds of every step, or none if any are absent or make no sense.
    fn spans(&self, coordinate: &Variable, times: &[f64]) -> Result<Vec<(f64, f64)>, Problem> {
        let name = coordinate.attribute_value("bounds").and_then(|name| super::as_text(name.ok()?));
        let bounds = name.and_then(|name| self.dataset.file.variable(&name));
        let Some(bounds) = bounds.filter(|bounds| bounds.len() == 2 * times.len()) else {
            return Ok(Vec::new());
        };
        let spans: Vec<_> = super::read_values::<f64>(&bounds, (..).into())?
            .chunks(2)
            .map(|b| (b[0], b[1]))
            .collect();
        let sound =
            spans.iter().zip(times).all(|((from, to), t)| from < to && (from..=to).contains(&t));
        Ok(if sound { spans } else { Vec::new() })
    }

    /// One step has no neighbour to show its length, so the file's own words must.
    fn calls_itself_shorter(&self, coordinate: &Variable) -> bool {
        let words = format!("{} {}", self.dataset.titles().to_lowercase(), self.description());
        let period = word(coordinate, "avg_period");
        period.starts_with("0000-00-0") && !period.starts_with("0000-00-00")
            || !words.contains("month")
                && ["hourly", "daily", "weekly"].iter().any(|step| words.contains(step))
    }
}

fn months_at(times: &[f64], clock: &Clock, axis: &Axis) -> Result<Vec<Month>, Problem> {
    let month = |time: &f64| {
        clock.month(*time).ok_or_else(|| {
            problem!(
                "the value {time} of its axis {} is no date; the axis needs units such as \
                 \"days since 1800-01-01\"",
                axis.name
            )
        })
    };
    times.iter().map(month).collect()
}
