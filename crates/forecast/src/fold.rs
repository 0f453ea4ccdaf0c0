use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use climate::{AnomalyMaps, Departures, Field, Inputs, Lead, Month, Target};
use screening::MAX_LATITUDE;

use crate::model::TrainingData;
use crate::protocol::Protocol;
use crate::split::Split;

/// A period or an input with fewer training years than this is left out of a fold.
pub const MIN_TRAINING_YEARS: usize = 15;

/// All that the forecast from one init may see. The withheld months are not in it.
#[derive(Debug)]
pub struct Fold {
    pub(crate) init: Month,
    pub(crate) protocol: Protocol,
    pub(crate) inputs: Inputs,
    /// The series to forecast, as departures from the fold's own climatology and trend.
    pub(crate) target: Departures,
    /// The index as the SST gives it, likewise.
    pub(crate) sst_index: Departures,
    /// The outer split, then the inner ones.
    pub(crate) splits: Vec<Split>,
    maps: Mutex<BTreeMap<String, Arc<AnomalyMaps>>>,
}

impl Fold {
    /// `None` if `init` has no data or leaves too few training years.
    pub fn new(inputs: &Inputs, protocol: Protocol, init: Month) -> Option<Self> {
        let mut inputs = inputs.only(|month| !protocol.withholds(init, month));
        // A trend through a much longer published record would not be the SST's trend, and the
        // difference would pass for an anomaly.
        let sst_index = inputs.sst_index();
        let sst_starts = sst_index.months().next()?;
        inputs.observed.iter_mut().for_each(|index| index.values.retain(|m| m >= sst_starts));
        let all = TrainingData {
            init_month: init.calendar(),
            target: Departures::fit(&inputs.raw_target()),
            sst_index: Departures::fit(&sst_index),
            target_is_published: inputs.observed.is_some(),
        };
        let mut inits = inputs.inits();
        inits.retain(|month| month.calendar() == init.calendar());

        let outer = Split::outer(&all, init);
        let visible = |month| outer.training.target.get(month).is_some();
        let complete = |init: &Month| init.through(*init + Lead::LAST).all(visible);
        let training: Vec<Month> = inits.iter().copied().filter(complete).collect();
        if training.len() < MIN_TRAINING_YEARS || !inits.contains(&init) {
            return None;
        }
        let long_enough = |has: &dyn Fn(Month) -> bool| {
            training.iter().filter(|init| has(**init)).count() >= MIN_TRAINING_YEARS
        };
        inputs.sst_check.take_if(|sst| !long_enough(&|month| sst.field.get(month).is_some()));
        inputs.fields.retain(|_, field| long_enough(&|month| field.get(month).is_some()));
        inputs.series.retain(|_, series| long_enough(&|month| series.values.get(month).is_some()));
        inputs.coupled.retain(|_, system| long_enough(&|month| system.contains_key(&month)));

        inits.retain(|init| all.target.get(*init + 1).is_some());
        let splits = std::iter::once(outer).chain(Split::inner(&all, &inits)).collect();
        let TrainingData { target, sst_index, .. } = all;
        Some(Self { init, protocol, inputs, target, sst_index, splits, maps: Mutex::default() })
    }

    /// The fold's climatology and trend, in the units of the raw target.
    pub fn reference(&self, target: Target) -> Option<f64> {
        target.mean(|month| Some(self.target.line(month.calendar())?.at(month)))
    }

    /// The inputs that the fold kept.
    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    pub(crate) fn outer(&self) -> &Split {
        &self.splits[0]
    }

    pub(crate) fn inner(&self) -> &[Split] {
        &self.splits[1..]
    }

    /// The anomalies of one of the fold's fields in the init's calendar month, cached by its name.
    pub(crate) fn maps(&self, name: &str, field: &Field) -> Arc<AnomalyMaps> {
        let mut cache = self.maps.lock().expect("fitting anomalies does not panic");
        let fit = || Arc::new(AnomalyMaps::fit(field, self.init.calendar(), MAX_LATITUDE));
        Arc::clone(cache.entry(name.to_owned()).or_insert_with(fit))
    }
}
