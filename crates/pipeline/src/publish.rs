use verify::Case;

use crate::alert::Rule;
use crate::{
    Alert, Context, Error, Explanation, Fitted, Forecast, METHOD_VERSION, Outlook, Run,
    TargetOutlook, usage,
};

const RECENT_MONTHS: i32 = 24;

impl Run {
    /// The outlook, with each target's skill in the other folds. `fitted` holds all of the run's
    /// folds, in any order.
    pub fn publish(&self, fitted: &[Fitted]) -> Result<Outlook, Error> {
        let plan = &self.plan;
        let init = plan.issue.ok_or(Error::NoOutlook)?;
        let mut forecasts: Vec<&Forecast> =
            fitted.iter().flat_map(|fold| &fold.forecasts).collect();
        forecasts.retain(|forecast| forecast.method == plan.method);
        // A year in which an input was absent says little about an outlook that has it.
        forecasts.retain(|forecast| usage::had_all(&self.inputs, self.input_uses(), forecast.init));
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
            let why = explanations.iter().find(|why| why.target == forecast.target);
            TargetOutlook::new(forecast, &cases, why.copied())
        };
        let recent = self.index().months.iter().filter(|value| init - value.month < RECENT_MONTHS);
        let targets: Vec<TargetOutlook> = issued.iter().map(target).collect();
        let rule = Rule {
            predictand: self.inputs.predictand,
            threshold: plan.settings.threshold,
            observed: self.index().months.iter().map(|month| (month.month, month.value)).collect(),
        };
        Ok(Outlook {
            alert: Alert::new(&rule, init, &issued, &hindcasts),
            init,
            method: plan.method.clone(),
            method_version: METHOD_VERSION,
            protocol: plan.protocol,
            in_sample: forecasts.iter().any(|forecast| forecast.in_sample),
            members: plan.settings.members,
            seed: plan.settings.seed,
            index: self.index().index.clone(),
            threshold: plan.settings.threshold,
            inputs: self.input_uses().to_vec(),
            targets,
            recent: recent.cloned().collect(),
            context: Context::new(&self.inputs, self.index(), init),
        })
    }
}
