//! What is forecast. A new index that is made of SST boxes is one more entry in [`Predictand::ALL`].

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::{Error, LatLonBox, Month};

pub const WEST_BOX: LatLonBox = LatLonBox::new(-10.0, 10.0, 50.0, 70.0);
pub const EAST_BOX: LatLonBox = LatLonBox::new(-10.0, 0.0, 90.0, 110.0);
/// The box of ENSO's usual index.
pub const NINO_34: LatLonBox = LatLonBox::new(-5.0, 5.0, 190.0, 240.0);

/// An index to forecast. It is written, parsed and stored by its name.
#[derive(Debug, Clone, Copy, PartialEq, SerializeDisplay, DeserializeFromStr, JsonSchema)]
#[schemars(with = "String", inline, example = &"dmi")]
pub struct Predictand {
    pub name: &'static str,
    pub label: &'static str,
    pub units: &'static str,
    /// The index is the anomaly of the weighted sum of these boxes' mean SST.
    pub boxes: &'static [IndexBox],
    /// The ocean whose SST matters most to it. The ridge regression weighs it double.
    pub basin: LatLonBox,
    pub phases: PhaseDefinition,
    pub wording: Wording,
    /// The calendar months, from 1, in which its events grow and peak.
    pub season: &'static [u32],
    /// How much stronger its positive events are than its negative ones in that season: 0 if they are
    /// alike, 1 if by as much as the dipole's.
    pub asymmetry: f64,
    /// No product knows the index better than this, so no forecast is narrower.
    pub precision: f64,
    /// No real event departs further than this from the index's climatology and trend.
    pub largest_departure: f64,
    /// The largest phase threshold that a user may set.
    pub largest_threshold: f64,
}

/// One term of an index.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct IndexBox {
    /// As a column or a key. Boxes of one name have one area, in whichever index.
    pub name: &'static str,
    pub label: &'static str,
    pub area: LatLonBox,
    pub weight: f64,
}

/// The index is in its positive phase from `threshold` on, and in its negative phase from as far
/// below zero.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PhaseDefinition {
    pub threshold: f64,
    /// What each phase is called in a sentence.
    pub negative: &'static str,
    pub positive: &'static str,
}

/// What readers are told about an index.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wording {
    /// What it measures, as the subject of an outlook.
    pub phenomenon: &'static str,
    /// A few sentences on what the index is, and on what its phases bring.
    pub explanation: &'static str,
    /// Whether El Niño tends to favour its positive phase, and La Niña its negative one.
    pub follows_enso: bool,
}

impl Predictand {
    pub const ALL: &[Self] = &[Self::DMI];

    /// Saji et al. (1999).
    pub const DMI: Self = Self {
        name: "dmi",
        label: "Dipole Mode Index",
        units: "°C",
        boxes: &[
            IndexBox { name: "west", label: "western pole", area: WEST_BOX, weight: 1.0 },
            IndexBox { name: "east", label: "eastern pole", area: EAST_BOX, weight: -1.0 },
        ],
        basin: LatLonBox::new(-20.0, 20.0, 40.0, 130.0),
        phases: PhaseDefinition {
            threshold: 0.4,
            negative: "negative dipole",
            positive: "positive dipole",
        },
        wording: Wording {
            phenomenon: "Indian Ocean Dipole",
            explanation: "The index is the sea's temperature anomaly off East Africa minus that off \
                Sumatra. A positive phase tends to bring heavier October–December rains to East \
                Africa, and drier weather to Indonesia and much of Australia. A negative phase \
                tends to do the opposite.",
            follows_enso: true,
        },
        // Upwelling off Sumatra can cool the sea much further than its absence can warm it (Hong et al. 2008).
        season: &[7, 8, 9, 10, 11, 12],
        asymmetry: 1.0,
        precision: 0.01,
        largest_departure: 3.0,
        largest_threshold: 5.0,
    };

    pub fn in_season(&self, month: Month) -> bool {
        self.season.contains(&month.calendar().number())
    }
}

impl Default for Predictand {
    fn default() -> Self {
        Self::DMI
    }
}

impl fmt::Display for Predictand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for Predictand {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|known| known.name.eq_ignore_ascii_case(text.trim()));
        found.copied().ok_or_else(|| Error::spelling(text, "a predictand such as dmi"))
    }
}
