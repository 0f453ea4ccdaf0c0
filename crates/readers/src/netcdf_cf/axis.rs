//! Works out what each dimension of a variable is.

use std::ops::Range;

use netcdf::Variable;

use super::attributes::Attributes;
use crate::error::refuse;
use crate::{Defect, limits};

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
    (Role::Latitude, "lat latitude lats y latitude_north nav_lat tlat geolat"),
    (Role::Longitude, "lon longitude lons long x longitude_east nav_lon tlong tlon geolon"),
    (Role::Time, "time t valid_time verifying_time valid_month date target time_counter"),
    (
        Role::Level,
        "level lev plev p z zlev depth deptht olevel pressure pressure_level air_pressure \
         isobaricinhpa",
    ),
    (Role::Version, "expver"),
    (
        Role::Start,
        "s initial_time forecast_reference_time indexing_time reftime init init_time start \
         start_date",
    ),
    (
        Role::Lead,
        "l lead leadtime lead_time forecast_period step forecastmonth fcmonth leadtime_month",
    ),
    (Role::Member, "m member member_id ensmem ens ensemble number realization"),
];

impl Role {
    fn named(name: &str) -> Option<Self> {
        let has = |names: &str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
        NAMES.iter().find(|(_, names)| has(names)).map(|(role, _)| *role)
    }

    /// Units come last, because they are the attribute most often wrong.
    pub(super) fn of(coordinate: &Variable) -> Self {
        let by_units = || match coordinate.lowercase("units").as_str() {
            units if units.contains(" since ") => Some(Self::Time),
            units if units.starts_with("degree") && units.contains(['n']) => Some(Self::Latitude),
            units if units.starts_with("degree") && units.ends_with(['t', 'e']) => {
                Some(Self::Longitude)
            }
            "pa" | "hpa" | "mb" | "mbar" | "millibar" | "millibars" => Some(Self::Level),
            _ => None,
        };
        Self::named(&coordinate.lowercase("standard_name"))
            .or_else(|| Self::named(&coordinate.name()))
            .or_else(|| Self::named(&coordinate.lowercase("axis")))
            .or_else(|| coordinate.attribute("positive").map(|_| Self::Level))
            .or_else(|| Self::named(&coordinate.lowercase("cartesian_axis")))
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
    /// The one point of it that is read, if a level or a label has chosen one.
    pub chosen: Option<usize>,
}

impl Axis {
    /// All of it, or its chosen point.
    pub fn range(&self) -> Range<usize> {
        self.chosen.map_or(0..self.len, |at| at..at + 1)
    }
}

pub(super) fn axes_of(file: &netcdf::File, variable: &Variable) -> Result<Vec<Axis>, Defect> {
    let mut axes = Vec::new();
    for (place, dimension) in variable.dimensions().iter().enumerate() {
        let (name, len) = (dimension.name(), dimension.len());
        if len == 0 {
            refuse!("its axis {name} is empty");
        }
        if len > limits::AXIS {
            let hint = match variable.dimensions().len() == place + 1 && place > 0 {
                true => ", and an unstructured grid must be regridded first",
                false => "",
            };
            refuse!("its axis {name} has {len} points; the limit is {}{hint}", limits::AXIS);
        }
        let along = |other: &Variable| matches!(other.dimensions(), [only] if only.name() == name);
        let coordinate = file.variable(&name).filter(along).or_else(|| {
            file.variables().find(|other| {
                along(other) && other.name() != variable.name() && Role::of(other) != Role::Unknown
            })
        });
        let role =
            coordinate.as_ref().map(Role::of).or(Role::named(&name)).unwrap_or(Role::Unknown);
        let coordinate = coordinate.map(|coordinate| coordinate.name());
        axes.push(Axis { role, name, len, dimension: Some(place), coordinate, chosen: None });
    }
    use_two_dimensional_coordinates(file, variable, &mut axes);
    let is_axis = |name: &str| axes.iter().any(|axis| axis.coordinate.as_deref() == Some(name));
    let single: Vec<_> = file
        .variables()
        .filter(|other| {
            other.len() == 1 && other.name() != variable.name() && !is_axis(&other.name())
        })
        .collect();
    for other in single {
        let (role, name) = (Role::of(&other), other.name());
        if [Role::Time, Role::Level, Role::Start, Role::Lead].contains(&role)
            && axes.iter().all(|axis| axis.role != role)
        {
            axes.push(Axis {
                role,
                len: 1,
                dimension: None,
                coordinate: Some(name.clone()),
                name,
                chosen: None,
            });
        }
    }
    Ok(axes)
}

/// On a curvilinear grid, latitude and longitude are each a map. The first dimension of those maps
/// takes the role of latitude, whatever index or nominal degrees it has of its own. Joining files
/// with xarray may repeat the maps along time.
fn use_two_dimensional_coordinates(file: &netcdf::File, variable: &Variable, axes: &mut [Axis]) {
    let listed = variable.text("coordinates").unwrap_or_default();
    let places = |other: &Variable| -> Option<[usize; 2]> {
        let place = |name: String| axes.iter().position(|axis| axis.name == name);
        let places = other.dimensions().iter().map(|dimension| place(dimension.name()));
        match places.collect::<Option<Vec<_>>>()?[..] {
            [time, rows, columns]
                if Role::named(&other.name()).is_some() && axes[time].role == Role::Time =>
            {
                Some([rows, columns])
            }
            [rows, columns] => Some([rows, columns]),
            _ => None,
        }
    };
    let find = |role| {
        let listed = listed.split_whitespace().filter_map(|name| file.variable(name));
        let mut maps = listed.chain(file.variables());
        // The shape is tested first, since each attribute takes libnetcdf some microseconds.
        maps.find_map(|map| Some((places(&map).filter(|_| Role::of(&map) == role)?, map.name())))
    };
    let (Some((places, lat)), Some((lon_places, lon))) =
        (find(Role::Latitude), find(Role::Longitude))
    else {
        return;
    };
    if places == lon_places {
        (axes[places[0]].role, axes[places[0]].coordinate) = (Role::Latitude, Some(lat));
        (axes[places[1]].role, axes[places[1]].coordinate) = (Role::Longitude, Some(lon));
    }
}
