//! What is forecast: an index of the ocean, a place's rain, or a user's own series.

mod index;
mod list;
mod name;

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde_with::{DeserializeFromStr, SerializeDisplay};

pub use self::index::{
    EAST_BOX, Index, IndexBox, NINO_34, PhaseDefinition, Predictability, WEST_BOX, Wording,
};
pub use self::list::PredictandList;
pub use self::name::Name;
use crate::Error;

/// What is forecast. It is written, parsed and stored by its name.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    SerializeDisplay,
    DeserializeFromStr,
    JsonSchema,
)]
#[schemars(with = "String", inline, example = &"dmi")]
pub enum Predictand {
    Index(&'static Index),
    /// A place's three-month totals, written `rain:PLACE`.
    Rain(Name),
    /// One of the user's monthly series, written `series:NAME`.
    Series(Name),
}

impl Predictand {
    pub const DMI: Self = Self::Index(&index::DMI);
    pub const WEST: Self = Self::Index(&index::WEST);
    pub const EAST: Self = Self::Index(&index::EAST);
    pub const NINO34: Self = Self::Index(&index::NINO34);
    pub const RELATIVE_NINO34: Self = Self::Index(&index::RELATIVE_NINO34);

    /// Every index, the default first.
    pub fn indices() -> impl Iterator<Item = Self> + Clone {
        Index::ALL.iter().map(Self::Index)
    }

    /// The DMI if `list` has it, or else the first.
    pub fn main_of(list: &[Self]) -> Self {
        list.first().copied().filter(|_| !list.contains(&Self::DMI)).unwrap_or(Self::DMI)
    }

    pub fn index(self) -> Option<&'static Index> {
        match self {
            Self::Index(index) => Some(index),
            Self::Rain(_) | Self::Series(_) => None,
        }
    }

    pub fn place(self) -> Option<Name> {
        match self {
            Self::Rain(place) => Some(place),
            Self::Index(_) | Self::Series(_) => None,
        }
    }

    /// The predictands that are fitted month by month in order to forecast this one.
    pub fn needs(self) -> Vec<Self> {
        match self {
            Self::Rain(_) => vec![Self::WEST, Self::EAST, Self::NINO34],
            Self::Index(_) | Self::Series(_) => vec![self],
        }
    }

    /// The indices whose forecasts, with these weights, add up to this one's; none if it is fitted
    /// itself. So the poles always differ by the DMI. A `published_dmi` is not their difference.
    pub fn parts(self, published_dmi: bool) -> Vec<(f64, Self)> {
        let half = match self {
            _ if self == Self::WEST => 0.5,
            _ if self == Self::EAST => -0.5,
            _ => return Vec::new(),
        };
        let dipole = if published_dmi { Self::Index(&index::SST_DMI) } else { Self::DMI };
        vec![(half, dipole), (1.0, Self::Index(&index::MEAN_OF_POLES))]
    }

    /// As in "hindcasts of the …".
    pub fn label(self) -> String {
        match self {
            Self::Index(index) => index.label.to_owned(),
            Self::Rain(place) => format!("rainfall of {place}"),
            Self::Series(name) => format!("series {name}"),
        }
    }

    /// As in "… outlook".
    pub fn phenomenon(self) -> String {
        match self {
            Self::Index(index) => index.wording.phenomenon.to_owned(),
            Self::Rain(place) => format!("{place} rainfall"),
            Self::Series(name) => name.to_string(),
        }
    }

    /// A few sentences on what it is.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Index(index) => index.wording.explanation,
            Self::Rain(_) => "The total rainfall of three months, for a region or a station.",
            Self::Series(_) => "A monthly series that the user gave, in its own units.",
        }
    }

    /// Empty for a series, whose units only its user knows.
    pub fn units(self) -> &'static str {
        match self {
            Self::Index(_) => "°C",
            Self::Rain(_) => "mm",
            Self::Series(_) => "",
        }
    }

    pub fn boxes(self) -> &'static [IndexBox] {
        self.index().map_or(&[], |index| index.boxes)
    }

    /// One without phases has no alert either, and is told in terciles.
    pub fn phases(self) -> Option<PhaseDefinition> {
        self.index()?.phases
    }

    /// The names of its phases, or else of its terciles' classes, from low to high.
    pub fn classes(self) -> [&'static str; 3] {
        self.phases().map_or(["below normal", "near normal", "above normal"], |phases| phases.names)
    }

    /// As in "the … so far".
    pub fn noun(self) -> &'static str {
        match self {
            Self::Index(_) => "index",
            Self::Rain(_) => "rainfall",
            Self::Series(_) => "series",
        }
    }
}

impl Default for Predictand {
    fn default() -> Self {
        Self::DMI
    }
}

impl fmt::Display for Predictand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => f.pad(index.name),
            Self::Rain(place) => f.pad(&format!("rain:{place}")),
            Self::Series(name) => f.pad(&format!("series:{name}")),
        }
    }
}

impl FromStr for Predictand {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is = |given: &str, word: &str| given.trim().eq_ignore_ascii_case(word);
        match text.split_once(':') {
            Some((kind, place)) if is(kind, "rain") => place.parse().map(Self::Rain),
            Some((kind, name)) if is(kind, "series") => {
                name.to_lowercase().parse().map(Self::Series)
            }
            _ => Index::ALL.iter().find(|index| is(text, index.name)).map(Self::Index).ok_or_else(
                || Error::UnknownPredictand {
                    given: text.to_owned(),
                    indices: Vec::from_iter(Index::ALL.iter().map(|index| index.name)).join(", "),
                },
            ),
        }
    }
}
