//! How options name files and something in them.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use climate::{SST, SST_CHECK};
use dating::{Stamp, StartMonth};
use tables::RainUnits;

const LONGEST_NAME: usize = 32;

/// `PATH[#[VAR][@CHOICE]…]`. A choice is a level, a label, or one of the settings below.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Location {
    /// Files, folders and patterns such as `sst.*.nc`. There is at least one.
    pub paths: Vec<PathBuf>,
    /// A NetCDF variable, or a table's column.
    pub variable: Option<String>,
    /// Points on further axes. A number may be a level: hPa for pressure, metres for depth.
    pub labels: Vec<String>,
    /// `@stamp=within`, `@stamp=end` or `@stamp=start`.
    pub stamp: Option<Stamp>,
    /// `@first-lead=0` or `@first-lead=1`: the lead that is the month of a forecast's start.
    pub first_lead: Option<i32>,
    /// `@start=own-month` or `@start=next-month`: that of a forecast which starts after the first.
    pub start: Option<StartMonth>,
    /// `@anomalies`: the values are anomalies, though the file does not say so.
    pub anomalies: bool,
    /// `@units=mm/day`: those of rainfall, whatever the file says.
    pub units: Option<RainUnits>,
}

impl<P: AsRef<Path>> From<P> for Location {
    fn from(path: P) -> Self {
        Self { paths: vec![path.as_ref().to_owned()], ..Self::default() }
    }
}

impl Location {
    /// A path that exists is taken whole, so that a name may hold a `#`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let Some((path, choices)) = text.rsplit_once('#').filter(|_| !Path::new(text).exists())
        else {
            return Ok(text.into());
        };
        let mut choices = choices.split('@');
        let variable = choices.next().filter(|name| !name.is_empty()).map(str::to_owned);
        let mut location = Self { variable, ..path.into() };
        for choice in choices {
            match choice {
                "stamp=within" => location.stamp = Some(Stamp::Within),
                "stamp=end" => location.stamp = Some(Stamp::End),
                "stamp=start" => location.stamp = Some(Stamp::Start),
                "start=own-month" => location.start = Some(StartMonth::Own),
                "start=next-month" => location.start = Some(StartMonth::Next),
                "first-lead=0" => location.first_lead = Some(0),
                "first-lead=1" => location.first_lead = Some(1),
                "anomalies" => location.anomalies = true,
                _ if let Some(units) = choice.strip_prefix("units=") => {
                    location.units = Some(units.parse()?);
                }
                _ if choice.is_empty() || choice.contains('=') => {
                    return Err(format!(
                        "\"{choice}\" is none of: a level such as 850, a label, stamp=within, \
                         stamp=end, stamp=start, start=own-month, start=next-month, \
                         first-lead=0, first-lead=1, anomalies, units=mm/day"
                    ));
                }
                label => location.labels.push(label.to_owned()),
            }
        }
        Ok(location)
    }

    /// Adds a further path of the same input. What follows the `#` of any path holds for all.
    pub fn join(&mut self, text: &str) -> Result<(), String> {
        let mut other = Self::parse(text)?;
        let paths = [std::mem::take(&mut self.paths), std::mem::take(&mut other.paths)].concat();
        if *self == Self::default() {
            *self = other;
        } else if other != *self && other != Self::default() {
            return Err(format!("{text} differs after its # from the path before it"));
        }
        self.paths = paths;
        Ok(())
    }

    /// The path that stands for all in messages.
    pub fn path(&self) -> &Path {
        self.paths.first().map_or(Path::new(""), PathBuf::as_path)
    }

    pub(crate) fn level(&self) -> Option<f64> {
        self.labels.iter().find_map(|label| label.parse().ok())
    }
}

/// `NAME=PATH[#VAR]`: a predictor and where it is.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedLocation {
    pub name: String,
    pub location: Location,
}

impl FromStr for NamedLocation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, location) = text
            .split_once('=')
            .filter(|(_, location)| !location.is_empty())
            .ok_or("expected NAME=PATH or NAME=PATH#VAR, such as z850=hgt.mon.mean.nc")?;
        let name = name.trim().to_lowercase();
        if !is_name(&name) {
            return Err(format!(
                "\"{name}\" is not a name: use up to {LONGEST_NAME} letters, digits, dots, \
                 hyphens and underscores, beginning with a letter"
            ));
        }
        if [SST, SST_CHECK, "observed"].contains(&name.as_str()) {
            return Err(format!("the name {name} is reserved; give that file with --{name}"));
        }
        Ok(Self { name, location: Location::parse(location)? })
    }
}

/// `[SYSTEM=]PATH[#VAR]`: other systems' forecasts.
#[derive(Debug, Clone, PartialEq)]
pub struct SystemLocation {
    pub system: Option<String>,
    pub location: Location,
}

impl FromStr for SystemLocation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named =
            text.split_once('=').filter(|(name, _)| is_name(name) && !Path::new(text).exists());
        let (system, location) = named.map_or((None, text), |(name, rest)| (Some(name), rest));
        Ok(Self { system: system.map(str::to_owned), location: Location::parse(location)? })
    }
}

/// Whether text is safe as a name in paths, addresses and replies.
pub fn is_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}
