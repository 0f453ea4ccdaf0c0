//! What a NetCDF file shows of the starts and leads of its forecasts. [`dating`] decides their
//! months.

use climate::Month;
use dating::{Date, ForecastSteps, Leads, StepMonths, TimeSteps, days_per_unit};
use netcdf::Variable;

use super::attributes::Attributes;
use super::axis::{Axis, Role};
use super::cube::Cube;
use super::time::{dates, units_of};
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
    /// The valid times, and how far apart in them neighbouring starts and steps lie.
    valid: Option<(TimeSteps, [usize; 2])>,
}

impl ForecastAxes {
    pub fn of(cube: &mut Cube) -> Result<Self, Defect> {
        cube.find_start_axis();
        let Some(start) = cube.axis(Role::Start) else {
            refuse!(
                "has no axis of starts among {}; call it forecast_reference_time or init",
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
            let steps = TimeSteps { known_within, ..cube.time_steps(&valid)? };
            Ok::<_, Defect>((steps, [start, step].map(|axis| stride(&valid, axis))))
        });
        Ok(Self {
            starts: dates(&start_coordinate, &units_of(&start_coordinate)?)?,
            step: step.clone(),
            leads,
            valid: valid.transpose()?,
        })
    }

    /// The init of one start, and the target of each of some places on the step axis.
    pub fn months(
        &self,
        start: usize,
        places: &[usize],
        location: &Location,
    ) -> Result<(Month, StepMonths), Defect> {
        let valid = self.valid.as_ref().map(|(all, [by_start, by_step])| {
            let indices = places.iter().map(|place| start * by_start + place * by_step);
            TimeSteps {
                stamps: indices.clone().map(|at| all.stamps[at]).collect(),
                bounds: indices.filter_map(|at| all.bounds.get(at).copied()).collect(),
                declared_longer: all.declared_longer.clone(),
                known_within: all.known_within,
                stated: location.stamp,
                ..TimeSteps::default()
            }
        });
        ForecastSteps {
            start: self.starts[start],
            starts_mid_month: self.starts.iter().all(|start| start.is_mid_month()),
            places,
            leads: self.leads.as_ref(),
            valid,
            stated_first_lead: location.first_lead,
            stated_stamp: location.stamp,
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
        if let Some(days_per_unit) = days_per_unit(&units) {
            let days = values.iter().map(|value| value * days_per_unit).collect();
            return Ok(if name == "step" { Leads::Steps(days) } else { Leads::Days(days) });
        }
        if !(units.is_empty() || units == "1" || units.starts_with("month")) {
            refuse!("its leads are in {units}, not in months");
        }
        if coordinate.numbers("pointwidth").first().is_some_and(|months| *months > 1.5) {
            refuse!("is not monthly means: the pointwidth of its leads says that they are seasons");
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
