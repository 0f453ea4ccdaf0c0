use std::collections::BTreeMap;

use climate::{Month, Name, Predictand};
use verify::{Bootstrap, Case};

use crate::alert::Rule;
use crate::index_run::IndexRun;
use crate::{
    Alert, Context, Error, Explanation, Fitted, Forecast, LeftOut, METHOD_VERSION, ObservedIndex,
    Outlook, Run, TargetOutlook, usage,
};

const RECENT_MONTHS: i32 = 24;

/// What a run issues.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Publication {
    /// In the order of the plan's predictands.
    pub outlooks: Vec<Outlook>,
    pub left_out: Vec<LeftOut>,
}

impl Run {
    /// An outlook for each predictand. Fails only if none has one, with the first one's reason.
    pub fn publish(&self, fitted: &[Fitted]) -> Result<Publication, Error> {
        let (mut outlooks, mut left_out, mut first_error) =
            (Vec::new(), self.left_out().to_vec(), None);
        self.plan.issue.ok_or(Error::NoOutlook)?;
        let mut rain = self.rain_outlooks(fitted);
        for predictand in self.predictands() {
            let outlook = match predictand.place() {
                Some(place) => rain.remove(&place).ok_or(Error::ShortRain(place)),
                None => self.outlook(predictand, fitted),
            };
            match outlook {
                Ok(outlook) => outlooks.push(outlook),
                Err(error) => {
                    left_out.push(LeftOut { predictand, reason: error.to_string() });
                    first_error.get_or_insert(error);
                }
            }
        }
        match first_error {
            Some(error) if outlooks.is_empty() => Err(error),
            _ => Ok(Publication { outlooks, left_out }),
        }
    }

    /// One index's outlook, with each target's skill in the other folds. `fitted` holds all of the run's
    /// folds, in any order.
    pub fn outlook(&self, predictand: Predictand, fitted: &[Fitted]) -> Result<Outlook, Error> {
        let run = self.index_run(predictand).ok_or(Error::NotInRun(predictand))?;
        let (plan, used) = (&self.plan, self.fitted_for(run));
        let init = plan.issue.ok_or(Error::NoOutlook)?;
        let mut forecasts: Vec<&Forecast> =
            fitted.iter().flat_map(|fold| &fold.forecasts).collect();
        forecasts
            .retain(|forecast| forecast.predictand == predictand && forecast.method == plan.method);
        // A year in which an input was absent says little about an outlook that has it.
        forecasts.retain(|forecast| usage::had_all(&used.inputs, &used.uses, forecast.init));
        forecasts.sort_by_key(|forecast| (forecast.init, forecast.target));
        let (issued, hindcasts): (Vec<&Forecast>, Vec<&Forecast>) =
            forecasts.iter().partition(|forecast| forecast.init == init);
        if issued.is_empty() {
            return Err(Error::NoForecast { method: plan.method.clone(), init: init.to_string() });
        }

        let explanations: Vec<&Explanation> = fitted.iter().flat_map(|f| &f.explanations).collect();
        let target = |forecast: &&Forecast| {
            let alike =
                hindcasts.iter().filter(|h| h.target.calendar() == forecast.target.calendar());
            let cases: Vec<Case> = alike.filter_map(|hindcast| hindcast.case()).collect();
            let why = explanations
                .iter()
                .find(|why| (why.predictand, why.target) == (predictand, forecast.target));
            TargetOutlook::new(forecast, verify::skill(&cases, &Bootstrap::default()), why.copied())
        };
        let threshold = plan.threshold(predictand);
        let rule = predictand.index().zip(threshold).map(|(index, threshold)| Rule {
            index,
            threshold,
            observed: run.index.months.iter().map(|month| (month.month, month.value)).collect(),
        });
        Ok(Outlook {
            alert: rule.map(|rule| Alert::new(&rule, init, &issued, &hindcasts)),
            in_sample: forecasts.iter().any(|forecast| forecast.in_sample),
            targets: issued.iter().map(target).collect(),
            ..self.blank_outlook(
                init,
                used,
                &run.index,
                Context::new(&run.inputs, &run.index, init),
            )
        })
    }

    /// The outlook of each place that has one.
    fn rain_outlooks(&self, fitted: &[Fitted]) -> BTreeMap<Name, Outlook> {
        let issue = fitted.iter().find(|fold| Some(fold.init) == self.plan.issue);
        let ocean = self.index_run(Predictand::WEST).filter(|_| !self.rain.is_empty());
        let Some((issue, ocean)) = issue.zip(ocean) else { return BTreeMap::new() };
        let used = self.fitted_for(ocean);
        let comparable = |fold: &&Fitted| {
            fold.init != issue.init && usage::had_all(&used.inputs, &used.uses, fold.init)
        };
        // The analogue years are those of an index.
        let context = Context {
            analogues: Vec::new(),
            ..Context::new(&ocean.inputs, &ocean.index, issue.init)
        };
        let blank =
            |place: &ObservedIndex| self.blank_outlook(issue.init, used, place, context.clone());
        self.rain.outlooks(
            &self.plan,
            issue,
            &Vec::from_iter(fitted.iter().filter(comparable)),
            blank,
        )
    }

    /// An outlook of `observed` from the inputs of `run`, with no targets yet.
    fn blank_outlook(
        &self,
        init: Month,
        run: &IndexRun,
        observed: &ObservedIndex,
        context: Context,
    ) -> Outlook {
        let plan = &self.plan;
        let recent = observed.months.iter().filter(|value| init - value.month < RECENT_MONTHS);
        Outlook {
            init,
            method: plan.method.clone(),
            method_version: METHOD_VERSION,
            protocol: plan.protocol,
            in_sample: plan.method.in_sample(plan.protocol, init),
            members: plan.settings.members,
            seed: plan.settings.seed,
            index: observed.index.clone(),
            threshold: plan.threshold(observed.index.predictand),
            inputs: run.uses.clone(),
            targets: Vec::new(),
            recent: recent.cloned().collect(),
            context,
            alert: None,
            place: None,
        }
    }
}
