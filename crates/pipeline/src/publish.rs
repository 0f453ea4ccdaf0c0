use climate::Predictand;
use verify::Case;

use crate::alert::Rule;
use crate::{
    Alert, Context, Error, Explanation, Fitted, Forecast, LeftOut, METHOD_VERSION, Outlook, Run,
    TargetOutlook, usage,
};

const RECENT_MONTHS: i32 = 24;

/// What a run issues.
#[derive(Debug, Clone, PartialEq)]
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
        for predictand in self.predictands() {
            match self.outlook(predictand, fitted) {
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
            TargetOutlook::new(forecast, &cases, why.copied())
        };
        let recent = run.index.months.iter().filter(|value| init - value.month < RECENT_MONTHS);
        let targets: Vec<TargetOutlook> = issued.iter().map(target).collect();
        let threshold = plan.threshold(predictand);
        let rule = predictand.index().zip(threshold).map(|(index, threshold)| Rule {
            index,
            threshold,
            observed: run.index.months.iter().map(|month| (month.month, month.value)).collect(),
        });
        Ok(Outlook {
            alert: rule.map(|rule| Alert::new(&rule, init, &issued, &hindcasts)),
            init,
            method: plan.method.clone(),
            method_version: METHOD_VERSION,
            protocol: plan.protocol,
            in_sample: forecasts.iter().any(|forecast| forecast.in_sample),
            members: plan.settings.members,
            seed: plan.settings.seed,
            index: run.index.index.clone(),
            threshold,
            inputs: used.uses.clone(),
            targets,
            recent: recent.cloned().collect(),
            context: Context::new(&run.inputs, &run.index, init),
        })
    }
}
