//! What a person at the command line should know about their inputs before trusting a run.

use climate::{Inputs, Month};
use forecast::{Fold, MIN_TRAINING_YEARS};

use crate::{InputKind, InputStatus, InputUse, Run};

impl Run {
    /// `given` are the inputs that the run was made from.
    pub fn caveats(&self, given: &Inputs) -> Vec<String> {
        let main = self.main();
        let given = &given.for_predictand(main.predictand());
        let mut caveats = Vec::new();
        caveats.extend(self.lagging_index(given));
        caveats.extend(self.plan.first_training_year(given).map(|year| {
            format!("nothing before {year} is trained on, as ships were few; --years includes it")
        }));
        let span = crate::Span::of(&main.inputs.inits());
        caveats.extend(
            span.filter(|span| span.gaps > 0)
                .map(|span| format!("the SST and the index cover {span}")),
        );
        let newest =
            main.folds.last().and_then(|at| Fold::new(&main.inputs, self.plan.protocol, *at));
        for input in self.input_uses().iter().filter(|input| input.status == InputStatus::Used) {
            if newest.as_ref().is_some_and(|fold| !input.is_in(fold.inputs())) {
                let reason = main.folds.last().and_then(|at| no_start(&main.inputs, input, *at));
                let reason =
                    reason.unwrap_or(format!("has under {MIN_TRAINING_YEARS} training years"));
                caveats.push(format!("{} {reason}, so it is left out", input.name));
            }
        }
        if self.plan.issue.is_none() {
            let dry = self.rain.dry_seasons();
            caveats.extend(
                dry.map(|dry| format!("a season that is normally dry gets no forecast: {dry}")),
            );
        }
        caveats
    }

    /// Why the outlook does not start from the SST's newest month, if the index is the cause.
    fn lagging_index(&self, given: &Inputs) -> Option<String> {
        let years = self.plan.settings.index.years;
        let within = |month: &Month| years.is_none_or(|years| years.contains(*month));
        let init = self
            .plan
            .issue
            .filter(|init| given.inits().into_iter().rfind(within) == Some(*init))?;
        let newest = given.sst.field.months().rfind(within).filter(|newest| *newest > init)?;
        let product = given.target_product();
        Some(format!(
            "the SST runs to {newest}, but the index of {product} ends in {init}, so the outlook starts there"
        ))
    }
}

/// Some coupled systems start only in a few months of the year.
fn no_start(inputs: &Inputs, input: &InputUse, init: Month) -> Option<String> {
    let system = inputs.coupled.get(&input.name).filter(|_| input.kind == InputKind::Coupled)?;
    let month = init.calendar();
    let never = system.keys().all(|start| start.calendar() != month);
    never.then(|| format!("has no forecast with an init of {month}"))
}
