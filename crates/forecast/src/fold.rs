use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use climate::{
    AnomalyMaps, CalendarMonth, Departures, Field, Inputs, LatLonBox, Lead, Month, Series, Target,
};
use screening::MAX_LATITUDE;

use crate::model::TrainingData;
use crate::priors::Priors;
use crate::protocol::Protocol;
use crate::split::Split;

/// A period or an input with fewer training years than this is left out of a fold.
pub const MIN_TRAINING_YEARS: usize = 15;

/// The ocean that is mostly free of ice.
const GLOBAL_OCEAN: LatLonBox = LatLonBox::new(-60.0, 60.0, 0.0, 360.0);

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
    maps: Arc<Mutex<BTreeMap<String, Arc<AnomalyMaps>>>>,
    global_mean_sst: OnceLock<Series>,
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
            split: 0,
            init_month: init.calendar(),
            target: Departures::fit(&inputs.raw_target()),
            sst_index: Departures::fit(&sst_index),
            target_is_published: inputs.target_is_published(),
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
        let (maps, global_mean_sst) = Default::default();
        Some(Self { init, protocol, inputs, target, sst_index, splits, maps, global_mean_sst })
    }

    /// The same fold for the index minus `weight` times the global mean SST.
    pub(crate) fn relative(&self, weight: f64) -> Self {
        let less_global = |raw| {
            Departures::fit(&Series::weighted_sum([
                (1.0, raw),
                (-weight, self.global_mean_sst().clone()),
            ]))
        };
        let (target, sst_index) =
            (less_global(self.inputs.raw_target()), less_global(self.inputs.sst_index()));
        Self {
            inputs: self.inputs.clone(),
            splits: self
                .splits
                .iter()
                .map(|split| split.with_series(&target, &sst_index))
                .collect(),
            target,
            sst_index,
            maps: Arc::clone(&self.maps),
            global_mean_sst: self.global_mean_sst.clone(),
            ..*self
        }
    }

    /// The fold's climatology and trend, in the units of the raw target.
    pub fn reference(&self, target: Target) -> Option<f64> {
        target.mean(|month| Some(self.target.line(month.calendar())?.at(month)))
    }

    /// The inputs that the fold kept.
    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    pub(crate) fn priors(&self) -> Priors {
        Priors::of(self.inputs.predictand)
    }

    pub(crate) fn outer(&self) -> &Split {
        &self.splits[0]
    }

    pub(crate) fn inner(&self) -> &[Split] {
        &self.splits[1..]
    }

    /// The mean SST anomaly of 60°S–60°N, or of as much of that as the grid has. Winds answer to
    /// differences of SST, so the blend's families take the SST relative to this, and a warming of
    /// the whole ocean does not move a difference such as the DMI.
    pub(crate) fn global_mean_sst(&self) -> &Series {
        self.global_mean_sst.get_or_init(|| {
            let field = &self.inputs.sst.field;
            let weights = field.grid().weights(&GLOBAL_OCEAN);
            let of_month = |month| {
                let maps = AnomalyMaps::fit(field, month, GLOBAL_OCEAN.north);
                let means = maps.mean(&weights).into_iter().flatten().map(f64::from);
                maps.months().iter().copied().zip(means).collect::<Vec<_>>()
            };
            CalendarMonth::all().flat_map(of_month).collect()
        })
    }

    /// The anomalies of one of the fold's fields in the init's calendar month, cached by its name.
    pub(crate) fn maps(&self, name: &str, field: &Field) -> Arc<AnomalyMaps> {
        let mut cache = self.maps.lock().expect("fitting anomalies does not panic");
        let fit = || Arc::new(AnomalyMaps::fit(field, self.init.calendar(), MAX_LATITUDE));
        Arc::clone(cache.entry(name.to_owned()).or_insert_with(fit))
    }
}
