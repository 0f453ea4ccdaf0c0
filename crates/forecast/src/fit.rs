use std::collections::BTreeMap;

use climate::Target;

use crate::calibration::{climate_spread, departure, spread};
use crate::family::Job;
use crate::trial::Trial;
use crate::{Driver, Error, Fold, Method, NetworkCount, Predictors, Share};

#[derive(Debug, Clone, Copy)]
pub struct FitSettings {
    /// The size of each network ensemble.
    pub members: usize,
    pub seed: u64,
}

/// One forecast, in °C from the fold's reference.
#[derive(Debug, Clone, PartialEq)]
pub struct Prediction {
    pub departure: f64,
    pub spread: f64,
    pub networks: NetworkCount,
}

/// The methods fitted in one fold.
#[derive(Debug)]
pub struct Fit<'a> {
    fold: &'a Fold,
    trials: BTreeMap<Method, Trial>,
}

/// Fits each method once, however many others combine it. `leads` are those that are wanted.
pub fn fit<'a>(
    fold: &'a Fold,
    predictors: &Predictors,
    methods: &[Method],
    leads: &[usize],
    settings: FitSettings,
) -> Result<Fit<'a>, Error> {
    let calendar = fold.init.calendar();
    let members = methods.iter().flat_map(|method| {
        let leads = method.leads_to_fit(calendar, leads);
        method.members().into_iter().map(move |member| (member, leads.clone()))
    });
    let asked = methods.iter().map(|method| (method.clone(), leads.to_vec()));
    let mut trials = BTreeMap::new();
    for (method, wanted) in members.chain(asked) {
        if trials.contains_key(&method) {
            continue;
        }
        let leads = &method.leads_to_fit(calendar, &wanted);
        let job =
            Job { fold, predictors, leads, settings, system: method.system(), members: &trials };
        let trial = method.family().forecast(&job)?;
        trials.insert(method, trial);
    }
    Ok(Fit { fold, trials })
}

impl Fit<'_> {
    /// `None` where the method has no forecast: it does not cover the target, or lacks an input.
    ///
    /// A season is the mean of its months, so the two cannot contradict each other.
    pub fn predict(&self, method: &Method, target: Target) -> Option<Prediction> {
        let (fold, trial) = (self.fold, self.trials.get(method)?);
        let mut networks = NetworkCount::default();
        self.leads(target).for_each(|at| networks += trial.networks[at]);
        Some(Prediction {
            departure: departure(fold, &trial.outer, target)?,
            spread: spread(fold, trial, target)?,
            networks,
        })
    }

    /// The spread of the index itself around the reference.
    pub fn climate_spread(&self, target: Target) -> Option<f64> {
        climate_spread(self.fold, target)
    }

    /// What pushes a forecast, strongest first.
    pub fn drivers(&self, method: &Method, target: Target) -> Vec<Driver> {
        let per_month = 1.0 / target.months().count() as f64;
        let mut pushes: BTreeMap<&str, f64> = BTreeMap::new();
        for driver in self.leads(target).flat_map(|at| &self.trials[method].drivers[at]) {
            *pushes.entry(&driver.name).or_default() += per_month * driver.push;
        }
        let mut drivers: Vec<Driver> =
            pushes.into_iter().map(|(name, push)| Driver { name: name.to_owned(), push }).collect();
        drivers.sort_by(|a, b| b.push.abs().total_cmp(&a.push.abs()));
        drivers
    }

    /// Each family's part in a blend.
    pub fn shares(&self, method: &Method, target: Target) -> Vec<Share> {
        let per_lead = 1.0 / self.leads(target).count() as f64;
        let mut weights: BTreeMap<&Method, f64> = BTreeMap::new();
        for share in self.leads(target).flat_map(|at| &self.trials[method].shares[at]) {
            *weights.entry(&share.family).or_default() += per_lead * share.weight;
        }
        let share = |(family, weight): (&Method, f64)| {
            let departure = departure(self.fold, &self.trials[family].outer, target)?;
            Some(Share { family: family.clone(), weight, departure })
        };
        weights.into_iter().filter_map(share).collect()
    }

    /// The places in a path of the target's months that are still to come.
    fn leads(&self, target: Target) -> impl Iterator<Item = usize> {
        target.months().filter_map(|month| usize::try_from(month - self.fold.init - 1).ok())
    }
}
