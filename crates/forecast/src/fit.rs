use std::cell::LazyCell;
use std::collections::BTreeMap;

use climate::{Lead, Target};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use verify::Distribution;

use crate::calibration::{climate_spread, departure, distribution};
use crate::cross_validation::{FamilyForecasts, NetworkCount};
use crate::family::{FitRequest, FitSettings};
use crate::{Contribution, Error, Fold, Method, Predictors, warming};

/// One forecast.
#[derive(Debug, Clone, PartialEq)]
pub struct Prediction {
    /// Of the departure from the fold's reference.
    pub distribution: Distribution,
    pub networks: NetworkCount,
}

/// A family's part in the blend. Weights that add up to less than 1 shrink it towards climatology.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Share {
    pub family: Method,
    pub weight: f64,
    /// The family's own forecast, as a departure from the reference.
    pub departure: f64,
}

/// The methods fitted in one fold.
#[derive(Debug)]
pub struct Fit<'a> {
    pub(crate) fold: &'a Fold,
    pub(crate) forecasts: BTreeMap<Method, FamilyForecasts>,
}

/// Fits each method once, however many others combine it. `leads` are those that are wanted.
pub fn fit<'a>(
    fold: &'a Fold,
    predictors: &Predictors,
    methods: &[Method],
    leads: &[Lead],
    settings: FitSettings,
) -> Result<Fit<'a>, Error> {
    let init_month = fold.init.calendar();
    let members = methods.iter().flat_map(|method| {
        let leads = method.leads_to_fit(init_month, leads);
        method.members().into_iter().map(move |member| (member, leads.clone()))
    });
    let asked = methods.iter().map(|method| (method.clone(), leads.to_vec()));
    let warming_weight: f64 = fold.inputs.predictand.boxes().iter().map(|own| own.weight).sum();
    let relative = LazyCell::new(|| (fold.relative(warming_weight), warming::forecast(fold)));
    let mut fitted = BTreeMap::new();
    for (method, wanted) in members.chain(asked) {
        if !fitted.contains_key(&method) {
            let (leads, system) = (&method.leads_to_fit(init_month, &wanted), method.system());
            let family = method.family();
            let forecast = |fold| {
                (family.forecast)(&FitRequest {
                    fold,
                    predictors,
                    leads,
                    settings,
                    system,
                    fitted: &fitted,
                })
            };
            let forecasts = if family.relative_sst && warming_weight != 0.0 {
                let (fold, warming) = &*relative;
                let mut forecasts = forecast(fold)?;
                forecasts.add(warming, |_| warming_weight);
                forecasts
            } else {
                forecast(fold)?
            };
            fitted.insert(method, forecasts);
        }
    }
    Ok(Fit { fold, forecasts: fitted })
}

impl Fit<'_> {
    pub fn fold(&self) -> &Fold {
        self.fold
    }

    /// `None` where the method has no forecast: it does not cover the target, or lacks an input.
    pub fn predict(&self, method: &Method, target: Target) -> Option<Prediction> {
        let forecasts = self.forecasts.get(method)?;
        let mut networks = NetworkCount::default();
        self.leads(target).for_each(|lead| networks += forecasts.networks[lead]);
        // Climatology is the yardstick of every skill score, so it stays one plain distribution.
        let distribution = match *method == Method::CLIMATOLOGY {
            true => Distribution::normal(
                departure(self.fold, self.fold.init, &forecasts.outer, target)?,
                climate_spread(self.fold, target, true)?,
            ),
            false => distribution(self.fold, forecasts, target)?,
        };
        Some(Prediction { distribution, networks })
    }

    /// The spread of the index itself around the reference.
    pub fn climate_spread(&self, target: Target) -> Option<f64> {
        climate_spread(self.fold, target, false)
    }

    /// What moves a forecast away from climatology, strongest first.
    pub fn explain(&self, method: &Method, target: Target) -> Vec<Contribution> {
        let per_month = 1.0 / target.months().count() as f64;
        let mut sums: BTreeMap<&str, f64> = BTreeMap::new();
        for part in self.leads(target).flat_map(|l| &self.forecasts[method].contributions[l]) {
            *sums.entry(&part.name).or_default() += per_month * part.value;
        }
        let mut contributions: Vec<Contribution> =
            sums.into_iter().map(Contribution::from).collect();
        contributions.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
        contributions
    }

    /// Each family's part in a blend.
    pub fn shares(&self, method: &Method, target: Target) -> Vec<Share> {
        let per_lead = 1.0 / self.leads(target).count() as f64;
        let mut weights: BTreeMap<&Method, f64> = BTreeMap::new();
        for (family, weight) in self.leads(target).flat_map(|l| &self.forecasts[method].weights[l])
        {
            *weights.entry(family).or_default() += per_lead * weight;
        }
        let share = |(family, weight): (&Method, f64)| {
            let departure =
                departure(self.fold, self.fold.init, &self.forecasts[family].outer, target)?;
            Some(Share { family: family.clone(), weight, departure })
        };
        weights.into_iter().filter_map(share).collect()
    }

    /// The leads of the target's months that are still to come.
    fn leads(&self, target: Target) -> impl Iterator<Item = Lead> {
        target.months().filter_map(|month| Lead::between(self.fold.init, month))
    }
}
