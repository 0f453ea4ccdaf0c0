//! One index's part of a run: its inputs, its folds, and its forecasts in each.

use climate::{Baseline, CalendarMonth, Inputs, Month, Predictand, Rescaling, Target};
use forecast::{Fit, Fold, Method, Prediction};
use rayon::prelude::*;
use verify::Distribution;

use crate::{
    Error, Explanation, Fitted, Forecast, InputUse, ObservedIndex, Plan, Span, index, usage,
    vetting,
};

#[derive(Debug, Clone)]
pub(crate) struct IndexRun {
    pub inputs: Inputs,
    pub uses: Vec<InputUse>,
    pub index: ObservedIndex,
    /// A series has none: it is forecast as it was given.
    baseline: Option<Baseline>,
    rescaling: Option<Rescaling>,
    /// The indices that it is the weighted sum of; none if it is fitted itself.
    pub parts: Vec<(f64, Predictand)>,
    /// The init of each fold, in ascending order.
    pub folds: Vec<Month>,
}

impl IndexRun {
    pub fn new(
        inputs: &Inputs,
        plan: &Plan,
        predictand: Predictand,
        parts: Vec<(f64, Predictand)>,
    ) -> Result<Self, Error> {
        let years = plan.settings.index.years;
        if plan.method == Method::PAPER && predictand != Predictand::DMI {
            return Err(Error::OnlyTheDmi);
        }
        let mut own = index::inputs_for(inputs, predictand)?;
        // Every fold copies its inputs, and has no use for these.
        (own.rain, own.coupled_boxes) = Default::default();
        let record = own.only(|month| {
            years.is_none_or(|years| years.contains(month))
                && plan.issue.is_none_or(|issue| month <= issue)
        });
        let first_year = plan.first_training_year(&record);
        let mut inputs = record.only(|month| first_year.is_none_or(|year| month.year() >= year));
        let mut folds = inputs.inits();
        let span = Span::of(&folds).ok_or(Error::NoData)?;
        if let Some(init) = plan.issue.filter(|init| !folds.contains(init)) {
            return Err(Error::NoInit { init, span });
        }
        check_systems(&inputs, &plan.method)?;

        let covered = |init: CalendarMonth| {
            let wanted = plan.leads(init);
            plan.method.leads(init).iter().any(|lead| wanted.contains(lead))
        };
        let inits: Vec<CalendarMonth> = plan.inits.iter().filter(|init| covered(*init)).collect();
        if inits.is_empty() {
            return Err(Error::NoTarget { method: plan.method.clone() });
        }
        let verified = |init: Month| plan.verify.is_none_or(|years| years.contains(init));
        folds.retain(|init| verified(*init) || plan.issue == Some(*init));
        folds.retain(|init| inits.contains(&init.calendar()));
        if folds.is_empty() && plan.verify.is_some() {
            return Err(Error::NothingToVerify(span));
        }

        let mut uses = usage::list(&inputs, &plan.method);
        if let Some(issue) = plan.issue {
            Fold::new(&inputs, plan.protocol, issue).ok_or(Error::TooFewYears(span))?;
            vetting::check_index(&inputs)?;
            vetting::drop_unusable(&mut inputs, &mut uses, issue);
        }
        let trainable = |init: &Month| Fold::new(&inputs, plan.protocol, *init).is_some();
        let folds: Vec<Month> = folds.into_par_iter().filter(trainable).collect();
        if folds.is_empty() {
            return Err(Error::TooFewYears(span));
        }
        let (index, baseline) =
            ObservedIndex::with_baseline(&record, predictand, plan.settings.index)?;
        let rescaling = Rescaling::of(predictand, &record.sst, plan.settings.index.detrend);
        Ok(Self { inputs, uses, index, baseline, rescaling, parts, folds })
    }

    pub fn predictand(&self) -> Predictand {
        self.inputs.predictand
    }

    /// `None` if `init` is not one of this index's folds.
    pub fn fold(&self, plan: &Plan, init: Month) -> Option<Fold> {
        self.folds.binary_search(&init).ok()?;
        Fold::new(&self.inputs, plan.protocol, init)
    }

    /// Adds the forecasts of `fit`, as values of the index.
    pub fn add_forecasts(&self, plan: &Plan, fit: &Fit, fitted: &mut Fitted) {
        let (predictand, init, fold) = (self.predictand(), fitted.init, fit.fold());
        let seen = |month| !plan.protocol.withholds(init, month);
        let scale = self.rescaling.as_ref().map_or(1.0, |rescaling| rescaling.factor(seen));
        let baseline = |month| self.baseline.as_ref().map_or(Some(0.0), |own| own.at(month));
        // The base period enters only here. It shifts forecast, reference and observation alike.
        let climate = |target: Target| {
            let reference = fold.reference(target)? - target.mean(baseline)?;
            Some((target, scale * reference, scale * fit.climate_spread(target)?))
        };
        let targets: Vec<_> = plan.targets_from(init).filter_map(climate).collect();
        for method in &plan.methods() {
            for &(target, reference, climate_spread) in &targets {
                let Some(Prediction { distribution, networks }) = fit.predict(method, target)
                else {
                    continue;
                };
                let Distribution { mean, spread, skew, .. } = distribution;
                let distribution = Distribution::skewed(scale * mean, scale * spread, skew);
                fitted.forecasts.push(Forecast {
                    predictand,
                    method: method.clone(),
                    protocol: plan.protocol,
                    in_sample: method.in_sample(plan.protocol, init),
                    init,
                    target,
                    distribution: distribution.shifted(reference),
                    observed: target.mean(|month| self.index.get(month)),
                    reference,
                    departure: distribution.mean,
                    climate_spread,
                    threshold: plan.threshold(predictand),
                    networks,
                });
                if plan.issue == Some(init) && *method == plan.method {
                    let (mut shares, mut drivers) =
                        (fit.shares(method, target), fit.explain(method, target));
                    shares.iter_mut().for_each(|share| share.departure *= scale);
                    drivers.iter_mut().for_each(|driver| driver.value *= scale);
                    fitted.explanations.push(Explanation { predictand, target, shares, drivers });
                }
            }
        }
    }
}

fn check_systems(inputs: &Inputs, method: &Method) -> Result<(), Error> {
    let lacking = match method.system() {
        Some(system) => !inputs.coupled.contains_key(system),
        None => *method == Method::COUPLED && inputs.coupled.is_empty(),
    };
    if !lacking {
        return Ok(());
    }
    let names: Vec<&str> = inputs.coupled.keys().map(String::as_str).collect();
    let given = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    Err(Error::NoSystem { method: method.clone(), given })
}
