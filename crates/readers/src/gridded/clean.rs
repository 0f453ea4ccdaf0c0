//! Units, markers for missing values, and the values that a quantity can have.

use std::ops::RangeInclusive;

use climate::LatLonBox;

use super::quantity::Quantity;
use crate::Defect;
use crate::error::refuse;

const GRAVITY: f32 = 9.806_65;
const ZERO_CELSIUS: f32 = 273.15;
/// Stand-ins for "missing" that files use without declaring them, such as HadISST's sea ice.
const MARKERS: [f32; 10] =
    [-99.9, -99.99, -999.0, -999.9, -1000.0, -9999.0, -32_767.0, -32_768.0, -99_999.0, -9.99e8];
/// Stand-ins that no temperature can be, though a height can.
const TEMPERATURE_MARKERS: [f32; 6] = [-99.0, 999.0, 999.9, 9999.0, 32_767.0, 9.99e8];
/// Up to this share of impossible values is left out. More means that the map is something else.
const STRAY_SHARE: f64 = 0.01;
/// A real map has hardly any exact zeros, and a failed download has many.
const ZERO_SHARE: f64 = 0.2;
/// Heights this many times above or below their level's are in other units than was thought.
const OTHER_UNITS: f32 = 6.0;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Unit {
    Standard,
    Kelvin,
    Geopotential,
    Centimetres,
    /// The values must tell.
    Unstated,
}

/// Brings the maps of one variable to standard units, and refuses those that cannot be right.
#[derive(Debug, Clone, Copy)]
pub(crate) struct MapCleaner {
    quantity: Quantity,
    unit: Unit,
    /// In hPa.
    level: Option<f64>,
    pub anomaly: bool,
    /// Whether it is the temperature of the whole surface, which is SST only at sea.
    covers_land: bool,
}

impl MapCleaner {
    pub fn new(
        quantity: Quantity,
        units: &str,
        description: &[String],
        level: Option<f64>,
    ) -> Result<Self, Defect> {
        let plain: String = units.chars().filter(|c| c.is_alphanumeric()).collect();
        let plain = plain.trim_start_matches("degrees").trim_start_matches("degree");
        let unit = match (quantity, plain.trim_start_matches("deg").trim_end_matches('s')) {
            (Quantity::Rain | Quantity::Other, _) => Unit::Standard,
            (_, "" | "1" | "none" | "unknown" | "unitle") => Unit::Unstated,
            (Quantity::Sst, "c" | "celsiu" | "celciu" | "celsiusscale" | "centigrade") => {
                Unit::Standard
            }
            (Quantity::Sst, "k" | "kelvin" | "kelvinscale") => Unit::Kelvin,
            (Quantity::Height, "m2s2" | "m²s²" | "jkg" | "jkg1") => Unit::Geopotential,
            (Quantity::Height, "gpm" | "geopotentialmeter") => Unit::Standard,
            (Quantity::Height | Quantity::SeaLevel, "m" | "meter" | "metre") => Unit::Standard,
            (Quantity::SeaLevel, "cm" | "centimeter" | "centimetre") => Unit::Centimetres,
            (Quantity::Sst, _) => refuse!("its units are \"{units}\", not °C or K"),
            (Quantity::Height, _) => refuse!("its units are \"{units}\", not m or m² s⁻²"),
            (Quantity::SeaLevel, _) => refuse!("its units are \"{units}\", not m or cm"),
        };
        quantity.check_description(description)?;
        let anomaly = description.iter().any(|name| name.contains("anom") || name == "ssta");
        let is_skin = |name: &String| {
            ["ts", "skt", "tmpsfc", "skin_temperature", "skin temperature"].contains(&name.as_str())
                || name.replace('_', " ").starts_with("surface temperature")
        };
        let covers_land = quantity == Quantity::Sst && description.iter().any(is_skin);
        Ok(Self { quantity, unit, level, anomaly, covers_land })
    }

    /// For the cells of an ocean model, which may write zero on land.
    pub fn blank_markers_and_land(&self, values: &mut [f32]) {
        self.blank_markers(values);
        if !matches!(self.quantity, Quantity::Rain | Quantity::Other) && !self.anomaly {
            blank(values, [0.0]);
        }
    }

    pub fn blank_markers(&self, map: &mut [f32]) {
        blank(map, MARKERS);
        if self.quantity == Quantity::Sst {
            blank(map, TEMPERATURE_MARKERS);
        }
    }

    /// Blanks markers and stray values, and converts the rest to standard units. Answers whether the
    /// map has any values.
    pub fn apply(&self, map: &mut [f32]) -> Result<bool, Defect> {
        self.blank_markers(map);
        let count = |test: &dyn Fn(f32) -> bool| map.iter().filter(|value| test(**value)).count();
        let Some(first) = map.iter().copied().find(|value| !value.is_nan()) else {
            return Ok(false);
        };
        let present = map.iter().filter(|value| !value.is_nan()).count();
        if present > 1 && map.iter().all(|value| *value == first || value.is_nan()) {
            refuse!("has the value {first} everywhere, as failed downloads do");
        }
        if self.quantity == Quantity::Other {
            return Ok(true);
        }
        if self.covers_land && present == map.len() {
            refuse!("is of the surface temperature of both sea and land; give --sst-mask");
        }
        if !self.anomaly && count(&|value| value == 0.0) as f64 > ZERO_SHARE * present as f64 {
            let hint = if self.quantity == Quantity::Sst {
                "; if they are land, give --sst-mask"
            } else {
                ""
            };
            refuse!("is partly filled with zeros, as failed downloads are{hint}");
        }
        let (scale, offset) = self.conversion(median(map))?;
        let (possible, unit) = self.possible();
        let mut strays = 0;
        for value in map.iter_mut() {
            let standard = *value * scale + offset;
            strays += usize::from(standard < *possible.start() || standard > *possible.end());
            *value = standard;
        }
        if strays == 0 {
            return Ok(true);
        }
        if strays as f64 > STRAY_SHARE * present as f64 {
            let example =
                map.iter().find(|v| !v.is_nan() && !possible.contains(v)).unwrap_or(&first);
            refuse!(
                "has {strays} values outside {} to {} {unit}, such as {example}; check its units \
                 and its missing value, and if they are anomalies say so with PATH#@anomalies",
                possible.start(),
                possible.end()
            );
        }
        map.iter_mut().filter(|v| !possible.contains(v)).for_each(|value| *value = f32::NAN);
        Ok(true)
    }

    /// The scale and the offset that lead to standard units.
    fn conversion(&self, median: f32) -> Result<(f32, f32), Defect> {
        let usual = self.level.filter(|_| self.quantity == Quantity::Height && !self.anomaly);
        // Near the ground a height may be anything around zero.
        let usual = usual.filter(|hpa| *hpa < 950.0).map(standard_height);
        let unit = match (self.unit, self.quantity, usual) {
            (Unit::Unstated, Quantity::Sst, _) if median > 200.0 => Unit::Kelvin,
            (Unit::Unstated, _, Some(usual)) if median > OTHER_UNITS * usual => Unit::Geopotential,
            (unit, ..) => unit,
        };
        let (scale, offset) = match unit {
            Unit::Kelvin if !self.anomaly => (1.0, -ZERO_CELSIUS),
            Unit::Geopotential => (1.0 / GRAVITY, 0.0),
            Unit::Centimetres => (0.01, 0.0),
            _ => (1.0, 0.0),
        };
        let height = median * scale;
        match usual {
            Some(usual) if !(usual / OTHER_UNITS..usual * OTHER_UNITS).contains(&height) => {
                refuse!(
                    "has heights near {height:.0} m where about {usual:.0} m are expected; check its \
                 units, or name its level with PATH#@LEVEL"
                )
            }
            _ => Ok((scale, offset)),
        }
    }

    fn possible(&self) -> (RangeInclusive<f32>, &'static str) {
        match (self.quantity, self.anomaly) {
            (Quantity::Sst, false) => (-5.0..=45.0, "°C"),
            (Quantity::Sst, true) => (-20.0..=20.0, "°C"),
            (Quantity::SeaLevel, _) => (-10.0..=10.0, "m"),
            _ => (-2_000.0..=60_000.0, "m"),
        }
    }

    /// What the sea in a box can be, in °C.
    pub fn possible_in(&self, area: &LatLonBox) -> RangeInclusive<f32> {
        match (self.anomaly, area.south >= -10.0 && area.north <= 10.0) {
            (true, _) => -10.0..=10.0,
            (false, true) => 15.0..=40.0,
            (false, false) => -3.0..=40.0,
        }
    }
}

/// Has no branch, so that it is vectorised.
fn blank<const N: usize>(map: &mut [f32], markers: [f32; N]) {
    for value in map {
        let marked = markers.iter().fold(false, |found, marker| found | (*value == *marker));
        *value = if marked { f32::NAN } else { *value };
    }
}

/// The height of a pressure level in the standard atmosphere, roughly.
fn standard_height(hpa: f64) -> f32 {
    (44_330.8 * (1.0 - (hpa / 1013.25).powf(0.190_263))) as f32
}

/// Of a few hundred cells across a map that has values, which is enough to tell units apart.
fn median(map: &[f32]) -> f32 {
    let present =
        |step| map.iter().copied().step_by(step).filter(|v| !v.is_nan()).collect::<Vec<_>>();
    let mut sample = Some(present((map.len() / 251) | 1))
        .filter(|s| !s.is_empty())
        .unwrap_or_else(|| present(1));
    let middle = sample.len() / 2;
    *sample.select_nth_unstable_by(middle, f32::total_cmp).1
}
