//! Screens the paper's 21 cells in the folds of 1949 to 2018, and prints the seconds and the cells in
//! the folds' own regions. Its argument is the SST's file or folder.

use std::time::Instant;

use anyhow::Context;
use climate::{Lead, SST};
use inputs::DataFiles;
use pipeline::{Method, Plan, Run, Settings};

/// As in the product's binaries.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> anyhow::Result<()> {
    let sst = std::env::args().nth(1).context("give the SST's file or folder")?;
    let inputs = DataFiles { sst: Some(sst.into()), ..DataFiles::default() }
        .load(None, Default::default(), inputs::Need::Forecast)?
        .0;
    let verify = Some("1949-2018".parse()?);
    let plan = Plan { verify, ..Plan::hindcast(Settings::default(), Method::SCREENED) };

    let start = Instant::now();
    let run = Run::new(&inputs, Plan { inits: "2-4".parse()?, targets: "5-11".parse()?, ..plan })?;
    let mut cells = 0;
    for init in run.folds() {
        let predictors = run.screen(*init)?.predictors;
        let regions = Lead::all().filter_map(|lead| predictors["dmi"].regions(lead, SST)).flatten();
        cells += regions.map(|region| region.cells.len()).sum::<usize>();
    }
    println!("{} {cells}", start.elapsed().as_secs_f64());
    Ok(())
}
