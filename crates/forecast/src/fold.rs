use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use climate::{AnomalyMaps, CalendarMonth, Departures, Field, Inputs, LEADS, Month, Target};
use screening::MAX_LATITUDE;

use crate::Protocol;
use crate::split::Split;

/// A period or an input with fewer training years than this is left out of a fold.
pub const MIN_TRAINING_YEARS: usize = 15;

/// Training rows: each init, and the departure that followed it.
pub(crate) type Rows = Vec<(Month, f64)>;

/// All that the forecast from one init may see. The withheld months are not in it.
#[derive(Debug)]
pub struct Fold {
    pub(crate) init: Month,
    pub(crate) protocol: Protocol,
    pub(crate) inputs: Inputs,
    /// The index, as departures from the fold's own climatology and trend.
    pub(crate) target: Departures,
    /// The SST's own DMI, likewise. It is the target unless a published one is given.
    pub(crate) own_dmi: Departures,
    /// The fold's own forecast, then the inner blocks.
    splits: Vec<Split>,
    maps: Mutex<BTreeMap<(String, CalendarMonth), Arc<AnomalyMaps>>>,
}

impl Fold {
    /// `None` if `init` has no data or leaves too few training years.
    pub fn new(inputs: &Inputs, protocol: Protocol, init: Month) -> Option<Self> {
        let mut inputs = inputs.only(|month| !protocol.withholds(init, month));
        // A line through a much longer published record would not be the SST's line, and the
        // difference would pass for an anomaly.
        let sst_starts = *inputs.sst.poles.keys().next()?;
        inputs.observed.iter_mut().for_each(|dmi| dmi.values.retain(|month| month >= sst_starts));
        let target = Departures::fit(&inputs.raw_target());
        let mut inits = inputs.inits();
        inits.retain(|month| month.calendar() == init.calendar());

        let outer = Split::outer(init);
        let trains = |month| outer.sees(month) && target.get(month).is_some();
        let complete = |init: &Month| init.through(*init + LEADS as i32).all(trains);
        let training: Vec<Month> = inits.iter().copied().filter(complete).collect();
        if training.len() < MIN_TRAINING_YEARS || !inits.contains(&init) {
            return None;
        }
        let long_enough = |has: &dyn Fn(Month) -> bool| {
            training.iter().filter(|init| has(**init)).count() >= MIN_TRAINING_YEARS
        };
        inputs.sst_check.take_if(|sst| !long_enough(&|month| sst.poles.contains_key(&month)));
        inputs.fields.retain(|_, field| long_enough(&|month| field.get(month).is_some()));
        inputs.series.retain(|_, series| long_enough(&|month| series.values.get(month).is_some()));
        inputs.coupled.retain(|_, system| long_enough(&|month| system.contains_key(&month)));

        inits.retain(|init| target.get(*init + 1).is_some());
        let splits = std::iter::once(outer).chain(Split::inner(&inits)).collect();
        let own_dmi = Departures::fit(&inputs.sst.gradient());
        Some(Self { init, protocol, inputs, target, own_dmi, splits, maps: Mutex::default() })
    }

    /// The fold's climatology and trend, in the units of the raw target.
    pub fn reference(&self, target: Target) -> Option<f64> {
        target.mean(|month| Some(self.target.line(month.calendar())?.at(month)))
    }

    /// The inputs that the fold kept.
    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// The inits of the fold's calendar month and of the months either side, in ascending order.
    pub(crate) fn pooled_inits(&self) -> impl Iterator<Item = PooledInit> + '_ {
        self.own_dmi.iter().filter_map(|(init, _)| {
            match init.calendar().since(self.init.calendar()) {
                0 => Some(PooledInit { init, weight: 1.0 }),
                1 | 11 => Some(PooledInit { init, weight: 0.5 }),
                _ => None,
            }
        })
    }

    /// The fit for the fold's own forecast.
    pub(crate) fn outer(&self) -> Training<'_> {
        Training { fold: self, split: &self.splits[0], number: 0 }
    }

    /// The fit for the fold's own forecast, then one per inner block.
    pub(crate) fn trainings(&self) -> impl Iterator<Item = Training<'_>> + Clone {
        self.splits.iter().enumerate().map(|(number, split)| Training { fold: self, split, number })
    }

    /// The anomalies of `field`, one of the fold's inputs, kept under its name for other families.
    pub(crate) fn maps(&self, name: &str, field: &Field, month: CalendarMonth) -> Arc<AnomalyMaps> {
        let mut known = self.maps.lock().expect("fitting anomalies does not panic");
        let fit = || Arc::new(AnomalyMaps::fit(field, month, MAX_LATITUDE));
        Arc::clone(known.entry((name.to_owned(), month)).or_insert_with(fit))
    }
}

/// The neighbouring months behave much like the init month, so they lend it their rows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PooledInit {
    pub init: Month,
    pub weight: f64,
}

/// One fit within a fold: the rows that it may train on, and the inits to forecast from.
#[derive(Clone, Copy)]
pub(crate) struct Training<'a> {
    pub fold: &'a Fold,
    split: &'a Split,
    /// 0 for the fold's own forecast.
    pub number: usize,
}

impl<'a> Training<'a> {
    pub fn origins(&self) -> &'a [Month] {
        &self.split.origins
    }

    pub fn is_outer(&self) -> bool {
        self.number == 0
    }

    /// A value, if this fit may train on its month.
    pub fn seen(&self, series: &Departures, month: Month) -> Option<f64> {
        series.get(month).filter(|_| self.split.sees(month))
    }

    /// Each training init of the fold's calendar month, with the departure `lead` months later.
    pub fn rows(&self, lead: usize) -> Rows {
        let target = &self.fold.target;
        let inits = target.of_calendar_month(self.fold.init.calendar());
        let inits = inits.map(|(init, _)| init).filter(|init| self.trains_on(*init, lead));
        inits.filter_map(|init| Some((init, target.get(init + lead as i32)?))).collect()
    }

    fn trains_on(&self, init: Month, lead: usize) -> bool {
        self.split.sees(init) && self.split.sees(init + lead as i32)
    }

    /// Whether a row helps to choose regions: under the paper's protocols, every row does.
    pub fn screens_on(&self, init: Month, lead: usize) -> bool {
        self.fold.protocol.in_sample() || self.trains_on(init, lead)
    }

    /// A random stream that depends only on the run's seed, the fold, the block and the target.
    pub fn seed(&self, run_seed: u64, lead: usize) -> u64 {
        let keys = [self.fold.init.ordinal() as u64, self.number as u64, lead as u64];
        keys.into_iter().fold(split_mix(run_seed), |seed, key| split_mix(seed ^ key))
    }
}

/// SplitMix64's output function (Steele, Lea and Flood 2014).
fn split_mix(seed: u64) -> u64 {
    let z = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
