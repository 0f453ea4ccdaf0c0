//! What a field measures.

use climate::{SST, SST_CHECK};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Quantity {
    /// Sea surface temperature, read as °C.
    Sst,
    /// Geopotential height, read as metres.
    Height,
    /// Sea surface height, read as metres.
    SeaLevel,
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

    pub(crate) fn usual_variables(self) -> &'static [&'static str] {
        match self {
            Self::Sst => &["sst", "tos", "analysed_sst", "sea_surface_temperature"],
            Self::Height => &["hgt", "z", "zg", "gh", "phi"],
            Self::SeaLevel => &["sshg", "ssh", "zos", "sla"],
            Self::Other => &[],
        }
    }
}
