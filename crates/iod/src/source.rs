//! The data that a command works on: the user's files, or the bundled sample.

use anyhow::ensure;
use climate::{Inputs, Years};
use formats::DataFiles;
use formats::write::Provenance;
use pipeline::IndexDefinition;

#[derive(clap::Args)]
pub struct Source {
    #[command(flatten)]
    pub files: DataFiles,
    /// Use the bundled sample (HadISST, 1981 to April 2022) in place of files
    #[arg(long)]
    pub sample: bool,
}

type Reader = fn(&DataFiles, Option<Years>) -> Result<Inputs, formats::Error>;

impl Source {
    pub fn load(&self, years: Option<Years>) -> anyhow::Result<Inputs> {
        self.read(DataFiles::load, years)
    }

    /// Only what the index needs.
    pub fn load_poles(&self, years: Option<Years>) -> anyhow::Result<Inputs> {
        self.read(DataFiles::load_poles, years)
    }

    fn read(&self, reader: Reader, years: Option<Years>) -> anyhow::Result<Inputs> {
        if self.sample {
            ensure!(
                self.files.is_empty(),
                "--sample takes the place of files; give one or the other"
            );
            return Ok(formats::sample()?);
        }
        ensure!(self.files.sst.is_some(), "give SST with --sst PATH, or try the bundled --sample");
        Ok(reader(&self.files, years)?)
    }

    pub fn provenance(&self, index: &IndexDefinition) -> Provenance {
        Provenance { index: index.clone(), sample: self.sample }
    }
}
