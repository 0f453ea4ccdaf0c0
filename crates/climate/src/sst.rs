//! Sea surface temperature: its maps, and the means of the boxes that indices are made of.

use std::collections::BTreeMap;

use crate::{BoxMeans, BoxWeights, Error, Field, Index, IndexBox, Month, Predictand, Series};

/// The SST varies by degrees across a box, so a month that lacks more than this of a box's usual
/// cells would have a shifted index, and has none.
const COVERAGE_MARGIN: f64 = 0.02;

/// Sea surface temperature in °C.
#[derive(Debug, Clone)]
pub struct Sst {
    pub field: Field,
    /// Taken on the product's own grid, so that the working grid does not change an index.
    pub boxes: BTreeMap<Month, BoxMeans>,
}

impl Sst {
    /// For a field that is still on its own grid.
    pub fn from_field(field: Field) -> Result<Self, Error> {
        let weights = BoxWeights::on(field.grid(), Predictand::default())?;
        let boxes = field.iter().map(|(month, map)| (month, weights.means(map)));
        Ok(Self { boxes: boxes.filter(|(_, means)| !means.is_empty()).collect(), field })
    }

    /// Takes from the working grid the boxes that were not listed when the files were read. Those of
    /// the default predictand always were.
    pub fn fill_missing_boxes(&mut self) {
        let Ok(weights) = BoxWeights::on(self.field.grid(), Predictand::default()) else { return };
        for (month, means) in &mut self.boxes {
            let others = self.field.get(*month).map(|map| weights.means(map)).unwrap_or_default();
            for (name, mean) in
                others.into_iter().filter(|(name, _)| !Predictand::default().has_box(name))
            {
                means.entry(name).or_insert(mean);
            }
        }
    }

    /// The mean SST of one box, in the months when the boxes of its index have their usual coverage.
    /// It is empty if the grid does not cover the box.
    pub fn box_means(&self, index_box: &IndexBox) -> Series {
        let Some(index) =
            Index::ALL.iter().find(|index| Predictand::Index(index).has_box(index_box.name))
        else {
            return self.field.box_means(&index_box.area).unwrap_or_default();
        };
        let coverage = |means: &BoxMeans| -> Option<f64> {
            index.boxes.iter().map(|own| Some(means.get(own.name)?.coverage)).sum()
        };
        let mut coverages: Vec<f64> = self.boxes.values().filter_map(coverage).collect();
        if coverages.is_empty() {
            return Series::default();
        }
        let middle = coverages.len() / 2;
        let median = *coverages.select_nth_unstable_by(middle, f64::total_cmp).1;
        let is_usual =
            |means| coverage(means).is_some_and(|c| (c - median).abs() <= COVERAGE_MARGIN);
        let usual = self.boxes.iter().filter(|(_, means)| is_usual(means));
        usual.map(|(month, means)| (*month, means[index_box.name].mean)).collect()
    }

    /// The weighted sum of the predictand's boxes. Its anomaly is the index.
    pub fn index(&self, predictand: Predictand) -> Series {
        Series::weighted_sum(predictand.boxes().iter().map(|b| (b.weight, self.box_means(b))))
    }

    pub fn retain(&mut self, keep: impl Fn(Month) -> bool) {
        self.field.retain(&keep);
        self.boxes.retain(|month, _| keep(*month));
    }
}
