use std::path::PathBuf;

use anyhow::{Context, bail};
use api::reply::Verification;
use api::{Provenance, Reply, words};
use climate::{InitSelection, PredictandList, TargetSelection, Years};
use evaluation::{Filter, ForecastSystem, List};
use inputs::{DialectArgs, HindcastSet};
use pipeline::{Method, Protocol};

use crate::output::Output;

/// Score hindcasts, and test the first method against the others on the forecasts that all made
#[derive(clap::Args)]
pub struct Verify {
    /// CSV files from `iod hindcast` or the API
    #[arg(required = true, value_name = "HINDCAST.csv")]
    files: Vec<PathBuf>,
    /// Only these predictands, such as dmi or rain:Kenya [default: all in the files]
    #[arg(long, value_name = "NAME[,NAME…]")]
    predictand: Option<PredictandList>,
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
        let mut sets = inputs::read_hindcasts(&self.files, self.dialect.into())?;
        let held = Vec::from_iter(sets.iter().map(|set| set.index.predictand));
        if let Some(list) = self.predictand {
            let asked = list.resolve(held.iter().filter_map(|own| own.place()));
            if asked.is_empty() || asked.iter().any(|own| !held.contains(own)) {
                let held = words::list(held.iter().map(ToString::to_string));
                bail!("--predictand {list} is not all in the files, which hold {held}");
            }
            sets.retain(|set| asked.contains(&set.index.predictand));
        }
        let filter = Filter {
            methods: self.method,
            protocols: self.protocol,
            inits: self.init.unwrap_or_default(),
            targets: self.targets.unwrap_or_default(),
            years: self.years,
        };
        let asked = sets.len();
        let (mut scored, mut failures) = (Vec::new(), Vec::new());
        for set in sets {
            let predictand = set.index.predictand;
            match score(set, &filter) {
                Ok(verification) => scored.push(verification),
                Err(error) => failures.push((predictand, error)),
            }
        }
        if scored.is_empty() {
            return Err(failures.into_iter().next().context("the files hold no forecast")?.1);
        }
        for (predictand, error) in failures {
            eprintln!("warning: {predictand} is left out: {error}");
        }
        destination.write_all(asked, scored)
    }
}

fn score(
    HindcastSet { index, sample, forecasts }: HindcastSet,
    filter: &Filter,
) -> anyhow::Result<Verification> {
    let verification = Verification::new(&forecasts, filter, Provenance { index, sample }, true);
    let held: Vec<String> = verification.available.iter().map(ForecastSystem::to_string).collect();
    let (held, scored) = (held.join(", "), &verification.systems);
    let mut asked = filter.methods.iter().flat_map(|methods| &methods.0);
    if let Some(method) = asked.find(|method| scored.iter().all(|s| s.system.method != **method)) {
        bail!("no forecast by {method} passes the filters; the files hold {held}");
    }
    if scored.iter().any(|system| system.unshared > 0) && verification.years.is_none() {
        bail!("the systems share no forecast; choose among {held} with --method and --protocol");
    }
    if verification.years.is_none() {
        bail!("no forecast with an observed target passes the filters; the files hold {held}");
    }
    Ok(verification)
}
