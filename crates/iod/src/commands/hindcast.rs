use std::collections::BTreeMap;

use api::Reply;
use api::reply::{Hindcasts, Pagination};
use climate::{InitSelection, Location, Predictand, TargetSelection, Years};
use evaluation::{Filter, ForecastSystem, List};
use pipeline::{Forecast, Method, ObservedIndex, Plan, Protocol};

use crate::exceedance::ExceedanceArgs;
use crate::output::Output;
use crate::progress;
use crate::source::{Source, warn_of_left_out};

/// Forecast past years, each without the months that it is scored on
#[derive(clap::Args)]
pub struct Hindcast {
    #[command(flatten)]
    source: Source,
    /// The last observed months, such as 4, 2-4 or 11-2,7 [default: all]
    #[arg(long, value_name = "MONTHS")]
    init: Option<InitSelection>,
    /// Months and seasons, such as 5-11 or SON,OND [default: all]
    #[arg(long)]
    targets: Option<TargetSelection>,
    /// Forecast only from the inits of these years, such as 1982-2018. Training uses all years
    #[arg(long, value_name = "YEARS")]
    verify: Option<Years>,
    /// blend, one of its members, paper, screened, persistence or climatology
    #[arg(long, default_value_t)]
    method: Method,
    /// Further methods to fit in the same folds, such as persistence,climatology
    #[arg(long, value_name = "METHODS", value_delimiter = ',')]
    beside: Vec<Method>,
    /// nested or retroactive; or, in sample, paper, paper-70 or paper-80
    #[arg(long, default_value_t)]
    protocol: Protocol,
    #[command(flatten)]
    exceedance: ExceedanceArgs,
    #[command(flatten)]
    options: runtime::ForecastArgs,
    #[command(flatten)]
    output: Output,
}

impl Hindcast {
    pub fn run(self) -> anyhow::Result<()> {
        let destination = self.output.check(Hindcasts::FORMATS)?;
        let inputs = self.source.load(self.options.index.years)?;
        let plan = Plan {
            predictands: self.source.predictands(&inputs),
            beside: self.beside,
            protocol: self.protocol,
            inits: self.init.unwrap_or_default(),
            targets: self.targets.unwrap_or_default(),
            verify: self.verify,
            ..Plan::hindcast(self.options.settings(), self.method)
        };
        self.exceedance.check(&plan.predictands)?;
        let methods = plan.methods();
        let run = self.source.start(&inputs, plan)?;
        warn_of_left_out(run.left_out());
        let fitted = progress::execute(&run)?;
        let mut forecasts: BTreeMap<Predictand, Vec<Forecast>> = BTreeMap::new();
        for forecast in fitted.into_iter().flat_map(|fold| fold.forecasts) {
            forecasts.entry(forecast.predictand).or_default().push(forecast);
        }

        let in_order = Filter { methods: Some(List(methods.clone())), ..Filter::default() };
        let reply = |observed: &ObservedIndex| {
            let predictand = observed.index.predictand;
            let own = forecasts.remove(&predictand).unwrap_or_default();
            let record = predictand.place().and_then(|place| inputs.rain.get(&*place));
            let available = ForecastSystem::all_in(&own);
            for method in
                methods.iter().filter(|method| available.iter().all(|s| s.method != **method))
            {
                eprintln!(
                    "warning: {method} has no forecast of {predictand} for these inputs, inits and targets"
                );
            }
            Hindcasts {
                provenance: self.source.provenance(&observed.index),
                complete: true,
                available,
                page: Pagination::whole(own.len()),
                hindcasts: in_order.select(&own).into_iter().map(Into::into).collect(),
                position: record.and_then(|own| own.location.as_ref()).map(Location::centre),
            }
            .with_threshold(self.exceedance.of(predictand))
        };
        destination.write_all(run.plan().predictands.len(), run.observed().map(reply))
    }
}
