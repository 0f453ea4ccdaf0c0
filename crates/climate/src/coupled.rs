//! The forecasts of coupled systems.

use std::collections::BTreeMap;

use crate::{Month, Predictand, Series};

/// One system's ensemble means by init and then by target month, in any units and with drift.
pub type CoupledForecasts = BTreeMap<Month, Series>;

/// All that one system's files gave.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CoupledSystem {
    /// Forecasts that were given as the index itself.
    pub index: CoupledForecasts,
    /// The mean SST of each box, by its name, from forecasts that were given as maps.
    pub boxes: BTreeMap<String, CoupledForecasts>,
}

impl CoupledSystem {
    /// The weighted sum of a predictand's boxes, and then the forecasts of the index itself.
    pub fn forecasts(&self, predictand: Predictand) -> CoupledForecasts {
        let of_box = |name: &str, init: &Month| self.boxes.get(name)?.get(init).cloned();
        let sum = |init: &Month| {
            let terms = predictand
                .boxes()
                .iter()
                .map(|b| (b.weight, of_box(b.name, init).unwrap_or_default()));
            Some((*init, Series::weighted_sum(terms))).filter(|(_, sum)| !sum.is_empty())
        };
        let inits = predictand
            .boxes()
            .first()
            .and_then(|first| self.boxes.get(first.name))
            .into_iter()
            .flat_map(BTreeMap::keys);
        inits.filter_map(sum).chain(self.index.clone()).collect()
    }

    pub fn retain(&mut self, keep: impl Fn(Month) -> bool) {
        for forecasts in self.boxes.values_mut().chain([&mut self.index]) {
            forecasts.retain(|init, _| keep(*init));
        }
    }
}
