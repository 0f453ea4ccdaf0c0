//! How options name a file and something in it.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use climate::{SST, SST_CHECK};

const LONGEST_NAME: usize = 32;

/// `PATH[#VAR][@LEVEL]`, where a level follows only a `#`.
#[derive(Debug, Clone, PartialEq)]
pub struct Location {
    pub path: PathBuf,
    /// A NetCDF variable, or a table's column.
    pub variable: Option<String>,
    /// A value on the vertical axis; hPa for pressure.
    pub level: Option<f64>,
}

impl<P: AsRef<Path>> From<P> for Location {
    fn from(path: P) -> Self {
        Self { path: path.as_ref().to_owned(), variable: None, level: None }
    }
}

impl Location {
    /// A path that exists is taken whole, so that a name may hold a `#`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let Some((path, choice)) = text.rsplit_once('#').filter(|_| !Path::new(text).exists())
        else {
            return Ok(text.into());
        };
        let (variable, level) =
            choice.split_once('@').map_or((choice, None), |(v, l)| (v, Some(l)));
        let level = level
            .map(|level| {
                level.parse().map_err(|_| format!("\"{level}\" is not a level such as 850"))
            })
            .transpose()?;
        let variable = (!variable.is_empty()).then(|| variable.to_owned());
        Ok(Self { path: path.into(), variable, level })
    }
}

/// `NAME=PATH[#VAR]`: a predictor and where it is.
#[derive(Debug, Clone, PartialEq)]
pub struct Named {
    pub name: String,
    pub location: Location,
}

impl FromStr for Named {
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
pub struct External {
    pub system: Option<String>,
    pub location: Location,
}

impl FromStr for External {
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
