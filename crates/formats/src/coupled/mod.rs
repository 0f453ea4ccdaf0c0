//! Other systems' forecasts of the DMI, as ensemble means.

mod cpc;
mod nmme;
mod table;

use std::collections::BTreeMap;

use climate::{CoupledForecasts, Month};

use crate::container::{Container, Format, files_at};
use crate::error::{guarded, refuse};
use crate::{Error, External, Problem, Spelling, limits};

/// Forecasts by the name of their system.
pub type Systems = BTreeMap<String, CoupledForecasts>;

/// What one file says of one system.
struct Forecasts {
    system: String,
    /// The ensemble mean, by init and target.
    means: BTreeMap<(Month, Month), f64>,
    /// Whether the values are anomalies, where the file shows it.
    anomalies: Option<bool>,
}

impl Forecasts {
    fn absorb(&mut self, other: Self) -> Result<(), Problem> {
        if self.anomalies.zip(other.anomalies).is_some_and(|(a, b)| a != b) {
            refuse!("mixes anomalies and temperatures of {}; give only one kind", self.system);
        }
        for ((init, target), mean) in other.means {
            if self.means.insert((init, target), mean).is_some_and(|earlier| earlier != mean) {
                refuse!(
                    "has a second, different forecast of {} from {init} for {target}",
                    self.system
                );
            }
        }
        Ok(())
    }
}

/// Reads tables and gridded forecasts. A system may be spread over several files.
pub fn read_coupled(externals: &[External], spelling: Spelling) -> Result<Systems, Error> {
    let mut systems: Vec<Forecasts> = Vec::new();
    for external in externals {
        let path = &external.location.path;
        let mut files = files_at(path).map_err(|problem| problem.at(path))?;
        cpc::keep_sst_files(&mut files);
        for file in files {
            let add = || {
                let container = Container::open(&file)?;
                let found = match container.format {
                    Format::Text => table::read(&container, external.system.as_deref(), spelling)?,
                    _ => vec![nmme::read(container, &file, external)?],
                };
                if found.iter().all(|forecasts| forecasts.means.is_empty()) {
                    refuse!("holds no forecast");
                }
                for forecasts in found {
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
    let by_init = |Forecasts { system, means, .. }| {
        let means: Vec<_> = means.into_iter().collect();
        let runs = means.chunk_by(|(a, _), (b, _)| a.0 == b.0);
        let series = |run: &[((Month, Month), f64)]| {
            run.iter().map(|((_, target), v)| (*target, *v)).collect()
        };
        (system, runs.map(|run| (run[0].0.0, series(run))).collect())
    };
    Ok(systems.into_iter().filter(|forecasts| !forecasts.means.is_empty()).map(by_init).collect())
}

fn check_system_count(systems: usize) -> Result<(), Problem> {
    if systems > limits::SYSTEMS {
        refuse!("brings the number of systems past the limit of {}", limits::SYSTEMS);
    }
    Ok(())
}

/// The mean of the members that hold data.
fn ensemble_mean(members: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        members.filter(|v| !v.is_nan()).fold((0.0, 0.0), |(sum, n), v| (sum + v, n + 1.0));
    (count > 0.0).then(|| sum / count)
}
