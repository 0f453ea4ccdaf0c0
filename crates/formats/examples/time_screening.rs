//! Times the screening step on the paper's 21 cells, for `benchmarks/screening`.
//!
//! Prints the seconds, the number of folds, and the cells in the folds' own regions.

use std::time::Instant;

use climate::{LEADS, SST};
use iod_formats::DataFiles;
use pipeline::{Method, Plan, Run, Settings};
use rayon::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sst = std::env::args().nth(1).ok_or("give the SST's file or folder")?;
    let inputs = DataFiles { sst: Some(sst.into()), ..DataFiles::default() }.load(None)?;
    let plan = Plan::hindcast(Settings::default(), Method::SCREENED);

    let start = Instant::now();
    let run = Run::new(&inputs, Plan { inits: "2-4".parse()?, targets: "5-11".parse()?, ..plan })?;
    let screened =
        run.folds().par_iter().map(|init| run.screen(*init)).collect::<Result<Vec<_>, _>>()?;
    let seconds = start.elapsed().as_secs_f64();

    let regions = screened
        .iter()
        .flat_map(|fold| (1..=LEADS).filter_map(|lead| fold.predictors.regions(lead, SST)));
    let cells: usize = regions.flatten().map(|region| region.cells.len()).sum();
    println!("{seconds} {} {cells}", screened.len());
    Ok(())
}
