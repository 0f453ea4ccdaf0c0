use api::Reply;
use api::reply::OutlookReply;
use chrono::{SubsecRound, Utc};
use climate::Month;
use evaluation::{Clock, DEFAULT_GRACE_DAYS, IssuedOutlook, Threshold};
use pipeline::{Method, Plan, Protocol};

use crate::output::Output;
use crate::progress;
use crate::source::Source;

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
    /// Also give the chance of this many °C or more; if negative, of as many or less
    #[arg(long, value_name = "CELSIUS", allow_negative_numbers = true)]
    exceedance: Option<Threshold>,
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
        let plan = Plan::outlook(
            &inputs,
            self.options.settings(self.source.predictand),
            self.method,
            self.init,
        );
        let plan = Plan { protocol: self.protocol, ..self.source.name_files(plan)? };
        let run = self.source.start(&inputs, plan)?;
        let outlook = run.publish(&progress::execute(&run)?)?;
        let now = Utc::now().trunc_subsecs(0);
        let issue = IssuedOutlook {
            issued_at: now,
            revision: None,
            retrospective: outlook.is_retrospective(inputs.inits().last().copied()),
            sample: self.source.sample,
            withdrawal: None,
            outlook,
        };
        let clock = Clock { today: now.date_naive(), grace_days: DEFAULT_GRACE_DAYS };
        destination.write(&OutlookReply::new(&issue, clock, false).with_threshold(self.exceedance))
    }
}
