//! Rainfall at stations and over regions.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{LatLonBox, Month, Series, Target};

/// The rainfall record of one place. It may end before the SST does, or have only some months.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RainRecord {
    pub product: String,
    pub location: Option<Location>,
    /// Each month's total in mm.
    pub months: Series,
    /// Three-month totals in mm, by their first month, where the source gives no single months.
    pub seasons: Series,
}

impl RainRecord {
    /// In mm, or `None` if any part of the target is missing.
    pub fn total(&self, target: Target) -> Option<f64> {
        let of_months = target.months().map(|month| self.months.get(month)).sum::<Option<f64>>();
        match target {
            Target::Month(_) => of_months,
            Target::Season(first) => of_months.or_else(|| self.seasons.get(first)),
        }
    }

    /// The total of every complete three-month season, by its first month.
    pub fn season_totals(&self) -> Series {
        let firsts = self.months.months().chain(self.seasons.months());
        firsts.filter_map(|first| Some((first, self.total(Target::Season(first))?))).collect()
    }

    /// The first and the last month that it covers.
    pub fn span(&self) -> Option<(Month, Month)> {
        let in_seasons = self.seasons.months().flat_map(|first| Target::Season(first).months());
        let covered = self.months.months().chain(in_seasons);
        covered.clone().min().zip(covered.max())
    }

    /// A season's total goes with any of its months.
    pub fn retain(&mut self, keep: impl Fn(Month) -> bool) {
        self.months.retain(&keep);
        self.seasons.retain(|first| Target::Season(first).months().all(&keep));
    }
}

/// Where a place is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Location {
    Station(Position),
    Region(Outline),
}

impl Location {
    /// A station's own position, or the middle of a region's bounds.
    pub fn centre(&self) -> Position {
        match self {
            Self::Station(position) => *position,
            Self::Region(outline) => {
                let bounds = outline.bounds();
                Position::new(
                    (bounds.south + bounds.north) / 2.0,
                    bounds.west + bounds.width() / 2.0,
                )
            }
        }
    }
}

/// In degrees north and east.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub lat: f64,
    pub lon: f64,
}

impl Position {
    /// Brings the longitude within ±180°.
    pub fn new(lat: f64, lon: f64) -> Self {
        Self { lat, lon: lon - 360.0 * (lon / 360.0).round() }
    }
}

/// A region's polygons. Longitudes count on past 180° across the date line, and never jump.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline(pub Arc<[Polygon]>);

/// Rings whose last corner joins their first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Polygon {
    pub exterior: Vec<Position>,
    pub holes: Vec<Vec<Position>>,
}

impl Outline {
    pub fn bounds(&self) -> LatLonBox {
        let nothing = LatLonBox::new(f64::MAX, f64::MIN, f64::MAX, f64::MIN);
        let corners = self.0.iter().flat_map(|polygon| &polygon.exterior);
        corners.fold(nothing, |bounds, &Position { lat, lon }| LatLonBox {
            south: bounds.south.min(lat),
            north: bounds.north.max(lat),
            west: bounds.west.min(lon),
            east: bounds.east.max(lon),
        })
    }
}

impl From<LatLonBox> for Outline {
    fn from(area: LatLonBox) -> Self {
        let LatLonBox { south, north, west, .. } = area;
        let east = west + area.width();
        let corners = [(south, west), (south, east), (north, east), (north, west)];
        let exterior = corners.map(|(lat, lon)| Position { lat, lon }).into();
        Self([Polygon { exterior, holes: Vec::new() }].into())
    }
}
