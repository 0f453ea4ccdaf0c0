//! The indices that are made of SST boxes. A new one is one more entry in [`Index::ALL`].

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use crate::{LatLonBox, Month};

pub const WEST_BOX: LatLonBox = LatLonBox::new(-10.0, 10.0, 50.0, 70.0);
pub const EAST_BOX: LatLonBox = LatLonBox::new(-10.0, 0.0, 90.0, 110.0);
/// The box of ENSO's usual index.
pub const NINO_34: LatLonBox = LatLonBox::new(-5.0, 5.0, 190.0, 240.0);

/// An index in °C. Its name alone identifies it.
#[derive(Debug, Clone, Copy)]
pub struct Index {
    pub name: &'static str,
    pub label: &'static str,
    /// The index is the anomaly of the weighted sum of these boxes' mean SST.
    pub boxes: &'static [IndexBox],
    /// The index whose variance it is rescaled to, if any.
    pub variance_of: Option<&'static Index>,
    /// The ocean whose SST matters most to it. The ridge regression weighs it double.
    pub basin: LatLonBox,
    pub phases: Option<PhaseDefinition>,
    pub wording: Wording,
    /// The calendar months, from 1, in which its events grow and peak.
    pub season: &'static [u32],
    /// How much stronger its positive events are than its negative ones in that season: 0 if they are
    /// alike, 1 if by as much as the dipole's, and below 0 if the negative ones are the stronger.
    pub asymmetry: f64,
    /// No real event departs further than this from the index's climatology and trend.
    pub largest_departure: f64,
    pub predictability: Predictability,
}

/// How much of an index the ocean holds months ahead. The less, the further its models are shrunk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Predictability {
    /// As for the dipole, which weather can start or end.
    Low,
    /// As for a sea that follows ENSO.
    Moderate,
    /// As for ENSO itself.
    High,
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
    /// The three-month means, in thresholds, from which an event is moderate and strong.
    pub strengths: [f64; 2],
    /// What the negative, neutral and positive phases are called in tables and charts.
    pub names: [&'static str; 3],
    /// What each phase is called in a sentence.
    pub negative: &'static str,
    pub positive: &'static str,
    /// Follows a phase's name, where another index goes by the same names.
    pub measure: Option<&'static str>,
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

const WESTERN_POLE: IndexBox =
    IndexBox { name: "west", label: "western pole", area: WEST_BOX, weight: 1.0 };
const EASTERN_POLE: IndexBox =
    IndexBox { name: "east", label: "eastern pole", area: EAST_BOX, weight: 1.0 };
const CENTRAL_PACIFIC: IndexBox =
    IndexBox { name: "nino34", label: "Niño 3.4 region", area: NINO_34, weight: 1.0 };

/// Saji et al. (1999).
pub(super) const DMI: Index = Index {
    name: "dmi",
    label: "Dipole Mode Index",
    boxes: &[WESTERN_POLE, IndexBox { weight: -1.0, ..EASTERN_POLE }],
    variance_of: None,
    basin: LatLonBox::new(-20.0, 20.0, 40.0, 130.0),
    phases: Some(PhaseDefinition {
        threshold: 0.4,
        strengths: [1.5, 2.0],
        names: ["negative", "neutral", "positive"],
        negative: "negative dipole",
        positive: "positive dipole",
        measure: None,
    }),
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
    largest_departure: 3.0,
    predictability: Predictability::Low,
};

pub(super) const WEST: Index = Index {
    name: "west",
    label: "western pole's anomaly",
    boxes: &[WESTERN_POLE],
    phases: None,
    wording: Wording {
        phenomenon: "Western Indian Ocean",
        explanation: "The index is the sea's temperature anomaly off East Africa, over 10°S–10°N, \
            50–70°E. A warm sea there tends to bring heavier October–December rains to East Africa.",
        follows_enso: false,
    },
    asymmetry: 0.0,
    ..DMI
};

pub(super) const EAST: Index = Index {
    name: "east",
    label: "eastern pole's anomaly",
    boxes: &[EASTERN_POLE],
    phases: None,
    wording: Wording {
        phenomenon: "Eastern Indian Ocean",
        explanation: "The index is the sea's temperature anomaly off Sumatra and Java, over \
            10°S–0°, 90–110°E. A cool sea there tends to bring drier weather to Indonesia and much \
            of Australia.",
        follows_enso: false,
    },
    // The dipole's asymmetry is this pole's.
    asymmetry: -1.0,
    ..DMI
};

/// The DMI of the SST, for the poles to add up to where a published one is forecast as `dmi`.
pub(super) const SST_DMI: Index = Index { name: "sst-dmi", ..DMI };

/// With the DMI it gives both poles. It is fitted for their sake, and never issued.
pub(super) const MEAN_OF_POLES: Index = Index {
    name: "mean-of-poles",
    label: "mean of the poles",
    boxes: &[IndexBox { weight: 0.5, ..WESTERN_POLE }, IndexBox { weight: 0.5, ..EASTERN_POLE }],
    predictability: Predictability::Moderate,
    ..WEST
};

/// NOAA's thresholds: an event is weak from 0.5 °C, moderate from 1 °C and strong from 1.5 °C.
const ENSO_PHASES: PhaseDefinition = PhaseDefinition {
    threshold: 0.5,
    strengths: [2.0, 3.0],
    names: ["La Niña", "neutral", "El Niño"],
    negative: "La Niña",
    positive: "El Niño",
    measure: Some("by the plain Niño 3.4 index"),
};

/// Barnston et al. (1997).
pub(super) const NINO34: Index = Index {
    name: "nino34",
    label: "Niño 3.4 index",
    boxes: &[CENTRAL_PACIFIC],
    variance_of: None,
    basin: LatLonBox::new(-20.0, 20.0, 120.0, 280.0),
    phases: Some(ENSO_PHASES),
    wording: Wording {
        phenomenon: "Niño 3.4",
        explanation: "The index is the sea's temperature anomaly in the central Pacific, over \
            5°S–5°N, 170–120°W. It includes the warming of the whole ocean, so since February 2026 \
            NOAA defines El Niño and La Niña by the relative index instead.",
        follows_enso: false,
    },
    season: &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12],
    asymmetry: 0.0,
    largest_departure: 4.5,
    predictability: Predictability::High,
};

/// Van Oldenborgh et al. (2021), rescaled as by L'Heureux et al. (2024).
pub(super) const RELATIVE_NINO34: Index = Index {
    name: "relative-nino34",
    label: "relative Niño 3.4 index",
    boxes: &[
        CENTRAL_PACIFIC,
        IndexBox {
            name: "tropics",
            label: "tropical ocean",
            area: LatLonBox::new(-20.0, 20.0, 0.0, 360.0),
            weight: -1.0,
        },
    ],
    variance_of: Some(&NINO34),
    phases: Some(PhaseDefinition {
        measure: Some("by the relative Niño 3.4 index"),
        ..ENSO_PHASES
    }),
    wording: Wording {
        phenomenon: "El Niño–Southern Oscillation",
        explanation: "The index is the sea's temperature anomaly in the central Pacific minus that \
            of all the tropics, rescaled to the variance of Niño 3.4. Its three-month mean has been \
            NOAA's official index since February 2026. El Niño tends to bring drier weather to \
            Indonesia, Australia and India, and La Niña wetter weather.",
        follows_enso: false,
    },
    ..NINO34
};

impl Index {
    pub const ALL: &[Self] = &[DMI, WEST, EAST, NINO34, RELATIVE_NINO34];

    /// In °C. No product knows an index better than this, so no forecast is narrower.
    pub const PRECISION: f64 = 0.01;
    /// In °C: the largest phase threshold that a user may set.
    pub const LARGEST_THRESHOLD: f64 = 5.0;

    pub fn in_season(&self, month: Month) -> bool {
        self.season.contains(&month.calendar().number())
    }
}

impl PartialEq for Index {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Index {}

impl Ord for Index {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name.cmp(other.name)
    }
}

impl PartialOrd for Index {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Index {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
