//! What a NetCDF file shows of the starts and leads of its forecasts. [`dating`] decides their
//! months.

use climate::Month;
use dating::{Date, ForecastSteps, Leads, StepMonths, TimeSteps, TimeUnits, days_per_unit};
use netcdf::Variable;

use super::attributes::Attributes;
use super::axis::{Axis, Role};
use super::cube::Cube;
use super::time::{dates, units_of, values_of};
use crate::error::refuse;
use crate::{Defect, Location};

/// Valid times with these names are in the month that they stand for.
const TARGET_NAMES: [&str; 3] = ["target", "verifying_time", "valid_month"];

/// The time coordinates of a file of forecasts.
pub(crate) struct ForecastAxes {
    pub starts: Vec<Date>,
    /// The axis that tells the forecasts of one start apart: leads or valid times.
    pub step: Axis,
    leads: Option<Leads>,
    valid: Option<ValidTimes>,
}

struct ValidTimes {
    /// xarray leaves gaps where it joins starts that have different steps.
    stamps: Vec<Option<Date>>,
    /// What else the coordinate shows.
    steps: TimeSteps,
    /// How far apart in it neighbouring starts and steps lie.
    strides: [usize; 2],
}

impl ForecastAxes {
    pub fn of(cube: &mut Cube) -> Result<Self, Defect> {
        cube.check_names_one_month().and(cube.check_is_mean())?;
        cube.find_start_axis();
        let Some(start) = cube.axis(Role::Start) else {
            refuse!(
                "does not show which of its axes, {}, holds the starts; rename that one to init",
                cube.axis_names()
            );
        };
        let start_coordinate = cube.coordinate(start)?;
        let steps = [Role::Lead, Role::Time].map(|role| cube.axis(role));
        let longest = steps.into_iter().flatten().rev().max_by_key(|axis| axis.len);
        let step = longest.map_or_else(|| cube.required(Role::Lead), Ok)?;
        let leads = (step.role == Role::Lead).then(|| cube.leads(step)).transpose()?;
        let valid = match step.role {
            Role::Lead => cube.valid_time().filter(|valid| valid.len() == start.len * step.len),
            _ => Some(cube.coordinate(step)?),
        };
        let valid = valid.map(|valid| {
            let known_within = TARGET_NAMES.contains(&valid.name().as_str());
            let units = units_of(&valid)?;
            let stamps: Vec<_> = match step.role {
                Role::Lead => values_of(&valid)?.iter().map(|value| units.date(*value)).collect(),
                _ => dates(&valid, &units)?.into_iter().map(Some).collect(),
            };
            let steps = cube.time_steps(&valid, stamps.iter().flatten().copied().collect())?;
            let strides = [start, step].map(|axis| stride(&valid, axis));
            Ok::<_, Defect>(ValidTimes {
                stamps,
                steps: TimeSteps { known_within, ..steps },
                strides,
            })
        });
        let start_units = units_of(&start_coordinate)?;
        let mut starts = dates(&start_coordinate, &start_units)?;
        // 199308 has no day, so it is no lagged start.
        if matches!(start_units, TimeUnits::Absolute)
            && values_of(&start_coordinate)?.iter().all(|value| (1e5..1e6).contains(value))
        {
            starts.iter_mut().for_each(|start| start.days = 0.0);
        }
        Ok(Self { starts, step: step.clone(), leads, valid: valid.transpose()? })
    }

    /// The init of one start, and the target of each of some places on the step axis.
    pub fn months(
        &self,
        start: usize,
        places: &[usize],
        location: &Location,
    ) -> Result<(Month, StepMonths), Defect> {
        let valid = self.valid.as_ref().and_then(|valid| {
            let ValidTimes { stamps, steps: all, strides: [by_start, by_step] } = valid;
            let indices = places.iter().map(|place| start * by_start + place * by_step);
            Some(TimeSteps {
                stamps: indices.clone().map(|at| stamps[at]).collect::<Option<_>>()?,
                bounds: indices.filter_map(|at| all.bounds.get(at).copied()).collect(),
                declared_longer: all.declared_longer.clone(),
                known_within: all.known_within,
                stated: location.stamp,
                ..TimeSteps::default()
            })
        });
        ForecastSteps {
            start: self.starts[start],
            starts_mid_month: self.starts.iter().all(|start| start.is_mid_month()),
            places,
            leads: self.leads.as_ref(),
            valid,
            stated_first_lead: location.first_lead,
            stated_stamp: location.stamp,
            stated_start: location.start,
        }
        .months()
        .map_err(Defect::from)
    }
}

impl Cube {
    /// cfgrib calls the starts `time`, and saving may drop the standard name that says so. Beside
    /// any other leads, a `time` may as well be the targets.
    fn find_start_axis(&mut self) {
        let is_cfgrib = |lead: &Axis| ["step", "forecastMonth"].contains(&lead.name.as_str());
        let has_valid_times = self.valid_time().is_some_and(|valid| valid.dimensions().len() == 2);
        if self.axis(Role::Start).is_none()
            && self.axis(Role::Lead).is_some_and(|lead| is_cfgrib(lead) || has_valid_times)
            && let Some(time) = self.axes.iter_mut().find(|axis| axis.name == "time")
        {
            time.role = Role::Start;
        }
    }

    fn leads(&self, axis: &Axis) -> Result<Leads, Defect> {
        let (coordinate, values) = (self.coordinate(axis)?, self.values(axis)?);
        let (name, units) = (coordinate.name().to_lowercase(), coordinate.lowercase("units"));
        let bounds = coordinate.text("bounds").and_then(|name| self.dataset.file.variable(&name));
        let bounds = bounds.map(|bounds| values_of(&bounds)).transpose()?.unwrap_or_default();
        let spans = bounds.as_chunks().0.iter().map(|[from, to]| to - from);
        let months_per_unit = days_per_unit(&units).map_or(1.0, |days| days / 30.0);
        if spans.chain(coordinate.numbers("pointwidth")).any(|span| span * months_per_unit > 1.5) {
            refuse!("is not monthly means: the bounds or the pointwidth of its leads span seasons");
        }
        if let Some(days_per_unit) = days_per_unit(&units) {
            let days = values.iter().map(|value| value * days_per_unit).collect();
            return Ok(if name == "step" { Leads::Steps(days) } else { Leads::Days(days) });
        }
        if !(units.is_empty() || units == "1" || units.starts_with("month")) {
            refuse!("its leads are in {units}, not in months");
        }
        // cfgrib gives `forecastMonth` this long name, which survives renaming.
        let is_c3s = ["forecastmonth", "fcmonth", "leadtime_month"].contains(&name.as_str())
            || coordinate.lowercase("long_name") == "months since forecast_reference_time";
        Ok(if is_c3s { Leads::ForecastMonths(values) } else { Leads::Months(values) })
    }
}

/// How far apart neighbours along an axis lie in a coordinate; 0 if it lacks the axis.
fn stride(coordinate: &Variable, axis: &Axis) -> usize {
    let dimensions = coordinate.dimensions();
    let place = dimensions.iter().position(|dimension| dimension.name() == axis.name);
    place.map_or(0, |place| dimensions[place + 1..].iter().map(|later| later.len()).product())
}
