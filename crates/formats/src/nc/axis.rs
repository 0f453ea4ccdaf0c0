//! Works out what each dimension of a variable is.

use netcdf::Variable;

use super::word;
use crate::error::refuse;
use crate::{Problem, limits};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Latitude,
    Longitude,
    Time,
    Level,
    /// ERA5's final and preliminary data, side by side.
    Version,
    /// When a forecast began.
    Start,
    Lead,
    Member,
    Unknown,
}

/// Each role's names, standard names and `axis` letter.
const NAMES: [(Role, &str); 8] = [
    (Role::Latitude, "lat latitude lats y latitude_north nav_lat"),
    (Role::Longitude, "lon longitude lons long x longitude_east nav_lon"),
    (Role::Time, "time t valid_time date target time_counter"),
    (
        Role::Level,
        "level lev plev p z zlev depth pressure pressure_level air_pressure isobaricinhpa",
    ),
    (Role::Version, "expver"),
    (Role::Start, "s initial_time forecast_reference_time init start"),
    (Role::Lead, "l lead forecast_period"),
    (Role::Member, "m member ensmem number realization"),
];

impl Role {
    fn named(name: &str) -> Option<Self> {
        let has = |names: &str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
        NAMES.iter().find(|(_, names)| has(names)).map(|(role, _)| *role)
    }

    /// Units come last, because they are the attribute most often wrong.
    fn of(coordinate: &Variable) -> Self {
        let by_units = || match word(coordinate, "units").as_str() {
            units if units.contains(" since ") => Some(Self::Time),
            units if units.starts_with("degree") && units.contains(['n']) => Some(Self::Latitude),
            units if units.starts_with("degree") && units.ends_with(['t', 'e']) => {
                Some(Self::Longitude)
            }
            "pa" | "hpa" | "mb" | "mbar" | "millibar" | "millibars" => Some(Self::Level),
            _ => None,
        };
        Self::named(&word(coordinate, "standard_name"))
            .or_else(|| Self::named(&coordinate.name()))
            .or_else(|| Self::named(&word(coordinate, "axis")))
            .or_else(by_units)
            .unwrap_or(Self::Unknown)
    }
}

/// A dimension of a variable, or a coordinate of one value that describes it.
#[derive(Debug, Clone)]
pub(crate) struct Axis {
    pub role: Role,
    pub name: String,
    pub len: usize,
    /// Its place among the variable's dimensions, if it is one.
    pub dimension: Option<usize>,
    /// The variable that holds its values.
    pub coordinate: Option<String>,
}

pub(super) fn axes_of(file: &netcdf::File, variable: &Variable) -> Result<Vec<Axis>, Problem> {
    let mut axes = Vec::new();
    for (place, dimension) in variable.dimensions().iter().enumerate() {
        let (name, len) = (dimension.name(), dimension.len());
        if len == 0 {
            refuse!("its axis {name} is empty");
        }
        if len > limits::AXIS {
            refuse!("its axis {name} has {len} points; the limit is {}", limits::AXIS);
        }
        let along = |other: &Variable| matches!(other.dimensions(), [only] if only.name() == name);
        let coordinate = file.variable(&name).filter(along).or_else(|| {
            file.variables().find(|other| along(other) && Role::of(other) != Role::Unknown)
        });
        let role =
            coordinate.as_ref().map(Role::of).or(Role::named(&name)).unwrap_or(Role::Unknown);
        let coordinate = coordinate.map(|coordinate| coordinate.name());
        axes.push(Axis { role, name, len, dimension: Some(place), coordinate });
    }
    let is_axis = |name: &str| axes.iter().any(|axis| axis.coordinate.as_deref() == Some(name));
    let single: Vec<_> =
        file.variables().filter(|other| other.len() == 1 && !is_axis(&other.name())).collect();
    for other in single {
        let (role, name) = (Role::of(&other), other.name());
        if [Role::Time, Role::Level, Role::Start].contains(&role)
            && axes.iter().all(|axis| axis.role != role)
        {
            axes.push(Axis { role, len: 1, dimension: None, coordinate: Some(name.clone()), name });
        }
    }
    Ok(axes)
}
