//! What a NetCDF file shows of the months of its steps. [`dating`] decides them.

use dating::{
    Date, StepMonths, TimeSteps, TimeUnits, check_not_long_mean, days_per_unit, months_in_name,
};
use netcdf::Variable;
use netcdf::types::{FloatType, NcVariableType};

use super::attributes::Attributes;
use super::axis::Role;
use super::cube::Cube;
use super::dataset::read_values;
use crate::error::{defect, refuse};
use crate::{Defect, Location};

const MODEL_CALENDARS: [&str; 3] = ["noleap", "365_day", "360_day"];
const NOT_MEANS: [&str; 5] = ["maximum", "minimum", "range", "variance", "standard_deviation"];

impl Cube {
    /// The months of a record of observations, whose axis then has the role [`Role::Time`].
    pub fn record_months(&mut self, location: &Location) -> Result<StepMonths, Defect> {
        self.find_record_axis()?;
        let coordinate = self.coordinate(self.required(Role::Time)?)?;
        if coordinate.attribute("climatology").is_some()
            || self.variable().lowercase("statistic").contains("long term")
        {
            refuse!("is a climatology of long-term means, not a record of particular months");
        }
        self.check_names_one_month()?;
        let steps = self.time_steps(&coordinate, dates(&coordinate, &units_of(&coordinate)?)?)?;
        check_calendar(&coordinate, &steps)?;
        // NOAA's files, which alone have this attribute, are never dated by a month's end.
        let is_noaas = coordinate.lowercase("avg_period").starts_with("0000-01-00");
        TimeSteps {
            // IRI dates mid-month. Resampling moves the dates, and leaves the attribute.
            declared_monthly: coordinate.attribute("pointwidth").is_some()
                && steps.stamps.iter().all(|stamp| stamp.is_mid_month()),
            declared_shorter: self.declared_shorter(&coordinate),
            end_stamp_sign: self.end_stamp_sign(&coordinate),
            often_end_stamped: self.model_mean_signs(&coordinate).contains(&true)
                || coordinate.lowercase("units").contains("year"),
            known_within: is_noaas,
            named: months_in_name(self.dataset.original_path()),
            stated: location.stamp,
            ..steps
        }
        .months()
        .map_err(Defect::from)
    }

    /// cfgrib lays every record out as a forecast, along its starts or along its steps. NEMO may keep
    /// its dates beside its time axis.
    fn find_record_axis(&mut self) -> Result<(), Defect> {
        let undated = self.axis(Role::Time).filter(|axis| {
            self.coordinate(axis).and_then(|time| dates(&time, &units_of(&time)?)).is_err()
        });
        let long = |role| self.axis(role).filter(|axis| axis.len > 1);
        let axis = match (long(Role::Start), long(Role::Lead)) {
            (None, None) if undated.is_some() => undated,
            _ if long(Role::Time).is_some() => return Ok(()),
            (Some(_), Some(_)) => {
                refuse!("holds forecasts by start and lead; give it as --external")
            }
            (None, None) if self.axis(Role::Time).is_some() => return Ok(()),
            (start, lead) => start.or(lead).or(self.axis(Role::Start)),
        };
        let Some(mut axis) = axis.cloned() else { return Ok(()) };
        match self.valid_time().filter(|valid| valid.len() == axis.len) {
            Some(valid) => axis.coordinate = Some(valid.name()),
            None if axis.role != Role::Start => return Ok(()),
            None => {}
        }
        self.axes.retain(|other| other.role != Role::Time || other.name == axis.name);
        for other in self.axes.iter_mut().filter(|other| other.name == axis.name) {
            (other.role, other.coordinate) = (Role::Time, axis.coordinate.clone());
        }
        Ok(())
    }

    pub(super) fn check_names_one_month(&self) -> Result<(), Defect> {
        check_not_long_mean("long_name", &self.variable().lowercase("long_name"))?;
        Ok(check_not_long_mean("variable's name", &self.name)?)
    }

    /// Refuses the extremes or the spread of each month, as CDO's `monmax` writes them.
    pub fn check_is_mean(&self) -> Result<(), Defect> {
        let methods = self.variable().lowercase("cell_methods");
        let mut in_time =
            methods.split("time:").skip(1).filter_map(|rest| rest.split_whitespace().next());
        match in_time.find(|method| NOT_MEANS.contains(method)) {
            Some(method) => {
                refuse!("is not monthly means: its cell_methods say \"time: {method}\"")
            }
            None => Ok(()),
        }
    }

    /// The stamps of a coordinate with its bounds, and whether it declares long steps.
    pub(super) fn time_steps(
        &self,
        coordinate: &Variable,
        stamps: Vec<Date>,
    ) -> Result<TimeSteps, Defect> {
        Ok(TimeSteps {
            bounds: self.bounds(coordinate, &stamps)?,
            declared_longer: self.declared_longer(coordinate)?,
            stamps,
            ..TimeSteps::default()
        })
    }

    /// Empty if any are absent or make no sense.
    fn bounds(&self, coordinate: &Variable, stamps: &[Date]) -> Result<Vec<(Date, Date)>, Defect> {
        // Bounds that the axis does not name may be stale, as HadISST's are. They count only where
        // the stamps leave doubt.
        let unnamed = ["_bnds", "_bounds", "_bound"].map(|ending| coordinate.name() + ending);
        let unnamed = unnamed.into_iter().filter(|_| stamps.iter().all(|s| s.begins_month()));
        let mut names = coordinate.text("bounds").into_iter().chain(unnamed);
        let bounds = names.find_map(|name| self.dataset.file.variable(&name));
        let Some(bounds) = bounds.filter(|bounds| bounds.len() == 2 * coordinate.len()) else {
            return Ok(Vec::new());
        };
        let own_or_inherited = |name| {
            Some(bounds.lowercase(name))
                .filter(|own| name == "calendar" && !own.is_empty() || own.contains(" since "))
                .unwrap_or_else(|| coordinate.lowercase(name))
        };
        let units = TimeUnits::parse(&own_or_inherited("units"), &own_or_inherited("calendar"))?;
        let ends: Option<Vec<Date>> = values_of(&bounds)?.iter().map(|v| units.date(*v)).collect();
        let spans: Vec<_> =
            ends.unwrap_or_default().chunks(2).map(|end| (end[0], end[1])).collect();
        // A last month of one sample has no length. Bounds that all have none say nothing.
        let sound = spans.iter().all(|(from, to)| from <= to) && spans.iter().any(|(a, b)| a < b);
        Ok(if sound { spans } else { Vec::new() })
    }

    fn declared_longer(&self, coordinate: &Variable) -> Result<Option<String>, Defect> {
        // The IRI Data Library gives the width of a step in the axis's own units.
        let width = coordinate.numbers("pointwidth").first().copied();
        let units = units_of(coordinate)?;
        if width.and_then(|width| units.days(width)).is_some_and(|days| days > 45.0) {
            return Ok(Some(format!("the pointwidth of its axis {}", coordinate.name())));
        }
        // NOAA writes a period as years, months and days.
        let period = coordinate.lowercase("avg_period");
        let longer = period.starts_with("000") && period.as_str() >= "0000-02";
        Ok(longer.then(|| format!("the avg_period of its axis {}", coordinate.name())))
    }

    fn declared_shorter(&self, coordinate: &Variable) -> Option<String> {
        let period = coordinate.lowercase("avg_period");
        if period.starts_with("0000-00-0") && !period.starts_with("0000-00-00") {
            return Some("its avg_period".to_owned());
        }
        let frequency = self.dataset.text("frequency").unwrap_or_default();
        let words = format!("{} {}", self.dataset.titles(), self.description().join(" "));
        let words = words.to_lowercase();
        let shorter = ["hourly", "daily", "weekly"].iter().any(|step| words.contains(step));
        (shorter && !words.contains("month") && frequency != "mon")
            .then(|| "its long_name or title".to_owned())
    }

    fn shortest_lead_days(&self) -> Option<f64> {
        let lead = self.dataset.file.variables().find(|other| Role::of(other) == Role::Lead)?;
        let values: Vec<f64> = read_values(&lead, (..).into()).ok()?;
        Some(values.into_iter().reduce(f64::min)? * days_per_unit(&lead.lowercase("units"))?)
    }

    /// Whether it has a model's calendar, and whether it calls itself a time mean.
    fn model_mean_signs(&self, coordinate: &Variable) -> [bool; 2] {
        [
            MODEL_CALENDARS.contains(&coordinate.lowercase("calendar").as_str()),
            self.variable().lowercase("cell_methods").contains("time: mean"),
        ]
    }

    fn end_stamp_sign(&self, coordinate: &Variable) -> Option<&'static str> {
        let bounds = coordinate.text("bounds");
        let is_model_mean = self.model_mean_signs(coordinate) == [true; 2];
        if bounds.is_some_and(|name| self.dataset.file.variable(&name).is_none()) {
            Some("the bounds that its time axis names are not in the file")
        } else if self.shortest_lead_days().is_some_and(|days| days >= 28.0) {
            Some("they are the ends of a forecast's steps")
        } else {
            is_model_mean.then_some("it is a model's time mean without bounds")
        }
    }
}

pub(super) fn units_of(coordinate: &Variable) -> Result<TimeUnits, Defect> {
    let [units, calendar] = ["units", "calendar"].map(|name| coordinate.lowercase(name));
    Ok(TimeUnits::parse(&units, &calendar)?)
}

/// Single precision may put midnight minutes early, and so in the month before.
pub(super) fn values_of(coordinate: &Variable) -> Result<Vec<f64>, Defect> {
    let values: Vec<f64> = read_values(coordinate, (..).into())?;
    let single = coordinate.vartype() == NcVariableType::Float(FloatType::F32);
    let is_count = coordinate.lowercase("units").starts_with(['s', 'm', 'h']);
    let rounding = if single && is_count { f64::from(f32::EPSILON) / 2.0 } else { 0.0 };
    Ok(values.into_iter().map(|value| value + value.abs() * rounding).collect())
}

pub(super) fn dates(coordinate: &Variable, units: &TimeUnits) -> Result<Vec<Date>, Defect> {
    let values = values_of(coordinate)?;
    let in_years = matches!(units, TimeUnits::YearsSince(_))
        || matches!(units, TimeUnits::Absolute) && values.iter().all(|value| *value < 3_000.0);
    let date = |value: &f64| {
        units.date(*value).ok_or_else(|| {
            defect!(
                "the value {value} of its axis {} is no date; the axis needs units such as \
                 \"days since 1800-01-01\"",
                coordinate.name()
            )
        })
    };
    let dates = values.iter().map(date).collect::<Result<_, _>>()?;
    if in_years && values.iter().all(|value| value.fract() == 0.0) {
        refuse!("its axis {} counts whole years, and names no month", coordinate.name());
    }
    Ok(dates)
}

/// A model's days, read in the real calendar, fall further behind each year.
fn check_calendar(coordinate: &Variable, steps: &TimeSteps) -> Result<(), Defect> {
    let keeps_its_day = |dates: &[Date]| {
        let steady =
            |day: fn(&Date) -> f64| dates.iter().all(|d| (day(d) - day(&dates[0])).abs() < 0.6);
        steady(|date| date.days)
            || steady(|date| date.days_left())
            || steady(|date| date.days - date.month_days / 2.0)
    };
    if steps.stamps.len() < 12 || keeps_its_day(&steps.stamps) {
        return Ok(());
    }
    for calendar in ["noleap", "360_day"] {
        let Ok(units) = TimeUnits::parse(&coordinate.lowercase("units"), calendar) else {
            continue;
        };
        let other = dates(coordinate, &units).unwrap_or_default();
        let differs = other.iter().zip(&steps.stamps).any(|(a, b)| a.month != b.month);
        if differs && keeps_its_day(&other) {
            refuse!(
                "its dates drift through the months, but would not in the calendar {calendar}; \
                 correct the attribute calendar of its axis {}",
                coordinate.name()
            );
        }
    }
    Ok(())
}
