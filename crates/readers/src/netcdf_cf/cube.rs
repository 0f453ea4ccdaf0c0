//! One variable of a file: its axes, and its values unpacked.

use std::ops::Range;

use netcdf::Variable;
use netcdf::types::{IntType, NcVariableType};

use super::attributes::Attributes;
use super::axis::{Axis, Role, axes_of};
use super::dataset::{Dataset, read_values};
use crate::error::{defect, refuse};
use crate::{Defect, limits};

/// No quantity of the climate is this large, and every fill value in use for floats is.
const HUGE: f32 = 1e19;

pub(crate) struct Cube {
    pub dataset: Dataset,
    pub name: String,
    pub axes: Vec<Axis>,
}

impl Cube {
    /// Opens the variable asked for; else the only one; else the first with a usual name.
    pub fn open(
        dataset: Dataset,
        asked: Option<&str>,
        usual: &[&str],
        fewest_dimensions: usize,
    ) -> Result<Self, Defect> {
        let file = &dataset.file;
        let is_data = |variable: &Variable| {
            let (name, dimensions) = (variable.name(), variable.dimensions());
            matches!(variable.vartype(), NcVariableType::Int(_) | NcVariableType::Float(_))
                && dimensions.len() >= fewest_dimensions
                && dimensions.iter().all(|dimension| dimension.name() != name)
                && !is_bounds(&name)
        };
        let mut names: Vec<String> = file.variables().filter(is_data).map(|v| v.name()).collect();
        if asked.is_none() && names.len() > 1 {
            let described = coordinate_names(file);
            names.retain(|name| !described.contains(name));
        }
        let find = |wanted: &str| {
            let exact = names.iter().find(|name| *name == wanted);
            exact.or_else(|| names.iter().find(|name| name.eq_ignore_ascii_case(wanted)))
        };
        let name = match (asked, names.as_slice()) {
            (_, []) => refuse!("has no variable of the right shape"),
            (Some(asked), _) => find(asked)
                .ok_or_else(|| defect!("has no variable {asked}; it has {}", names.join(", ")))?,
            (None, [only]) => only,
            (None, _) => usual.iter().find_map(|name| find(name)).ok_or_else(|| {
                defect!("has the variables {}; choose one with PATH#VAR", names.join(", "))
            })?,
        };
        let axes = axes_of(file, &file.variable(name).expect("it was just listed"))?;
        Ok(Self { name: name.clone(), axes, dataset })
    }

    pub(super) fn variable(&self) -> Variable<'_> {
        self.dataset.file.variable(&self.name).expect("it was found on opening")
    }

    pub(super) fn coordinate(&self, axis: &Axis) -> Result<Variable<'_>, Defect> {
        let coordinate = axis.coordinate.as_ref().and_then(|name| self.dataset.file.variable(name));
        coordinate.ok_or_else(|| defect!("its axis {} has no coordinate variable", axis.name))
    }

    /// The times that the values are valid for, where those are no axis of their own.
    pub(super) fn valid_time(&self) -> Option<Variable<'_>> {
        let is_own = |name: String| self.axes.iter().any(|axis| axis.name == name);
        let start = self.axis(Role::Start).and_then(|axis| axis.coordinate.clone());
        self.dataset.file.variables().find(|other| {
            !is_bounds(&other.name())
                && Some(other.name()) != start
                && other.dimensions().iter().all(|dimension| is_own(dimension.name()))
                && other.lowercase("units").contains(" since ")
                && Role::of(other) == Role::Time
        })
    }

    pub fn axis_names(&self) -> String {
        self.axes.iter().map(|axis| axis.name.as_str()).collect::<Vec<_>>().join(", ")
    }

    pub fn axis(&self, role: Role) -> Option<&Axis> {
        self.axes.iter().find(|axis| axis.role == role)
    }

    pub fn required(&self, role: Role) -> Result<&Axis, Defect> {
        self.axis(role).ok_or_else(|| {
            let role = format!("{role:?}").to_lowercase();
            defect!("its variable {} has no {role} axis among {}", self.name, self.axis_names())
        })
    }

    pub fn values(&self, axis: &Axis) -> Result<Vec<f64>, Defect> {
        let coordinate = self.coordinate(axis)?;
        let mut extents: Vec<_> =
            coordinate.dimensions().iter().map(|along| 0..along.len()).collect();
        // Of maps of latitude that are repeated along time, the first stands for all.
        extents.iter_mut().rev().skip(2).for_each(|repeats| repeats.end = 1);
        let cells: usize = extents.iter().map(Range::len).product();
        if cells > limits::CELLS {
            refuse!("its maps have {cells} cells; the limit is {}", limits::CELLS);
        }
        let mut values: Vec<f64> = read_values(&coordinate, extents.as_slice().into())?;
        if let Some(scale) = coordinate.numbers("scale_factor").first() {
            let offset = coordinate.numbers("add_offset").first().copied().unwrap_or(0.0);
            values.iter_mut().for_each(|value| *value = *value * scale + offset);
        }
        Ok(values)
    }

    pub fn units(&self) -> String {
        self.variable().lowercase("units")
    }

    /// The variable's standard name, long name and name, in lower case.
    pub fn description(&self) -> [String; 3] {
        let variable = self.variable();
        [
            variable.lowercase("standard_name"),
            variable.lowercase("long_name"),
            self.name.to_lowercase(),
        ]
    }

    /// How many points of an axis are compressed together.
    pub fn chunk_len(&self, axis: &Axis) -> usize {
        let chunks = self.variable().chunking().ok().flatten();
        chunks.zip(axis.dimension).map_or(1, |(chunks, dimension)| chunks[dimension])
    }

    /// Reads a range of each axis given, and the chosen or else the first point of any other. Missing values are NaN.
    pub fn read(&self, ranges: &[(Role, Range<usize>)]) -> Result<Slab, Defect> {
        let dimensions: Vec<_> = self.axes.iter().filter(|a| a.dimension.is_some()).collect();
        let range_of = |axis: &&Axis| {
            let given = ranges.iter().find(|(role, _)| *role == axis.role && axis.len > 1);
            let first = axis.range().start;
            given.map_or(first..first + 1, |(_, range)| range.clone())
        };
        let extents: Vec<Range<usize>> = dimensions.iter().map(range_of).collect();
        let variable = self.variable();
        let mut values = read_values::<f32>(&variable, extents.as_slice().into())?;
        unpack(&variable, &mut values);
        let stride = |place: usize| extents[place + 1..].iter().map(Range::len).product();
        let long = dimensions.iter().enumerate().filter(|(_, axis)| axis.len > 1);
        Ok(Slab { strides: long.map(|(place, axis)| (axis.role, stride(place))).collect(), values })
    }
}

fn is_bounds(name: &str) -> bool {
    ["bnds", "bounds", "bound"].iter().any(|ending| name.ends_with(ending))
}

/// The variables that describe others, and so are not data.
fn coordinate_names(file: &netcdf::File) -> Vec<String> {
    let named_by = |variable: Variable| {
        let is_place = [Role::Latitude, Role::Longitude].contains(&Role::of(&variable));
        let listed = ["coordinates", "bounds"].map(|name| variable.text(name));
        let listed = listed.into_iter().flatten().chain(is_place.then(|| variable.name()));
        listed.collect::<Vec<_>>().join(" ")
    };
    let all: Vec<String> = file.variables().map(named_by).collect();
    all.iter().flat_map(|names| names.split_whitespace()).map(str::to_owned).collect()
}

/// `valid_range` is ignored: providers give it in packed and unpacked units alike.
fn unpack(variable: &Variable, values: &mut [f32]) {
    let mut fills = [variable.numbers("_FillValue"), variable.numbers("missing_value")].concat();
    let (default_fill, wrap) = match variable.vartype() {
        NcVariableType::Int(IntType::I8) => (None, 256.0),
        NcVariableType::Int(IntType::I16) => (Some(-32_767.0), 65_536.0),
        NcVariableType::Int(IntType::I32) => (Some(-2_147_483_647.0), 0.0),
        _ => (None, 0.0),
    };
    if fills.is_empty() {
        fills.extend(default_fill);
    }
    for fill in fills.into_iter().map(|fill| fill as f32).filter(|fill| fill.abs() < HUGE) {
        values.iter_mut().for_each(|value| *value = if *value == fill { f32::NAN } else { *value });
    }
    if variable.lowercase("_Unsigned") == "true" {
        values.iter_mut().filter(|value| **value < 0.0).for_each(|value| *value += wrap);
    }
    let factor = |name, default| variable.numbers(name).first().copied().unwrap_or(default);
    let (scale, offset) = (factor("scale_factor", 1.0), factor("add_offset", 0.0));
    for value in values {
        let unpacked = (f64::from(*value) * scale + offset) as f32;
        *value = if value.abs() < HUGE { unpacked } else { f32::NAN };
    }
}

/// A block of values in the file's own order of axes.
pub(crate) struct Slab {
    pub values: Vec<f32>,
    pub strides: Vec<(Role, usize)>,
}

impl Slab {
    /// How far apart neighbours along an axis lie; 0 if there is no such axis.
    pub fn stride(&self, role: Role) -> usize {
        self.strides.iter().find(|(of, _)| *of == role).map_or(0, |(_, stride)| *stride)
    }
}
