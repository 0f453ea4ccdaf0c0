use climate::Month;
use formats::DataFiles;
use pipeline::{Method, Plan, Run, Settings};

use crate::{data, progress};

/// Forecast the next nine months and seasons, each with its skill
#[derive(clap::Args)]
pub struct Forecast {
    #[command(flatten)]
    files: DataFiles,
    /// The last observed month, such as 2018-04; by default the newest. Nothing later is used
    #[arg(long)]
    init: Option<Month>,
    #[arg(long, default_value_t)]
    method: Method,
    #[command(flatten)]
    settings: Settings,
}

impl Forecast {
    pub fn run(self) -> anyhow::Result<()> {
        let inputs = self.files.load(self.settings.index.years)?;
        let run = data::in_files(&self.files, || {
            Run::new(&inputs, Plan::outlook(&inputs, self.settings, self.method, self.init)?)
        })?;
        let outlook = run.publish(&progress::execute(&run)?)?;
        Ok(serde_json::to_writer_pretty(std::io::stdout(), &outlook)?)
    }
}
