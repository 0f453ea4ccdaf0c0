//! Coupled systems' forecasts, as ensemble means.

mod cpc;
mod forecasts;
mod netcdf_file;
mod start_reader;
mod table;

use std::collections::BTreeMap;

use climate::{CoupledSystem, Predictand};

use self::forecasts::{Forecasts, check_system_count};
use crate::data_file::{DataFile, Format};
use crate::error::{catch_panic, refuse};
use crate::{Dialect, Error, Notice, SystemLocation};

/// Forecasts by the name of their system.
pub type Systems = BTreeMap<String, CoupledSystem>;

/// Reads tables and NetCDF files. A system may be spread over several. Maps must cover the
/// boxes of `predictand`, and give the means of any others that they cover too.
pub fn read_coupled(
    externals: &[SystemLocation],
    predictand: Predictand,
    dialect: Dialect,
) -> Result<(Systems, Vec<Notice>), Error> {
    let (mut systems, mut notices) = (Vec::<Forecasts>::new(), Vec::new());
    for external in externals {
        let mut files = external.location.files()?;
        cpc::keep_sst_files(&mut files);
        for file in files {
            let add = || {
                let data_file = DataFile::open(&file)?;
                let found = match data_file.format {
                    Format::Text => table::read(&data_file, external, dialect)?,
                    _ => vec![netcdf_file::read(
                        data_file,
                        &file,
                        external,
                        predictand,
                        &mut notices,
                    )?],
                };
                if found.iter().all(Forecasts::is_empty) {
                    refuse!("holds no forecast");
                }
                for forecasts in found.into_iter().filter(|forecasts| !forecasts.is_empty()) {
                    match systems.iter_mut().find(|known| known.system == forecasts.system) {
                        Some(known) => known.absorb(forecasts)?,
                        None => systems.push(forecasts),
                    }
                }
                check_system_count(systems.len())
            };
            catch_panic(add).map_err(|defect| defect.at(&file))?;
        }
    }
    let means = systems.into_iter().map(|all| (all.system.clone(), all.into_means()));
    Ok((means.collect(), notices))
}
