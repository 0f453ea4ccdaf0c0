//! Chooses one point on the axes that are neither space nor time: a level, or a label such as a
//! country.

use netcdf::types::NcVariableType;

use super::attributes::Attributes;
use super::axis::{Axis, Role};
use super::cube::Cube;
use crate::error::{defect, refuse};
use crate::{Defect, Location};

/// An ocean model's top level is its surface if it is no deeper than this, in metres.
const SURFACE_DEPTH: f64 = 10.0;
const PRESSURE_UNITS: [&str; 6] = ["pa", "hpa", "mb", "mbar", "millibar", "millibars"];
const STANDARD_PRESSURES: [f64; 14] = [
    1000.0, 925.0, 850.0, 700.0, 600.0, 500.0, 400.0, 300.0, 250.0, 200.0, 150.0, 100.0, 70.0, 50.0,
];

/// The level that an input needs, where its location names none.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Level {
    Any,
    SeaSurface,
    /// The number in a name such as `u850`, which in `nino34` or `z20` is no level.
    InName(f64),
}

impl Cube {
    /// Applies the level and the labels of a location. `name` is the label to take if it gives none.
    pub fn select(&mut self, location: &Location, level: Level, name: &str) -> Result<(), Defect> {
        let mut unused: Vec<&String> = location.labels.iter().collect();
        let number = unused.iter().position(|label| label.parse::<f64>().is_ok());
        // A pressure may also say which level a file without levels holds.
        let is_level = self.axis(Role::Level).is_some()
            || level != Level::SeaSurface
                && location.level().is_some_and(|level| STANDARD_PRESSURES.contains(&level))
                && self.axes.iter().all(|axis| axis.len == 1 || !has_labels(axis));
        if let Some(at) = number.filter(|_| is_level) {
            unused.remove(at);
        }
        for at in 0..self.axes.len() {
            let axis = &self.axes[at];
            self.axes[at].chosen = match axis.role {
                Role::Level => Some(self.level_index(axis, location.level(), level)?),
                _ if has_labels(axis) => self.label_index(axis, &mut unused, name)?,
                _ => None,
            };
        }
        match unused.first() {
            Some(label) => refuse!(
                "has no label {label}, nor such a level, on its axes, {}",
                self.axis_names()
            ),
            None => Ok(()),
        }
    }

    /// Refuses an axis of several points that the caller has no use for.
    pub fn allow_only(&self, roles: &[Role]) -> Result<(), Defect> {
        let used = |axis: &Axis| {
            roles.contains(&axis.role) && self.axis(axis.role).is_some_and(|a| a.name == axis.name)
        };
        match self.axes.iter().find(|axis| axis.range().len() > 1 && !used(axis)) {
            Some(axis) => Err(self.further_axis(axis)),
            None => Ok(()),
        }
    }

    fn further_axis(&self, axis: &Axis) -> Defect {
        let advice = match self.labels(axis).unwrap_or_default().join(", ") {
            labels if labels.is_empty() || !has_labels(axis) => "keep one of them".to_owned(),
            labels => format!("choose one of its labels with PATH#@LABEL: {labels}"),
        };
        let Axis { name, len, .. } = axis;
        defect!("its variable {} has a further axis, {name}, of {len} points; {advice}", self.name)
    }

    /// Levels are picked by value, because their order differs between files.
    fn level_index(&self, axis: &Axis, stated: Option<f64>, need: Level) -> Result<usize, Defect> {
        let Ok(coordinate) = self.coordinate(axis) else {
            return if axis.len == 1 { Ok(0) } else { self.values(axis).map(|_| 0) };
        };
        let units = coordinate.lowercase("units");
        let is_pressure = PRESSURE_UNITS.contains(&units.as_str());
        let is_length = !is_pressure && units.starts_with(['m', 'c']);
        let per_unit =
            if units == "pa" || is_length && units.starts_with('c') { 0.01 } else { 1.0 };
        let values = self.values(axis)?;
        let levels: Vec<f64> = values.iter().map(|level| level.abs() * per_unit).collect();
        let listed = levels.iter().map(|level| (*level as f32).to_string()).collect::<Vec<_>>();
        let listed = listed.join(", ");
        let wanted = match (stated, need) {
            (Some(level), _) => level.abs(),
            (None, Level::SeaSurface) => {
                let top = (0..axis.len).min_by(|a, b| levels[*a].total_cmp(&levels[*b]));
                let is_deep =
                    |top: &usize| (!is_pressure || axis.len > 1) && levels[*top] > SURFACE_DEPTH;
                return top.filter(|top| !is_deep(top)).ok_or_else(|| {
                    defect!(
                        "has the levels {listed}, and none at the surface; choose one with \
                         PATH#@LEVEL"
                    )
                });
            }
            (None, Level::InName(level)) if axis.len > 1 => level,
            (None, Level::InName(level))
                if !is_length
                    && (is_pressure || levels[0] >= 50.0)
                    && STANDARD_PRESSURES.contains(&level) =>
            {
                level
            }
            _ if axis.len == 1 => return Ok(0),
            _ => refuse!("has the levels {listed}; choose one with PATH#@LEVEL"),
        };
        // A model's depths have more digits than anyone types. Centimetres may be typed as they are.
        let tolerance = if is_length { 0.01 * wanted.max(1.0) } else { 0.01 };
        let distance = |at: &usize| (levels[*at] - wanted).abs();
        let nearest = (0..axis.len).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let nearest = nearest.filter(|at| distance(at) < tolerance);
        nearest
            .or_else(|| values.iter().position(|value| (value - wanted).abs() < 0.01))
            .ok_or_else(|| {
                defect!("has no level {wanted}, only {listed}; choose another with PATH#@LEVEL")
            })
    }

    fn label_index(
        &self,
        axis: &Axis,
        unused: &mut Vec<&String>,
        name: &str,
    ) -> Result<Option<usize>, Defect> {
        let labels = self.labels(axis)?;
        let places = |wanted: &str| -> Vec<usize> {
            (0..labels.len())
                .filter(|at| labels[*at].to_lowercase() == wanted.to_lowercase())
                .collect()
        };
        let stated = unused.iter().position(|label| !places(label).is_empty());
        let wanted = stated.map_or(name, |at| unused.remove(at));
        match places(wanted)[..] {
            [only] => Ok(Some(only)),
            [] if axis.len == 1 || axis.role == Role::Member || labels.is_empty() => Ok(None),
            [] => Err(self.further_axis(axis)),
            _ => refuse!("its axis {} has the label {wanted} more than once", axis.name),
        }
    }

    /// The texts along an axis, or else its numbers.
    fn labels(&self, axis: &Axis) -> Result<Vec<String>, Defect> {
        for variable in self.dataset.file.variables() {
            let names: Vec<String> = variable.dimensions().iter().map(|d| d.name()).collect();
            match (variable.vartype(), &names[..]) {
                (NcVariableType::String, [along]) if *along == axis.name => {
                    return (0..axis.len).map(|at| Ok(variable.get_string(at)?)).collect();
                }
                (NcVariableType::Char, [along, _])
                    if *along == axis.name && (1..10_000_000).contains(&variable.len()) =>
                {
                    let text =
                        |bytes| String::from_utf8_lossy(bytes).trim_matches(['\0', ' ']).into();
                    let bytes = variable.get_raw_values(..)?;
                    return Ok(bytes.chunks(bytes.len() / axis.len).map(text).collect());
                }
                _ => {}
            }
        }
        Ok(self.values(axis).unwrap_or_default().iter().map(f64::to_string).collect())
    }
}

fn has_labels(axis: &Axis) -> bool {
    matches!(axis.role, Role::Member | Role::Unknown)
}
