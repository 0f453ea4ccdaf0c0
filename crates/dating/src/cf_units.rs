//! Time coordinates as the CF conventions (section 4.4) define them, and as CDO, xarray and the IRI
//! Data Library write them. `netcdf_reader` does the calendars' arithmetic.

use std::sync::LazyLock;

use climate::Month;
use netcdf_reader::cf::time::{
    CfCalendar, CfDateTime, CfTimeRef, decode_time_exact, parse_time_units,
};
use regex::Regex;

use crate::date::{Date, MEAN_MONTH_DAYS};
use crate::doubt::{Doubt, doubt, refuse};

const CALENDARS: &str =
    "standard gregorian proleptic_gregorian julian noleap 365_day all_leap 366_day 360_day 360";
const SECONDS_PER_DAY: f64 = 86_400.0;
/// Counts of months are often stored in single precision.
const MONTH_ROUNDING: f64 = 0.01;

/// An epoch may stop after any of its parts. A time zone is dropped, since a mean is of a local month.
static UNITS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) ^(\w+) \s+ since \s+ ([0-9]{1,4}) (?:-([0-9]{1,2}))? (?:-([0-9]{1,2}))?
        (?:[\st]+ ([0-9]{1,2}) (?::([0-9]{1,2}))? (?::[0-9.]+)?)?
        \s* (?:z|utc|gmt)? (?:[\s+-][0-9:]{1,5})? $";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The length of a unit of time in days. Months and years have none.
pub fn days_per_unit(unit: &str) -> Option<f64> {
    let seconds = match unit.strip_suffix('s').filter(|stem| stem.len() > 1).unwrap_or(unit) {
        "nanosecond" | "ns" => 1e-9,
        "microsecond" | "us" => 1e-6,
        "millisecond" | "ms" => 1e-3,
        "second" | "sec" | "s" => 1.0,
        "minute" | "min" => 60.0,
        "hour" | "hr" | "h" => 3_600.0,
        "day" | "d" => SECONDS_PER_DAY,
        "week" => 7.0 * SECONDS_PER_DAY,
        _ => return None,
    };
    Some(seconds / SECONDS_PER_DAY)
}

pub enum TimeUnits {
    /// `seconds` counts from the epoch.
    Elapsed {
        seconds: CfTimeRef,
        days_per_unit: f64,
    },
    /// A month is a step of the calendar, never a number of days.
    MonthsSince(Date, CfCalendar),
    YearsSince(Date),
    /// Numbers that spell a date: 20180401, 201804 or 2018.25.
    Absolute,
}

impl TimeUnits {
    /// Takes the two attributes in lower case.
    pub fn parse(units: &str, calendar: &str) -> Result<Self, Doubt> {
        if !units.contains(" since ") {
            return Ok(Self::Absolute);
        }
        let calendar = match calendar {
            "360" => CfCalendar::Day360,
            name if name.is_empty() || CALENDARS.split(' ').any(|known| known == name) => {
                CfCalendar::parse(name)
            }
            name => refuse!("its calendar \"{name}\" is none of: {CALENDARS}"),
        };
        let unknown = || doubt!("its time units \"{units}\" are not known");
        let parts = UNITS.captures(units).ok_or_else(unknown)?;
        let [year, month, day, hour, minute] = [(2, "0"), (3, "1"), (4, "1"), (5, "0"), (6, "0")]
            .map(|(place, default)| parts.get(place).map_or(default, |part| part.as_str()));
        let spelt_out = format!("seconds since {year}-{month}-{day} {hour}:{minute}");
        let seconds = parse_time_units(&spelt_out, calendar).map_err(|_| unknown())?;
        let epoch = date_of(seconds.epoch).ok_or_else(unknown);
        Ok(match &parts[1] {
            "month" | "months" => Self::MonthsSince(epoch?, calendar),
            "year" | "years" => Self::YearsSince(epoch?),
            unit => {
                Self::Elapsed { seconds, days_per_unit: days_per_unit(unit).ok_or_else(unknown)? }
            }
        })
    }

    pub fn date(&self, value: f64) -> Option<Date> {
        match self {
            Self::Elapsed { seconds, days_per_unit } => {
                // Rounding keeps midnight from falling into the day before.
                let elapsed = (value * days_per_unit * SECONDS_PER_DAY).round();
                let elapsed = Some(elapsed).filter(|elapsed| elapsed.abs() < 1e12)?;
                date_of(decode_time_exact(elapsed, seconds).ok()?)
            }
            Self::MonthsSince(epoch, calendar) => {
                let date = Date::from_months(epoch.months() + value, MONTH_ROUNDING)?;
                let month_days = days_in(date.month, *calendar);
                Some(Date { days: date.days / date.month_days * month_days, month_days, ..date })
            }
            Self::YearsSince(epoch) => Date::from_decimal_year(epoch.months() / 12.0 + value),
            Self::Absolute => match value {
                1_000.0..3_000.0 => Date::from_decimal_year(value),
                1e5..1e6 => month_of_digits(value).map(Date::middle_of),
                1e7..1e8 => month_of_digits(value / 100.0)
                    .map(|month| Date::gregorian(month, (value % 100.0 - 1.0).max(0.0))),
                _ => None,
            },
        }
    }

    /// Roughly how many days a difference of two values is.
    pub fn days(&self, span: f64) -> Option<f64> {
        match self {
            Self::Elapsed { days_per_unit, .. } => Some(span * days_per_unit),
            Self::MonthsSince(..) => Some(span * MEAN_MONTH_DAYS),
            Self::YearsSince(_) => Some(span * 12.0 * MEAN_MONTH_DAYS),
            Self::Absolute => None,
        }
    }
}

fn month_of_digits(year_and_month: f64) -> Option<Month> {
    let digits = year_and_month as u32;
    Month::new((digits / 100) as i32, digits % 100)
}

fn date_of(time: CfDateTime) -> Option<Date> {
    let month = Month::new(time.year, time.month.into())?;
    let seconds = 3_600.0 * f64::from(time.hour) + 60.0 * f64::from(time.minute);
    let days = f64::from(time.day - 1) + (seconds + f64::from(time.second)) / SECONDS_PER_DAY;
    Some(Date { month, days, month_days: days_in(month, time.calendar) })
}

fn days_in(month: Month, calendar: CfCalendar) -> f64 {
    match (calendar, month.calendar().number()) {
        (CfCalendar::Day360, _) => 30.0,
        (CfCalendar::NoLeap, 2) => 28.0,
        (CfCalendar::AllLeap, 2) => 29.0,
        (CfCalendar::Julian, 2) if month.year() % 4 == 0 => 29.0,
        _ => Date::gregorian(month, 0.0).month_days,
    }
}
