//! The means of the boxes that indices are made of.

use std::collections::BTreeMap;

use crate::{AreaWeights, Error, Grid, Index, IndexBox, Predictand};

/// A box with values on less than this share has no mean. Sumatra and Java take a fifth of theirs.
const LEAST_COVERAGE: f64 = 0.5;

/// One month's SST in a box.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BoxMean {
    /// In °C.
    pub mean: f64,
    /// The share of the box that had values.
    pub coverage: f64,
}

/// By the name of the box.
pub type BoxMeans = BTreeMap<&'static str, BoxMean>;

/// Every box of [`Index::ALL`] that a grid covers, laid on that grid.
#[derive(Debug, Clone)]
pub struct BoxWeights(Vec<(IndexBox, AreaWeights)>);

impl BoxWeights {
    /// Refuses a grid that misses a box of `needed`.
    pub fn on(grid: &Grid, needed: Predictand) -> Result<Self, Error> {
        let mut boxes: Vec<(IndexBox, AreaWeights)> = Vec::new();
        for index_box in needed.boxes().iter().chain(Index::ALL.iter().flat_map(|all| all.boxes)) {
            match grid.covering(&index_box.area) {
                _ if boxes.iter().any(|(known, _)| known.name == index_box.name) => {}
                Some(weights) => boxes.push((*index_box, weights)),
                None if needed.has_box(index_box.name) => {
                    let (label, needed) = (index_box.label, index_box.area.to_string());
                    return Err(Error::BoxNotCovered {
                        label,
                        needed,
                        grid: grid.extent().to_string(),
                    });
                }
                None => {}
            }
        }
        Ok(Self(boxes))
    }

    pub fn iter(&self) -> impl Iterator<Item = &(IndexBox, AreaWeights)> {
        self.0.iter()
    }

    /// The cells that a predictand's boxes touch.
    pub fn cells_of(&self, predictand: Predictand) -> std::vec::IntoIter<usize> {
        let own = self.iter().filter(|(index_box, _)| predictand.has_box(index_box.name));
        Vec::from_iter(own.flat_map(|(_, weights)| weights.iter().map(|(cell, _)| cell)))
            .into_iter()
    }

    pub fn means(&self, map: &[f32]) -> BoxMeans {
        let mean = |(index_box, weights): &(IndexBox, AreaWeights)| {
            let (mean, weight) = weights.mean_and_weight(map)?;
            let coverage = weight / weights.total();
            (coverage >= LEAST_COVERAGE).then_some((index_box.name, BoxMean { mean, coverage }))
        };
        self.iter().filter_map(mean).collect()
    }
}

impl Predictand {
    pub fn has_box(&self, name: &str) -> bool {
        self.boxes().iter().any(|own| own.name == name)
    }

    /// Whether a month has all that the index needs.
    pub fn has_means(&self, means: &BoxMeans) -> bool {
        self.boxes().iter().all(|own| means.contains_key(own.name))
    }
}
