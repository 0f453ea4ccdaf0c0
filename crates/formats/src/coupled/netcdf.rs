//! Forecasts in NetCDF: maps of SST, which are reduced to west minus east, or the index itself.
//!
//! IRI, CCSR and C3S lay them out by start, lead and member. CPC has a file per start, by target.

use std::ops::Range;
use std::path::Path;

use climate::DipoleBoxes;

use super::cpc::CpcName;
use super::forecasts::{Ensemble, ForecastKey, Forecasts};
use crate::container::Container;
use crate::error::{problem, refuse};
use crate::gridded::{Coordinates, Layout, Quantity, Standardiser};
use crate::nc::{Cube, Dataset, ForecastAxes, Level, Role, on_netcdf_thread};
use crate::table::blank_markers;
use crate::{External, Notice, Problem, sample};

/// Two years of leads of a large ensemble on a 0.25° grid stay below this, for one start.
const MOST_VALUES: usize = 60_000_000;
const USUAL_VARIABLES: [&str; 7] = ["sst", "tos", "ssta", "tmpsfc", "fcst", "dmi", "iod"];

pub(super) fn read(
    container: Container,
    path: &Path,
    external: &External,
    notices: &mut Vec<Notice>,
) -> Result<Forecasts, Problem> {
    on_netcdf_thread(|| {
        let location = &external.location;
        let (dataset, asked) = (Dataset::open(container)?, location.variable.as_deref());
        let mut cube = Cube::open(dataset, asked, &USUAL_VARIABLES, 1)?;
        let axes = ForecastAxes::of(&mut cube)?;
        cube.select(location, Level::SeaSurface, external.system.as_deref().unwrap_or_default())?;
        let step = axes.step.role;
        cube.allow_only(&[Role::Latitude, Role::Longitude, Role::Start, Role::Member, step])?;
        let members = cube.axis(Role::Member).map_or(0..1, |axis| axis.range());
        let reader = StartReader { cube: &cube, step, steps: axes.step.len, members };
        let has_maps = cube.axis(Role::Latitude).is_some_and(|axis| axis.len > 1);
        let mut maps = has_maps.then(|| MapReducer::new(&reader)).transpose()?;
        if !has_maps {
            Quantity::check_index(&cube.description())?;
        }
        let mut forecasts = Forecasts::new(system_name(path, external)?);
        for (at, start) in axes.starts.iter().enumerate() {
            let at_start = |problem: Problem| problem!("the start in {}: {problem}", start.month);
            let ensembles = match &mut maps {
                Some(maps) => maps.ensembles(&reader, at).map_err(at_start)?,
                None => reader.index_ensembles(at)?,
            };
            let places: Vec<usize> =
                (0..axes.step.len).filter(|at| ensembles[*at].is_some()).collect();
            if places.is_empty() {
                continue;
            }
            let (init, targets) = axes.months(at, &places, location)?;
            for (target, ensemble) in
                targets.months.into_iter().zip(ensembles.into_iter().flatten())
            {
                if targets.incomplete.contains(&target) {
                    notices.push(Notice::incomplete(path, target));
                } else {
                    forecasts.insert(ForecastKey::new(init, target, Some(*start)), ensemble)?;
                }
            }
        }
        forecasts.anomalies = maps.and_then(|maps| maps.anomalies);
        Ok(forecasts)
    })
}

fn system_name(path: &Path, external: &External) -> Result<String, Problem> {
    let cpc_name = CpcName::of(path);
    if let Some(CpcName { variable, .. }) = cpc_name.filter(|name| !name.is_sst()) {
        refuse!("holds {variable}, as its name says; CPC's SST is in the files of tmpsfc");
    }
    let system = external.system.as_deref().or(cpc_name.map(|name| name.system));
    let system = system.ok_or_else(|| problem!("does not name its system; give it as SYSTEM=PATH"));
    Ok(system?.to_owned())
}

/// Reads the values of one start at a time.
struct StartReader<'a> {
    cube: &'a Cube,
    /// The role of the axis that tells the forecasts of a start apart.
    step: Role,
    steps: usize,
    members: Range<usize>,
}

impl StartReader<'_> {
    fn ranges(&self, start: usize) -> [(Role, Range<usize>); 3] {
        [
            (Role::Start, start..start + 1),
            (Role::Member, self.members.clone()),
            (self.step, 0..self.steps),
        ]
    }

    fn check_size(&self, cells: usize) -> Result<(), Problem> {
        if self.members.len() * self.steps * cells > MOST_VALUES {
            refuse!("has more than the limit of {MOST_VALUES} values per start around the boxes");
        }
        Ok(())
    }

    /// The ensemble of each step, where the values are the index.
    fn index_ensembles(&self, start: usize) -> Result<Vec<Option<Ensemble>>, Problem> {
        self.check_size(1)?;
        let slab = self.cube.read(&self.ranges(start))?;
        let mut values: Vec<f64> = slab.values.iter().map(|value| f64::from(*value)).collect();
        blank_markers(&mut values);
        let value = |step, member| {
            values[step * slab.stride(self.step) + member * slab.stride(Role::Member)]
        };
        let ensemble =
            |step| Ensemble::of((0..self.members.len()).map(|member| value(step, member)));
        Ok((0..self.steps).map(ensemble).collect())
    }
}

/// Reduces maps of SST to west minus east.
struct MapReducer {
    layout: Layout,
    standardiser: Standardiser,
    boxes: DipoleBoxes,
    /// Some systems give land its own temperature, which would swamp the eastern pole.
    land: Vec<usize>,
    /// Whether the maps so far were anomalies.
    anomalies: Option<bool>,
}

impl MapReducer {
    fn new(reader: &StartReader) -> Result<Self, Problem> {
        let cube = reader.cube;
        let standardiser =
            Standardiser::new(Quantity::Sst, &cube.units(), &cube.description(), None)?;
        let layout = Layout::new(&Coordinates::of(cube)?)?.around_poles()?;
        reader.check_size(layout.cells_read().max(layout.grid.cells()))?;
        let land = sample::land_around_poles()?.land_within(&layout.grid);
        Ok(Self {
            boxes: DipoleBoxes::on(&layout.grid)?,
            layout,
            standardiser,
            land,
            anomalies: None,
        })
    }

    /// The ensemble of each step.
    fn ensembles(
        &mut self,
        reader: &StartReader,
        start: usize,
    ) -> Result<Vec<Option<Ensemble>>, Problem> {
        let slab = self.layout.read(reader.cube, &reader.ranges(start), &self.standardiser)?;
        let mut gradients = vec![Vec::new(); reader.steps];
        for member in 0..reader.members.len() {
            let first = |step| step * slab.stride(reader.step) + member * slab.stride(Role::Member);
            let mut maps: Vec<Vec<f32>> =
                (0..reader.steps).map(|step| self.layout.gather(&slab, first(step))).collect();
            for map in &mut maps {
                self.standardiser.blank_markers(map);
                self.land.iter().for_each(|cell| map[*cell] = f32::NAN);
            }
            drop_padding(&mut maps);
            for (step, map) in maps.iter().enumerate() {
                let Some(poles) = self.boxes.poles(map) else { continue };
                let anomalies = are_anomalies(self.boxes.cells().map(|cell| map[cell]));
                if anomalies.is_none_or(|kind| *self.anomalies.get_or_insert(kind) != kind) {
                    refuse!(
                        "its map number {} is constant, or no tropical sea's temperature, as in \
                         failed downloads",
                        step + 1
                    );
                }
                gradients[step].push(poles.west - poles.east);
            }
        }
        Ok(gradients.into_iter().map(Ensemble::of).collect())
    }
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

/// Whether values are anomalies or else temperatures in °C or K; `None` if they are neither.
fn are_anomalies(values: impl Iterator<Item = f32>) -> Option<bool> {
    let (low, high) = values.fold((f32::MAX, f32::MIN), |(low, high), v| (low.min(v), high.max(v)));
    let kinds = [(-10.0..10.0, true), (10.0..45.0, false), (283.0..318.0, false)];
    let kind = kinds.into_iter().find(|(range, _)| range.contains(&low) && range.contains(&high));
    kind.filter(|_| low < high).map(|(_, anomalies)| anomalies)
}
