//! The splits of nested cross-validation.

use std::collections::BTreeMap;

use climate::{Departures, LEADS, Month};

use crate::model::{Features, TrainingData};
use crate::protocol::WITHHELD_MONTHS;

const INNER_BLOCKS: usize = 5;
/// Years are dealt to the blocks in runs of this length. Dealing them, rather than cutting the
/// record in five, takes the same share from a short input as from a long one. Each run also costs
/// the year after it, so single years would be wasteful.
const RUN_YEARS: usize = 3;

/// Some inits to forecast from, and the data without the months that follow them.
#[derive(Debug)]
pub(crate) struct Split {
    /// In ascending order.
    pub inits: Vec<Month>,
    pub training: TrainingData,
    hidden_months: i32,
}

impl Split {
    /// The fold's own forecast. Under the paper's protocols this alone leaves its year out.
    pub fn outer(all: &TrainingData, init: Month) -> Self {
        Self::new(all, 0, vec![init], LEADS as i32)
    }

    /// Each of the `inits` is in one of the inner splits.
    pub fn inner(all: &TrainingData, inits: &[Month]) -> Vec<Self> {
        let block = |block| inits.chunks(RUN_YEARS).skip(block).step_by(INNER_BLOCKS).flatten();
        let split = |n| Self::new(all, n + 1, block(n).copied().collect(), WITHHELD_MONTHS);
        (0..INNER_BLOCKS).map(split).filter(|split| !split.inits.is_empty()).collect()
    }

    fn new(all: &TrainingData, split: usize, inits: Vec<Month>, hidden_months: i32) -> Self {
        let visible = |month| !follows(&inits, hidden_months, month);
        let (target, sst_index) = (all.target.only(visible), all.sst_index.only(visible));
        Self { inits, training: TrainingData { split, target, sst_index, ..*all }, hidden_months }
    }

    /// The same split of other series.
    pub fn with_series(&self, target: &Departures, sst_index: &Departures) -> Self {
        let all =
            TrainingData { target: target.clone(), sst_index: sst_index.clone(), ..self.training };
        Self::new(&all, all.split, self.inits.clone(), self.hidden_months)
    }

    pub fn is_outer(&self) -> bool {
        self.training.split == 0
    }

    pub fn hides(&self, month: Month) -> bool {
        follows(&self.inits, self.hidden_months, month)
    }

    /// The features of the months that this split may train on.
    pub fn visible<'a, X>(&self, features: &'a BTreeMap<Month, X>) -> Features<'a, X> {
        features.iter().filter(|(month, _)| !self.hides(**month)).map(|(m, x)| (*m, x)).collect()
    }
}

/// Whether `month` is among the `months` after any of the `inits`.
fn follows(inits: &[Month], months: i32, month: Month) -> bool {
    let earlier = &inits[..inits.partition_point(|init| *init < month)];
    earlier.last().is_some_and(|init| month - *init <= months)
}
