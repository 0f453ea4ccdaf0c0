use std::collections::BTreeMap;

use api::Reply;
use api::reply::OutlookReply;
use chrono::{SubsecRound, Utc};
use climate::Month;
use evaluation::{Clock, DEFAULT_GRACE_DAYS, IssuedOutlook};
use pipeline::{Method, Outlook, Plan, Protocol, Publication};

use crate::exceedance::ExceedanceArgs;
use crate::output::Output;
use crate::progress;
use crate::source::{Source, warn_of_left_out};

/// Forecast the next nine months and seasons, each with its skill
#[derive(clap::Args)]
pub struct Forecast {
    #[command(flatten)]
    source: Source,
    /// The last observed month, such as 2018-04; by default the newest. Nothing later is used
    #[arg(long)]
    init: Option<Month>,
    /// blend, one of its members, paper, screened, persistence or climatology
    #[arg(long, default_value_t)]
    method: Method,
    /// The protocol of the hindcasts that give the skill
    #[arg(long, default_value_t)]
    protocol: Protocol,
    #[command(flatten)]
    exceedance: ExceedanceArgs,
    #[command(flatten)]
    options: runtime::ForecastArgs,
    #[command(flatten)]
    output: Output,
}

impl Forecast {
    pub fn run(self) -> anyhow::Result<()> {
        let destination = self.output.check(OutlookReply::FORMATS)?;
        let years = self.options.index.years;
        let inputs = self.source.load(years)?;
        let plan = Plan {
            predictands: self.source.predictands(&inputs),
            protocol: self.protocol,
            ..Plan::hindcast(self.options.settings(), self.method)
        };
        self.exceedance.check(&plan.predictands)?;
        let plan = self.source.name_files(plan.issuing(&inputs, self.init))?;
        let run = self.source.start(&inputs, plan)?;
        let Publication { outlooks, left_out } = run.publish(&progress::execute(&run)?)?;
        warn_of_left_out(&left_out);
        let now = Utc::now().trunc_subsecs(0);
        let mut newest = BTreeMap::new();
        let issue = |outlook: Outlook| IssuedOutlook {
            issued_at: now,
            revision: None,
            retrospective: outlook.is_retrospective(
                *newest.entry(outlook.index.predictand.needs()[0]).or_insert_with_key(|index| {
                    inputs.for_predictand(*index).inits().last().copied()
                }),
            ),
            sample: self.source.sample,
            withdrawal: None,
            outlook,
        };
        let clock = Clock { today: now.date_naive(), grace_days: DEFAULT_GRACE_DAYS };
        let issues = Vec::from_iter(outlooks.into_iter().map(issue));
        destination.write_all(
            run.plan().predictands.len(),
            issues.iter().map(|issue| {
                OutlookReply::new(issue, clock, false)
                    .with_threshold(self.exceedance.of(issue.outlook.index.predictand))
            }),
        )
    }
}
