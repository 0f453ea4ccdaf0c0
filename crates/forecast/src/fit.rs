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
    /// The spread of the index itself around the reference.
    pub climate_spread: f64,
    pub networks: NetworkCount,
    /// Strongest first.
    pub drivers: Vec<Driver>,
    pub shares: Vec<Share>,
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
        let leads = target.months().filter_map(|month| usize::try_from(month - fold.init - 1).ok());
        let per_month = 1.0 / target.months().count() as f64;
        let per_lead = 1.0 / leads.clone().count() as f64;

        let mut networks = NetworkCount::default();
        let mut pushes: BTreeMap<&str, f64> = BTreeMap::new();
        let mut weights: BTreeMap<&str, f64> = BTreeMap::new();
        for at in leads {
            networks += trial.networks[at];
            for driver in &trial.drivers[at] {
                *pushes.entry(&driver.name).or_default() += per_month * driver.push;
            }
            for share in &trial.shares[at] {
                *weights.entry(&share.family).or_default() += per_lead * share.weight;
            }
        }
        let mut drivers: Vec<Driver> =
            pushes.into_iter().map(|(name, push)| Driver { name: name.to_owned(), push }).collect();
        drivers.sort_by(|a, b| b.push.abs().total_cmp(&a.push.abs()));
        let share = |(family, weight): (&str, f64)| {
            let path = &self.trials.get(&family.parse().ok()?)?.outer;
            let departure = departure(fold, path, target);
            Some(Share { family: family.to_owned(), weight, departure: departure? })
        };
        Some(Prediction {
            departure: departure(fold, &trial.outer, target)?,
            spread: spread(fold, trial, target)?,
            climate_spread: climate_spread(fold, target)?,
            networks,
            drivers,
            shares: weights.into_iter().filter_map(share).collect(),
        })
    }
}
