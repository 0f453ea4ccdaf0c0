use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use api::reply::RegionCollection;
use api::{Format, Reply};
use charts::SAMPLE_STAMP;
use charts::regions::atlas;
use clap::ValueEnum;
use climate::{InitSelection, Predictand, TargetSelection};
use pipeline::{Method, Plan, Run, Survey};
use rayon::prelude::*;

use crate::source::Source;
use crate::{output, progress};

/// Find the regions that correlate with the later index, and how often the folds agree on them
#[derive(clap::Args)]
pub struct Regions {
    #[command(flatten)]
    source: Source,
    /// The last observed months, such as 4 or 2-4 [default: all]
    #[arg(long, value_name = "MONTHS")]
    init: Option<InitSelection>,
    /// Months, such as 10 or 5-11; a season stands for its months [default: all]
    #[arg(long)]
    targets: Option<TargetSelection>,
    #[command(flatten)]
    options: runtime::ForecastArgs,
    /// [default: geojson]
    #[arg(long, ignore_case = true)]
    format: Option<Form>,
    /// Write to this file, in the format of its ending: .geojson, .json, .svg, .csv or .txt
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    #[value(alias = "json")]
    Geojson,
    Svg,
    Csv,
    #[value(alias = "txt")]
    Table,
}

impl Regions {
    pub fn run(self) -> anyhow::Result<()> {
        let form = match (self.format, &self.out) {
            (None, Some(path)) => by_ending(path)?,
            (given, _) => given.unwrap_or(Form::Geojson),
        };
        self.out.iter().try_for_each(|path| output::check_writable(path))?;
        let inputs = self.source.load(self.options.index.years)?;
        let predictands = self.source.predictands(&inputs);
        ensure!(
            matches!(predictands[..], [Predictand::Index(_) | Predictand::Series(_)]),
            "regions are found for one index or series at a time"
        );
        let plan = Plan {
            predictands,
            inits: self.init.unwrap_or_default(),
            targets: self.targets.unwrap_or_default(),
            ..Plan::hindcast(self.options.settings(), Method::SCREENED)
        };
        let run = self.source.start(&inputs, plan)?;
        let surveys = survey(&run)?;

        let provenance = self.source.provenance(&run.index().index);
        let stamp = provenance.sample.then_some(SAMPLE_STAMP);
        let listed = |format| RegionCollection::of(&surveys, provenance).encode(format);
        let bytes = match form {
            Form::Geojson => listed(Format::Json)?,
            Form::Csv => listed(Format::Csv)?,
            Form::Table => listed(Format::Table)?,
            Form::Svg => atlas(&surveys, stamp).into_string().into_bytes(),
        };
        output::deliver(self.out.as_deref(), &bytes)
    }
}

fn by_ending(path: &Path) -> anyhow::Result<Form> {
    Form::from_str(&path.extension().unwrap_or_default().to_string_lossy(), true).map_err(|_| {
        anyhow!(
            "{}: end its name in .geojson, .json, .svg, .csv or .txt, or give --format",
            path.display()
        )
    })
}

/// Screens every fold of the run, and trains nothing.
pub fn survey(run: &Run) -> Result<Vec<Survey>, pipeline::Error> {
    let bar = progress::bar(run).with_message("regions");
    let screened = run.folds().par_iter().map(|init| run.screen(*init).inspect(|_| bar.inc(1)));
    run.survey(&screened.collect::<Result<Vec<_>, _>>()?)
}
