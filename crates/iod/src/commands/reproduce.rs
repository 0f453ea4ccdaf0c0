use std::path::PathBuf;

use anyhow::Context;
use api::write::hindcast_table;
use paper::{Reproduction, experiments, survey_plan};
use pipeline::{Forecast, Run};

use super::regions::survey;
use crate::source::Source;
use crate::{output, progress};
use climate::Predictand;

/// Repeat the experiments of Ratnam et al. (2020), in sample and out of it, and write a report
///
/// The paper's 500 members take half an hour or more of processor time. Try --members 8
/// first.
#[derive(clap::Args)]
pub struct Reproduce {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    options: runtime::ForecastArgs,
    /// The folder for report.html and the hindcasts. It is made if need be
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Reproduce {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { source, options, out } = self;
        let settings = options.settings();
        let inputs = source.load(settings.index.years)?;
        anyhow::ensure!(
            source.predictands(&inputs) == [Predictand::DMI],
            "the paper forecasts only dmi"
        );
        let start = |plan| source.name_files(Run::new(&inputs, plan));
        let screening = start(survey_plan(settings))?;
        let provenance = source.provenance(&screening.index().index);

        let (experiments, page) = (experiments(&inputs, settings), out.join("report.html"));
        std::fs::create_dir_all(&out).with_context(|| format!("cannot make {}", out.display()))?;
        output::check_writable(&page)?;
        experiments.iter().try_for_each(|each| output::check_writable(&out.join(each.file)))?;

        let mut hindcasts = Vec::new();
        for experiment in experiments {
            let fitted = progress::execute(&start(experiment.plan.clone())?)?;
            let forecasts: Vec<Forecast> = fitted.into_iter().flat_map(|f| f.forecasts).collect();
            let path = out.join(experiment.file);
            output::deliver(Some(&path), &hindcast_table(&forecasts, &provenance, None).csv())?;
            eprintln!("wrote {}", path.display());
            hindcasts.push((experiment, forecasts));
        }
        let reproduction = Reproduction {
            settings,
            provenance,
            inputs: screening.input_uses(),
            surveys: &survey(&screening)?,
            hindcasts: &hindcasts,
        };
        output::deliver(Some(&page), reproduction.page().into_string().as_bytes())?;
        output::deliver(None, format!("{}\n", page.display()).as_bytes())
    }
}
