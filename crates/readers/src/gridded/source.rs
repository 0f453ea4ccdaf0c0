//! A gridded input, where it is, and how much of it is wanted.

use std::ops::RangeInclusive;

use climate::{Month, Predictand};

use super::quantity::Quantity;
use crate::Location;

#[derive(Debug, Clone)]
pub struct MapSource {
    /// The input's name, such as `sst` or `z850`. It implies the level.
    pub name: String,
    pub quantity: Quantity,
    pub location: Location,
    pub mask: Option<Location>,
    /// Months outside it are not read.
    pub months: Option<RangeInclusive<Month>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Extent {
    /// Whole maps, wherever they lie, and no box means.
    Maps,
    /// Whole maps, and the mean of every box that they cover. They must cover this predictand's.
    MapsAndBoxes(Predictand),
    /// Only the cells around this predictand's boxes, which is many times faster.
    AroundBoxes(Predictand),
}

impl Extent {
    pub(super) fn predictand(self) -> Option<Predictand> {
        match self {
            Self::Maps => None,
            Self::MapsAndBoxes(predictand) | Self::AroundBoxes(predictand) => Some(predictand),
        }
    }
}

impl MapSource {
    pub fn new(name: &str, location: impl Into<Location>) -> Self {
        let quantity = Quantity::of(name).0;
        Self {
            name: name.to_owned(),
            quantity,
            location: location.into(),
            mask: None,
            months: None,
        }
    }

    pub(super) fn level(&self) -> Option<f64> {
        self.location.level().or(Quantity::of(&self.name).1)
    }
}
