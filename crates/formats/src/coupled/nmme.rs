//! Gridded SST forecasts, reduced to west minus east.
//!
//! IRI and CCSR lay them out by start, lead and member. CPC has a file per start, by target.

use std::collections::BTreeMap;
use std::path::Path;

use climate::{DipoleBoxes, Month};

use super::cpc::CpcName;
use super::{Forecasts, ensemble_mean};
use crate::container::Container;
use crate::error::{problem, refuse};
use crate::gridded::{Layout, Quantity, Standardiser};
use crate::nc::{Axis, Cube, Dataset, Role, on_netcdf_thread};
use crate::{External, Problem, sample};

/// Two years of leads of a large ensemble on a 0.25° grid stay below this, for one start.
const MOST_VALUES: usize = 60_000_000;

pub(super) fn read(
    container: Container,
    path: &Path,
    external: &External,
) -> Result<Forecasts, Problem> {
    // Some systems give land its own temperature, which would swamp the eastern pole.
    let land = sample::land_around_poles()?;
    on_netcdf_thread(|| {
        let (asked, usual) = (external.location.variable.as_deref(), ["sst", "tos", "fcst"]);
        let cube = Cube::open(Dataset::open(container)?, asked, &usual, |shape| shape.len() >= 3)?;
        let standardiser =
            Standardiser::new(Quantity::Sst, &cube.units(), &cube.description(), None)?;
        let layout = Layout::of(&cube)?.around_poles()?;
        let (boxes, land) = (DipoleBoxes::on(&layout.grid)?, land.land_within(&layout.grid));
        let step = cube.axis(Role::Lead).map_or_else(|| cube.required(Role::Time), Ok)?;
        cube.allow_only(&[Role::Latitude, Role::Longitude, Role::Start, Role::Member, step.role])?;
        let members = cube.axis(Role::Member).map_or(1, |axis| axis.len);
        if members * step.len * layout.grid.cells() > MOST_VALUES {
            refuse!(
                "has more than the limit of {MOST_VALUES} values per start around the DMI's boxes"
            );
        }
        let cpc_name = CpcName::of(path);
        if let Some(CpcName { variable, .. }) = cpc_name.filter(|name| !name.is_sst()) {
            refuse!("holds {variable}, as its name says; CPC's SST is in the files of tmpsfc");
        }
        let system = external.system.as_deref().or(cpc_name.map(|name| name.system));
        let system = system
            .ok_or_else(|| problem!("does not name its system; give it as SYSTEM=PATH"))?
            .to_owned();
        let mut forecasts = Forecasts { system, means: BTreeMap::new(), anomalies: None };
        for (at, start) in cube.dates(cube.required(Role::Start)?)?.into_iter().enumerate() {
            let others =
                [(Role::Start, at..at + 1), (Role::Member, 0..members), (step.role, 0..step.len)];
            let slab = cube.read(&[&layout.ranges()[..], &others].concat())?;
            let targets = targets(&cube, step, start)?;
            let mut gradients = vec![Vec::new(); targets.len()];
            for member in 0..members {
                let mut maps: Vec<Vec<f32>> = (0..targets.len())
                    .map(|lead| lead * slab.stride(step.role) + member * slab.stride(Role::Member))
                    .map(|first| layout.gather(&slab, first))
                    .collect();
                for map in &mut maps {
                    standardiser.blank_markers(map);
                    land.iter().for_each(|cell| map[*cell] = f32::NAN);
                }
                drop_padding(&mut maps);
                for ((map, target), gradients) in maps.iter().zip(&targets).zip(&mut gradients) {
                    let Some(poles) = boxes.poles(map) else { continue };
                    let anomalies = are_anomalies(boxes.cells().map(|cell| map[cell]))
                        .filter(|kind| *forecasts.anomalies.get_or_insert(*kind) == *kind);
                    if anomalies.is_none() {
                        refuse!(
                            "its forecast of {target} from the start in {start} is constant, or no \
                             tropical sea's temperature, as in failed downloads"
                        );
                    }
                    gradients.push(poles.west - poles.east);
                }
            }
            for (target, gradients) in targets.into_iter().zip(gradients) {
                let Some(mean) = ensemble_mean(gradients.into_iter()) else { continue };
                if forecasts.means.insert((start - 1, target), mean).is_some() {
                    refuse!(
                        "is not monthly: it has several forecasts of {target} that start in {start}"
                    );
                }
            }
        }
        Ok(forecasts)
    })
}

/// A file has room for the longest forecast, and fills the last leads of a shorter one with a
/// constant. A constant map before a real one, or with none before it, is a failed download.
fn drop_padding(maps: &mut Vec<Vec<f32>>) {
    let varies = |map: &Vec<f32>| {
        let mut values = map.iter().filter(|value| !value.is_nan());
        values.next().is_some_and(|first| values.any(|value| value != first))
    };
    if let Some(last) = maps.iter().rposition(varies) {
        maps.truncate(last + 1);
    }
}

/// Lead 0.5 at IRI and lead 0 at CCSR are both the month of the start.
fn targets(cube: &Cube, step: &Axis, start: Month) -> Result<Vec<Month>, Problem> {
    let targets = if step.role == Role::Lead {
        let (units, leads) = (cube.axis_units(step)?, cube.values(step)?);
        if !(units.is_empty() || units.starts_with("month")) {
            refuse!("its leads are in {units}, not in months");
        }
        leads.iter().map(|lead| start + lead.floor().clamp(-1.0, 1e4) as i32).collect()
    } else {
        cube.dates(step)?
    };
    match targets.iter().find(|target| **target < start) {
        Some(target) => refuse!("its target {target} is before its start, {start}"),
        None => Ok(targets),
    }
}

/// Whether values are anomalies or else temperatures in °C or K; `None` if they are neither.
fn are_anomalies(values: impl Iterator<Item = f32>) -> Option<bool> {
    let (low, high) = values.fold((f32::MAX, f32::MIN), |(low, high), v| (low.min(v), high.max(v)));
    let kinds = [(-10.0..10.0, true), (10.0..45.0, false), (283.0..318.0, false)];
    let kind = kinds.into_iter().find(|(range, _)| range.contains(&low) && range.contains(&high));
    kind.filter(|_| low < high).map(|(_, anomalies)| anomalies)
}
