//! Sea surface temperature: its maps, and the means of the boxes that indices are made of.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    AreaWeights, EAST_BOX, Error, Field, Grid, IndexBox, LatLonBox, Month, Predictand, Series,
    WEST_BOX,
};

/// A box with values on less than this share has no mean. Sumatra and Java take about a fifth.
const OBSERVED: f64 = 0.5;
/// The SST varies by degrees across a box, so a month that lacks more than this of a box's usual
/// cells would have a shifted index, and has none.
const COVERAGE_MARGIN: f64 = 0.02;

/// The mean SST of each box, in °C.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Poles {
    pub west: f64,
    pub east: f64,
    /// The share of each box that had values, added up. Land keeps it under 2.
    pub coverage: f64,
}

/// Both boxes laid on one grid.
#[derive(Debug, Clone)]
pub struct DipoleBoxes {
    west: AreaWeights,
    east: AreaWeights,
}

impl DipoleBoxes {
    pub fn on(grid: &Grid) -> Result<Self, Error> {
        let lay = |pole, needed: LatLonBox| {
            let weights = grid.covering(&needed);
            let (needed, grid) = (needed.to_string(), grid.extent().to_string());
            weights.ok_or(Error::BoxNotCovered { pole, needed, grid })
        };
        Ok(Self { west: lay("western", WEST_BOX)?, east: lay("eastern", EAST_BOX)? })
    }

    /// The cells that either box touches.
    pub fn cells(&self) -> impl Iterator<Item = usize> + '_ {
        self.west.iter().chain(self.east.iter()).map(|(cell, _)| cell)
    }

    pub fn poles(&self, map: &[f32]) -> Option<Poles> {
        let mean = |weights: &AreaWeights| {
            let (mean, weight) = weights.mean_and_weight(map)?;
            Some((mean, weight / weights.total())).filter(|(_, share)| *share >= OBSERVED)
        };
        let ((west, west_share), (east, east_share)) = (mean(&self.west)?, mean(&self.east)?);
        Some(Poles { west, east, coverage: west_share + east_share })
    }
}

/// Sea surface temperature in °C.
#[derive(Debug, Clone)]
pub struct Sst {
    pub field: Field,
    /// Taken on the product's own grid, so that the working grid does not change the index.
    pub poles: BTreeMap<Month, Poles>,
}

impl Sst {
    /// For a field that is still on its own grid.
    pub fn from_field(field: Field) -> Result<Self, Error> {
        let boxes = DipoleBoxes::on(field.grid())?;
        let poles = field.iter().filter_map(|(m, map)| Some((m, boxes.poles(map)?))).collect();
        Ok(Self { field, poles })
    }

    /// The mean SST of one box. It is empty if the grid does not cover the box.
    pub fn box_means(&self, index_box: &IndexBox) -> Series {
        match index_box.area {
            WEST_BOX => self.series(|poles| poles.west),
            EAST_BOX => self.series(|poles| poles.east),
            area => self.field.box_means(&area).unwrap_or_default(),
        }
    }

    /// The weighted sum of the predictand's boxes. Its anomaly is the index.
    pub fn index(&self, predictand: Predictand) -> Series {
        Series::weighted_sum(predictand.boxes.iter().map(|b| (b.weight, self.box_means(b))))
    }

    /// The raw values of the DMI.
    pub fn gradient(&self) -> Series {
        self.index(Predictand::DMI)
    }

    fn series(&self, value: impl Fn(&Poles) -> f64) -> Series {
        let mut coverages: Vec<f64> = self.poles.values().map(|poles| poles.coverage).collect();
        if coverages.is_empty() {
            return Series::default();
        }
        let median = *coverages.select_nth_unstable_by(self.poles.len() / 2, f64::total_cmp).1;
        let usual = |poles: &Poles| (poles.coverage - median).abs() <= COVERAGE_MARGIN;
        self.poles
            .iter()
            .filter(|(_, poles)| usual(poles))
            .map(|(month, poles)| (*month, value(poles)))
            .collect()
    }

    pub fn retain(&mut self, keep: impl Fn(Month) -> bool) {
        self.field.retain(&keep);
        self.poles.retain(|month, _| keep(*month));
    }
}
