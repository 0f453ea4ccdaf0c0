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
    /// How many months after each origin are hidden from training.
    hidden_months: i32,
}

impl Split {
    /// The fold's own forecast. Under the paper's protocols this alone leaves its year out.
    pub fn outer(init: Month) -> Self {
        Self { origins: vec![init], hidden_months: LEADS as i32 }
    }

    /// The blocks whose errors choose layers, weights and spread. Each init is in one.
    pub fn inner(inits: &[Month]) -> Vec<Self> {
        let block = |block| inits.chunks(RUN_YEARS).skip(block).step_by(INNER_BLOCKS).flatten();
        (0..INNER_BLOCKS)
            .map(|at| Self {
                origins: block(at).copied().collect(),
                hidden_months: WITHHELD_MONTHS,
            })
            .filter(|split| !split.origins.is_empty())
            .collect()
    }

    pub fn sees(&self, month: Month) -> bool {
        let earlier = self.origins.partition_point(|origin| *origin < month);
        earlier == 0 || month - self.origins[earlier - 1] > self.hidden_months
    }
}
