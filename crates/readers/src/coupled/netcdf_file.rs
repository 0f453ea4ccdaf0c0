//! Forecasts in NetCDF: maps of SST, or the index itself.
//!
//! IRI, CCSR and C3S lay them out by start, lead and member. CPC has a file per start, by target.

use std::path::Path;

use climate::Predictand;

use super::cpc::CpcName;
use super::forecasts::{ForecastKey, Forecasts};
use super::start_reader::StartReader;
use crate::data_file::DataFile;
use crate::error::{defect, refuse};
use crate::netcdf_cf::{Cube, Dataset, ForecastAxes, Level, Role, on_netcdf_thread};
use crate::{Defect, Notice, SystemLocation, notice};

const USUAL_VARIABLES: [&str; 6] = ["sst", "tos", "ssta", "tmpsfc", "fcst", "iod"];

pub(super) fn read(
    data_file: DataFile,
    path: &Path,
    external: &SystemLocation,
    predictand: Predictand,
    notices: &mut Vec<Notice>,
) -> Result<Forecasts, Defect> {
    on_netcdf_thread(|| {
        let location = &external.location;
        let (dataset, asked) = (Dataset::open(data_file)?, location.variable.as_deref());
        let mut cube = Cube::open(
            dataset,
            asked,
            &[&USUAL_VARIABLES[..], &[&predictand.to_string()]].concat(),
            1,
        )?;
        let axes = ForecastAxes::of(&mut cube)?;
        cube.select(location, Level::SeaSurface, external.system.as_deref().unwrap_or_default())?;
        let step = axes.step.role;
        cube.allow_only(&[Role::Latitude, Role::Longitude, Role::Start, Role::Member, step])?;
        let mut reader = StartReader::new(&cube, step, predictand)?;
        let mut forecasts = Forecasts::new(system_name(path, external)?);
        for (at, start) in axes.starts.iter().enumerate() {
            let at_start = |defect: Defect| defect!("the start in {}: {defect}", start.month);
            let (places, by_step): (Vec<_>, Vec<_>) =
                reader.read(at).map_err(at_start)?.into_iter().unzip();
            if places.is_empty() {
                continue;
            }
            let (init, targets) = axes.months(at, &places, location)?;
            for (target, ensembles) in targets.months.into_iter().zip(by_step) {
                if targets.incomplete.contains(&target) {
                    notices.push(notice::incomplete(path, target));
                    continue;
                }
                for (index_box, ensemble) in ensembles {
                    forecasts.insert(
                        ForecastKey::new(index_box, init, target, Some(*start)),
                        ensemble,
                    )?;
                }
            }
        }
        if predictand.boxes().len() > 1 && forecasts.index_is_temperature() {
            refuse!("holds the temperature of one area, but {predictand} is the difference of two");
        }
        forecasts.anomalies = reader.anomalies;
        Ok(forecasts)
    })
}

fn system_name(path: &Path, external: &SystemLocation) -> Result<String, Defect> {
    let cpc_name = CpcName::of(path);
    if let Some(CpcName { variable, .. }) = cpc_name.filter(|name| !name.is_sst()) {
        refuse!("holds {variable}, as its name says; CPC's SST is in the files of tmpsfc");
    }
    let system = external.system.as_deref().or(cpc_name.map(|name| name.system));
    let system = system.ok_or_else(|| defect!("does not name its system; give it as SYSTEM=PATH"));
    Ok(system?.to_owned())
}
