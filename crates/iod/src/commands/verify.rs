use std::path::PathBuf;

use anyhow::bail;
use api::reply::Verification;
use api::{Provenance, Reply};
use climate::{InitSelection, TargetSelection, Years};
use evaluation::{Filter, ForecastSystem, List};
use inputs::DialectArgs;
use pipeline::{Method, Protocol};

use crate::output::Output;

/// Score hindcasts, and test the first method against the others on the forecasts that all made
#[derive(clap::Args)]
pub struct Verify {
    /// CSV files from `iod hindcast` or the API
    #[arg(required = true, value_name = "HINDCAST.csv")]
    files: Vec<PathBuf>,
    /// Only these methods, such as blend,ridge. Baselines in the files stand beside them
    #[arg(long, value_name = "METHODS")]
    method: Option<List<Method>>,
    /// Only these protocols, such as nested,paper
    #[arg(long, value_name = "PROTOCOLS")]
    protocol: Option<List<Protocol>>,
    /// Only these last observed months, such as 2-4
    #[arg(long, value_name = "MONTHS")]
    init: Option<InitSelection>,
    /// Only these months and seasons, such as 5-11 or SON,OND
    #[arg(long)]
    targets: Option<TargetSelection>,
    /// Only the inits of these years, such as 1982-2018
    #[arg(long, visible_alias = "verify")]
    years: Option<Years>,
    #[command(flatten)]
    dialect: DialectArgs,
    #[command(flatten)]
    output: Output,
}

impl Verify {
    pub fn run(self) -> anyhow::Result<()> {
        let destination = self.output.check(Verification::FORMATS)?;
        let (forecasts, (index, sample)) =
            inputs::read_hindcasts(&self.files, self.dialect.into())?;
        let provenance = Provenance { index, sample };
        let filter = Filter {
            methods: self.method,
            protocols: self.protocol,
            inits: self.init.unwrap_or_default(),
            targets: self.targets.unwrap_or_default(),
            years: self.years,
        };
        let verification = Verification::new(&forecasts, &filter, provenance, true);
        let held: Vec<String> =
            verification.available.iter().map(ForecastSystem::to_string).collect();
        let (held, scored) = (held.join(", "), &verification.systems);
        let mut asked = filter.methods.iter().flat_map(|methods| &methods.0);
        if let Some(method) =
            asked.find(|method| scored.iter().all(|s| s.system.method != **method))
        {
            bail!("no forecast by {method} passes the filters; the files hold {held}");
        }
        if scored.iter().any(|system| system.unshared > 0) && verification.years.is_none() {
            bail!(
                "the systems share no forecast; choose among {held} with --method and --protocol"
            );
        }
        if verification.years.is_none() {
            bail!("no forecast with an observed target passes the filters; the files hold {held}");
        }
        destination.write(&verification)
    }
}
