//! What only an outlook of rainfall says.

use climate::{Location, Month, Years};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::events::AfterEvents;

/// A region or station, and the span of its record.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Place {
    pub name: String,
    /// Of the station or of the region's middle, in degrees north. Null where the record gives none.
    pub lat: Option<f64>,
    /// Likewise, in degrees east.
    pub lon: Option<f64>,
    /// For maps. An outline may have thousands of corners, so replies leave it out.
    #[serde(skip)]
    pub location: Option<Location>,
    pub first: Month,
    /// It may be earlier than the init.
    pub newest: Month,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RainDetails {
    pub basis: RainBasis,
    /// `mean` over `reference`: 1 is normal. Null in a dry season.
    pub share_of_normal: Option<f64>,
    /// The years that the terciles and `reference` come from.
    pub base: Years,
    pub after_positive_dipole: AfterEvents,
    pub after_negative_dipole: AfterEvents,
}

/// What a season's numbers are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RainBasis {
    Forecast,
    /// Climatology, because past forecasts had no useful skill.
    NoSkill,
    /// Climatology, because the season is normally dry.
    DrySeason,
}

impl RainBasis {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Forecast => "forecast",
            Self::NoSkill => "no_skill",
            Self::DrySeason => "dry_season",
        }
    }
}
