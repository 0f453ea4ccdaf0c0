use climate::{Baseline, CalendarMonth, Inputs, Month, Target};
use forecast::{FitSettings, Fold, Method, Prediction, Predictors};
use rayon::prelude::*;

use crate::{
    Error, Explanation, Fitted, Forecast, InputUse, ObservedIndex, Plan, Screened, Span, usage,
    vetting,
};

/// A plan joined to its inputs.
#[derive(Debug, Clone)]
pub struct Run {
    pub(crate) plan: Plan,
    pub(crate) inputs: Inputs,
    uses: Vec<InputUse>,
    index: ObservedIndex,
    baseline: Baseline,
    folds: Vec<Month>,
}

impl Run {
    pub fn new(inputs: &Inputs, plan: Plan) -> Result<Self, Error> {
        plan.settings.check()?;
        let years = plan.settings.index.years;
        let record = inputs.for_predictand(plan.settings.index.predictand).only(|month| {
            years.is_none_or(|years| years.contains(month))
                && plan.issue.is_none_or(|issue| month <= issue)
        });
        let first_year = plan.first_training_year(&record);
        let mut inputs = record.only(|month| first_year.is_none_or(|year| month.year() >= year));
        let mut folds = inputs.inits();
        let span = Span::of(&folds).ok_or(Error::NoData)?;
        check_systems(&inputs, &plan.method)?;

        let covered = |init: CalendarMonth| {
            let wanted = plan.leads(init);
            plan.method.leads(init).iter().any(|lead| wanted.contains(lead))
        };
        let inits: Vec<CalendarMonth> = plan.inits.iter().filter(|init| covered(*init)).collect();
        if inits.is_empty() {
            return Err(Error::NoTarget { method: plan.method });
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
        let (index, baseline) = ObservedIndex::with_baseline(&record, plan.settings.index)?;
        Ok(Self { plan, inputs, uses, index, baseline, folds })
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn index(&self) -> &ObservedIndex {
        &self.index
    }

    /// Each input with its span, and whether the main method uses it.
    pub fn input_uses(&self) -> &[InputUse] {
        &self.uses
    }

    /// The init of each fold, in ascending order.
    pub fn folds(&self) -> &[Month] {
        &self.folds
    }

    /// Finds a fold's regions and predictor series. It is empty if no method needs them.
    pub fn screen(&self, init: Month) -> Result<Screened, Error> {
        Ok(Screened { init, predictors: self.predictors(&self.fold(init)?, init) })
    }

    /// Fits every method in the screened fold, and calibrates its forecasts.
    pub fn fit(&self, screened: &Screened) -> Result<Fitted, Error> {
        self.fit_fold(&self.fold(screened.init)?, screened.init, &screened.predictors)
    }

    /// Screens and fits every fold on the rayon pool, calling `done` after each.
    pub fn execute(&self, done: impl Fn() + Sync) -> Result<Vec<Fitted>, Error> {
        let both_steps = |init: &Month| {
            let fold = self.fold(*init)?;
            let fitted = self.fit_fold(&fold, *init, &self.predictors(&fold, *init));
            done();
            fitted
        };
        let fitted =
            self.folds.par_iter().with_max_len(1).map(both_steps).collect::<Result<Vec<_>, _>>()?;
        self.check_forecasts(&fitted)?;
        Ok(fitted)
    }

    /// Fails if the main method forecast nothing in any fold.
    pub fn check_forecasts(&self, fitted: &[Fitted]) -> Result<(), Error> {
        let mut forecasts = fitted.iter().flat_map(|fold| &fold.forecasts);
        if !forecasts.any(|forecast| forecast.method == self.plan.method) {
            let init = "any init that was asked for".to_owned();
            return Err(Error::NoForecast { method: self.plan.method.clone(), init });
        }
        Ok(())
    }

    fn fold(&self, init: Month) -> Result<Fold, Error> {
        Fold::new(&self.inputs, self.plan.protocol, init).ok_or(Error::NotAFold(init))
    }

    fn predictors(&self, fold: &Fold, init: Month) -> Predictors {
        let wanted = self.plan.leads(init.calendar());
        let screening = self.plan.methods().into_iter().filter(Method::screens);
        let leads = screening.map(|method| method.leads_to_fit(init.calendar(), &wanted));
        match leads.max_by_key(Vec::len) {
            Some(leads) => forecast::screen(fold, &leads, self.plan.settings.significance()),
            None => Predictors::default(),
        }
    }

    fn fit_fold(&self, fold: &Fold, init: Month, predictors: &Predictors) -> Result<Fitted, Error> {
        let (plan, methods) = (&self.plan, self.plan.methods());
        let settings = FitSettings { members: plan.settings.members, seed: plan.settings.seed };
        let fit =
            forecast::fit(fold, predictors, &methods, &plan.leads(init.calendar()), settings)?;
        let mut fitted = Fitted { init, forecasts: Vec::new(), explanations: Vec::new() };
        // The base period enters only here. It shifts forecast, reference and observation alike.
        let climate = |target: Target| {
            let reference =
                fold.reference(target)? - target.mean(|month| self.baseline.at(month))?;
            Some((target, reference, fit.climate_spread(target)?))
        };
        let targets: Vec<_> = plan.targets_from(init).filter_map(climate).collect();
        for method in &methods {
            for &(target, reference, climate_spread) in &targets {
                let Some(Prediction { distribution, networks }) = fit.predict(method, target)
                else {
                    continue;
                };
                fitted.forecasts.push(Forecast {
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
                    threshold: plan.settings.threshold,
                    networks,
                });
                if plan.issue == Some(init) && *method == plan.method {
                    let (shares, drivers) =
                        (fit.shares(method, target), fit.explain(method, target));
                    fitted.explanations.push(Explanation { target, shares, drivers });
                }
            }
        }
        Ok(fitted)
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
