//! Which of a fold's months a fit may train on, and from which inits it then forecasts.

use climate::{LEADS, Month};

use crate::protocol::WITHHELD_MONTHS;

const INNER_BLOCKS: usize = 5;
/// Years are dealt to the blocks in runs of this length. Dealing them, rather than cutting the
/// record in five, takes the same share from a short input as from a long one. Each run also costs
/// the year after it, so single years would be wasteful.
const RUN_YEARS: usize = 3;

#[derive(Debug, Clone)]
pub(crate) struct Split {
    /// The inits to forecast from, in ascending order.
    pub origins: Vec<Month>,
    /// For each month from the first origin on, whether it is hidden from training.
    hidden: Vec<bool>,
}

impl Split {
    fn hiding(origins: Vec<Month>, months_after: i32) -> Option<Self> {
        let (first, last) = (*origins.first()?, *origins.last()?);
        let mut hidden = vec![false; (last - first + months_after + 1) as usize];
        for origin in &origins {
            hidden[(*origin - first + 1) as usize..][..months_after as usize].fill(true);
        }
        Some(Self { origins, hidden })
    }

    /// The fold's own forecast. Under the paper's protocols this alone leaves its year out.
    pub fn outer(init: Month) -> Self {
        Self::hiding(vec![init], LEADS as i32).expect("it has an origin")
    }

    /// The blocks whose errors choose layers, weights and spread. Each init is in one.
    pub fn inner(inits: &[Month]) -> Vec<Self> {
        let block = |block| inits.chunks(RUN_YEARS).skip(block).step_by(INNER_BLOCKS).flatten();
        let split = |at| Self::hiding(block(at).copied().collect(), WITHHELD_MONTHS);
        (0..INNER_BLOCKS).filter_map(split).collect()
    }

    #[inline]
    pub fn sees(&self, month: Month) -> bool {
        let place = usize::try_from(month - self.origins[0]);
        !place.is_ok_and(|place| self.hidden.get(place) == Some(&true))
    }
}
