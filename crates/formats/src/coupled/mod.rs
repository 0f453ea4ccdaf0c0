//! Coupled systems' forecasts, as ensemble means.

mod cpc;
mod forecasts;
mod netcdf;
mod table;

use std::collections::BTreeMap;

use climate::CoupledForecasts;

use self::forecasts::{Forecasts, check_system_count};
use crate::container::{Container, Format};
use crate::error::{guarded, refuse};
use crate::{Error, External, Notice, Spelling};

/// Forecasts by the name of their system.
pub type Systems = BTreeMap<String, CoupledForecasts>;

/// Reads tables and NetCDF files. A system may be spread over several.
pub fn read_coupled(
    externals: &[External],
    spelling: Spelling,
) -> Result<(Systems, Vec<Notice>), Error> {
    let (mut systems, mut notices) = (Vec::<Forecasts>::new(), Vec::new());
    for external in externals {
        let mut files = external.location.files()?;
        cpc::keep_sst_files(&mut files);
        for file in files {
            let add = || {
                let container = Container::open(&file)?;
                let found = match container.format {
                    Format::Text => table::read(&container, external.system.as_deref(), spelling)?,
                    _ => vec![netcdf::read(container, &file, external, &mut notices)?],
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
            guarded(add).map_err(|problem| problem.at(&file))?;
        }
    }
    let means = systems.into_iter().map(|all| (all.system.clone(), all.into_means()));
    Ok((means.collect(), notices))
}
