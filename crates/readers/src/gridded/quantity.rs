//! What a field measures.

use climate::{Predictand, SST, SST_CHECK};

use crate::Defect;
use crate::error::refuse;
use crate::netcdf_cf::Level;

/// Words in a variable's names that show what it is, from CF, CMIP, ECMWF and NCEP. The first
/// entry that matches decides, so that the error of an SST is no SST.
const DESCRIPTIONS: [(&str, Quantity, &str); 10] = [
    ("an error estimate", Quantity::Other, "err,error,uncertainty,standard deviation,spread"),
    (
        "SST",
        Quantity::Sst,
        "sst,ssta,tos,tmpsfc,sea surface temperature,sea water temperature,water potential temperature",
    ),
    ("sea level", Quantity::SeaLevel, "ssh,sshg,zos,sla,sea surface height"),
    ("geopotential height", Quantity::Height, "geopotential,hgt,zg,z200,z500,z850"),
    (
        "air temperature",
        Quantity::Other,
        "air,tas,tasmax,tasmin,t2m,2t,tmp2m,tref,tmax,tmin,d2m,dewpoint,2 metre,2 m,2m",
    ),
    ("rainfall", Quantity::Rain, "prate,pr,tp,tprate,prec,precip,precipitation,rain,rainfall"),
    ("a mask", Quantity::Other, "mask,lsmask,lsm"),
    ("an index of ENSO", Quantity::Other, "nino,niño,nino3,nino34,nino4,oni,soi,enso"),
    ("salinity", Quantity::Other, "salinity,sos"),
    ("a property of the soil or of ice", Quantity::Other, "soil,siconc,ice concentration"),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Quantity {
    /// Sea surface temperature, read as °C.
    Sst,
    /// Geopotential height, read as metres.
    Height,
    /// Sea surface height, read as metres.
    SeaLevel,
    /// Rainfall to forecast, in any of its units. As a predictor it is anything else.
    Rain,
    /// Anything else, read as it is.
    Other,
}

impl Quantity {
    /// The quantity and the pressure level that an input's name implies, as in `z850` or `u200`.
    pub fn of(name: &str) -> (Self, Option<f64>) {
        let letters = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let level = name[letters.len()..].parse().ok();
        match (letters, level) {
            (SST | SST_CHECK, None) => (Self::Sst, None),
            ("ssh", None) => (Self::SeaLevel, None),
            // Oceanographers' z20 is the depth of the 20 °C isotherm.
            ("z", Some(50.0..)) => (Self::Height, level),
            _ => (Self::Other, level),
        }
    }

    /// The level that an input's name implies.
    pub(crate) fn level_of(name: &str) -> Level {
        match Self::of(name) {
            (Self::Sst, _) => Level::SeaSurface,
            (_, Some(level)) => Level::InName(level),
            _ => Level::Any,
        }
    }

    /// Refuses a variable whose names say that it is something else.
    pub(crate) fn check_description(self, names: &[String]) -> Result<(), Defect> {
        match described(names) {
            Some((label, quantity, name)) if quantity != self && self != Self::Other => {
                let wanted = DESCRIPTIONS.iter().find(|(_, quantity, _)| *quantity == self);
                let wanted = wanted.map_or("", |(label, ..)| label);
                refuse!("holds {label}, not {wanted}: its variable is called \"{name}\"")
            }
            _ => Ok(()),
        }
    }

    /// Refuses a forecast that is said to be of anything but an index of SST. xarray leaves the
    /// names of the maps on their box means, so the variable's own name counts first.
    pub(crate) fn check_index(names: &[String; 3], predictand: Predictand) -> Result<(), Defect> {
        match names[2].as_str() {
            name if name == predictand.to_string() => Ok(()),
            _ => Self::Sst.check_description(&names[2..]).and(Self::Sst.check_description(names)),
        }
    }

    pub(crate) fn usual_variables(self) -> &'static [&'static str] {
        match self {
            Self::Sst => &[
                "sst",
                "tos",
                "analysed_sst",
                "sea_surface_temperature",
                "sosstsst",
                "thetao",
                "votemper",
            ],
            Self::Height => &["hgt", "z", "zg", "gh", "phi"],
            Self::SeaLevel => &["sshg", "ssh", "zos", "sla", "sossheig"],
            Self::Rain => {
                &["precip", "pr", "tp", "pre", "prcp", "precipitation", "rainfall", "prate"]
            }
            Self::Other => &[],
        }
    }
}

/// What the first name that says anything says, with that name.
fn described(names: &[String]) -> Option<(&'static str, Quantity, &str)> {
    names.iter().find_map(|name| {
        let words = format!(" {} ", name.replace(|c: char| !c.is_alphanumeric(), " "));
        let mentioned = |phrase: &str| words.contains(&format!(" {phrase} "));
        let entry = DESCRIPTIONS.iter().find(|(.., phrases)| phrases.split(',').any(mentioned))?;
        Some((entry.0, entry.1, name.as_str()))
    })
}
