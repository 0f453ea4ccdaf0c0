use std::collections::{BTreeMap, BTreeSet};

use climate::{Inputs, Month, Predictand};
use forecast::{Fit, FitSettings, Fold, Method, Predictors};
use rayon::prelude::*;

use crate::index_run::IndexRun;
use crate::rain::RainRun;
use crate::{Error, Fitted, InputUse, ObservedIndex, Plan, Screened};

/// A plan joined to its inputs.
#[derive(Debug, Clone)]
pub struct Run {
    pub(crate) plan: Plan,
    /// Each index that a predictand needs, once. There is at least one.
    pub(crate) indices: Vec<IndexRun>,
    pub(crate) rain: RainRun,
    left_out: Vec<LeftOut>,
    folds: Vec<Month>,
}

/// A predictand that cannot be forecast. It holds up no other.
#[derive(Debug, Clone, PartialEq)]
pub struct LeftOut {
    pub predictand: Predictand,
    pub reason: String,
}

type Folds = BTreeMap<Predictand, Fold>;

impl Run {
    /// Fails only if none of the plan's predictands can be forecast, with the first one's reason.
    pub fn new(inputs: &Inputs, plan: Plan) -> Result<Self, Error> {
        plan.check()?;
        let published_dmi = inputs.predictand == Predictand::DMI && inputs.observed.is_some();
        let needs = |predictand: Predictand| {
            let with_parts = |own: Predictand| {
                [own].into_iter().chain(own.parts(published_dmi).into_iter().map(|(_, part)| part))
            };
            Vec::from_iter(predictand.needs().into_iter().flat_map(with_parts))
        };
        let mut seen = BTreeSet::new();
        let needed = plan.predictands.iter().flat_map(|predictand| needs(*predictand));
        let (mut indices, mut failures) = (Vec::new(), Vec::new());
        for needed in needed.filter(|needed| seen.insert(*needed)) {
            match IndexRun::new(inputs, &plan, needed, needed.parts(published_dmi)) {
                Ok(index) => indices.push(index),
                Err(error) => failures.push((needed, error)),
            }
        }
        let (rain, without_rain) = RainRun::new(inputs, &plan);
        failures.extend(without_rain);
        let left_out = |&predictand: &Predictand| {
            let needs = needs(predictand);
            let holds_up = |failed: &Predictand| *failed == predictand || needs.contains(failed);
            let (_, error) = failures.iter().find(|(failed, _)| holds_up(failed))?;
            Some(LeftOut { predictand, reason: error.to_string() })
        };
        let left_out: Vec<LeftOut> = plan.predictands.iter().filter_map(left_out).collect();
        if left_out.len() == plan.predictands.len() {
            return Err(failures.swap_remove(0).1);
        }
        let folds = BTreeSet::from_iter(indices.iter().flat_map(|index| &index.folds).copied());
        Ok(Self { plan, indices, rain, left_out, folds: Vec::from_iter(folds) })
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    /// The plan's predictands that are not left out.
    pub fn predictands(&self) -> impl Iterator<Item = Predictand> {
        let kept = |own: &Predictand| self.left_out.iter().all(|out| out.predictand != *own);
        self.plan.predictands.iter().copied().filter(kept)
    }

    /// The record of each predictand.
    pub fn observed(&self) -> impl Iterator<Item = &ObservedIndex> {
        self.predictands().filter_map(|predictand| match predictand.place() {
            Some(place) => self.rain.observed(place),
            None => Some(&self.index_run(predictand)?.index),
        })
    }

    /// The record of the main index.
    pub fn index(&self) -> &ObservedIndex {
        &self.main().index
    }

    /// Each input with its span, and whether the main method uses it for the main index.
    pub fn input_uses(&self) -> &[InputUse] {
        &self.fitted_for(self.main()).uses
    }

    /// The init of each fold, in ascending order.
    pub fn folds(&self) -> &[Month] {
        &self.folds
    }

    /// Finds a fold's regions and predictor series. They are empty if no method needs them.
    pub fn screen(&self, init: Month) -> Result<Screened, Error> {
        Ok(self.screen_folds(&self.folds_at(init)?, init))
    }

    /// Fits every method in the screened fold, and calibrates its forecasts.
    pub fn fit(&self, screened: &Screened) -> Result<Fitted, Error> {
        self.fit_folds(&self.folds_at(screened.init)?, screened)
    }

    /// Screens and fits every fold on the rayon pool, calling `done` after each.
    pub fn execute(&self, done: impl Fn() + Sync) -> Result<Vec<Fitted>, Error> {
        let both_steps = |init: &Month| {
            let folds = self.folds_at(*init)?;
            let fitted = self.fit_folds(&folds, &self.screen_folds(&folds, *init));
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
        if forecasts.any(|forecast| forecast.method == self.plan.method) {
            return Ok(());
        }
        let init = "any init that was asked for".to_owned();
        match self.rain.dry_seasons() {
            // An outlook has something to say of a dry season.
            Some(_) if self.plan.issue.is_some() => Ok(()),
            Some(dry) => Err(Error::DrySeasons(dry)),
            None => Err(Error::NoForecast { method: self.plan.method.clone(), init }),
        }
    }

    pub(crate) fn index_run(&self, predictand: Predictand) -> Option<&IndexRun> {
        self.indices.iter().find(|index| index.predictand() == predictand)
    }

    pub(crate) fn main(&self) -> &IndexRun {
        let main = Predictand::main_of(&Vec::from_iter(self.predictands()));
        self.index_run(main.needs()[0]).expect("a predictand that is not left out has its indices")
    }

    /// The index whose inputs stand for those of `index`: itself, or the first of its parts.
    pub(crate) fn fitted_for<'a>(&'a self, index: &'a IndexRun) -> &'a IndexRun {
        index.parts.first().and_then(|(_, part)| self.index_run(*part)).unwrap_or(index)
    }

    /// The fold of each index that can be forecast from `init`.
    fn folds_at(&self, init: Month) -> Result<Folds, Error> {
        let fold = |index: &IndexRun| Some((index.predictand(), index.fold(&self.plan, init)?));
        let folds: Folds = self.indices.iter().filter_map(fold).collect();
        if folds.is_empty() { Err(Error::NotAFold(init)) } else { Ok(folds) }
    }

    fn screen_folds(&self, folds: &Folds, init: Month) -> Screened {
        let wanted = self.plan.leads(init.calendar());
        let screening = self.plan.methods().into_iter().filter(Method::screens);
        let leads = screening.map(|method| method.leads_to_fit(init.calendar(), &wanted));
        let leads = leads.max_by_key(Vec::len);
        let screen = |fold| match &leads {
            Some(leads) => forecast::screen(fold, leads, self.plan.settings.significance()),
            None => Predictors::default(),
        };
        // A sum of other indices is screened only for its survey.
        let wanted = self
            .indices
            .iter()
            .filter(|own| own.parts.is_empty() || own.predictand() == self.main().predictand());
        let predictors = wanted.filter_map(|own| {
            Some((own.predictand().to_string(), screen(folds.get(&own.predictand())?)))
        });
        Screened { init, predictors: predictors.collect() }
    }

    fn fit_folds(&self, folds: &Folds, screened: &Screened) -> Result<Fitted, Error> {
        let (plan, init) = (&self.plan, screened.init);
        let leads = plan.leads(init.calendar());
        let settings = FitSettings { members: plan.settings.members, seed: plan.settings.seed };
        let mut fits: BTreeMap<Predictand, Fit> = BTreeMap::new();
        let present =
            self.indices.iter().filter_map(|own| Some((own, folds.get(&own.predictand())?)));
        let (fitted_alone, sums): (Vec<_>, Vec<_>) =
            present.partition(|(own, _)| own.parts.is_empty());
        for (index, fold) in fitted_alone {
            let predictand = index.predictand();
            let predictors =
                screened.predictors.get(&predictand.to_string()).ok_or(Error::NotAFold(init))?;
            let mut methods = plan.methods();
            methods.retain(|method| *method != Method::PAPER || predictand == Predictand::DMI);
            fits.insert(predictand, forecast::fit(fold, predictors, &methods, &leads, settings)?);
        }
        for (index, fold) in sums {
            let part = |(weight, part): &(f64, Predictand)| Some((*weight, fits.get(part)?));
            if let Some(parts) = index.parts.iter().map(part).collect::<Option<Vec<_>>>() {
                fits.insert(index.predictand(), Fit::weighted_sum(fold, &parts));
            }
        }

        // `fits` now holds every index that a predictand needs, with its inner splits' forecasts.
        let mut fitted = Fitted { init, forecasts: Vec::new(), explanations: Vec::new() };
        for index in self.indices.iter().filter(|own| plan.predictands.contains(&own.predictand()))
        {
            if let Some(fit) = fits.get(&index.predictand()) {
                index.add_forecasts(plan, fit, &mut fitted);
            }
        }
        self.rain.add_forecasts(plan, &fits, &mut fitted);
        Ok(fitted)
    }
}
