//! Reads the forecasts of one start, and reduces each to an ensemble of box means or of the index.

use std::collections::BTreeMap;
use std::ops::Range;

use climate::{BoxWeights, Predictand};
use tables::blank_markers;

use super::forecasts::Ensemble;
use crate::error::{Defect, refuse};
use crate::gridded::{Coordinates, Layout, MapCleaner, Mask, Quantity, box_weights};
use crate::netcdf_cf::{Cube, Role};

/// Two years of leads of a large ensemble on a 0.25° grid stay below this, for one start.
const MOST_VALUES: usize = 60_000_000;

/// The ensembles of each step that holds data, by box. The index itself has no box.
pub(super) type Ensembles = BTreeMap<usize, BTreeMap<Option<&'static str>, Ensemble>>;

pub(super) struct StartReader<'a> {
    cube: &'a Cube,
    /// The role of the axis that tells the forecasts of a start apart.
    step: Role,
    steps: usize,
    members: Range<usize>,
    /// `None` where the values are the index itself.
    maps: Option<MapReducer>,
    /// Whether the maps so far were anomalies.
    pub anomalies: Option<bool>,
}

struct MapReducer {
    layout: Layout,
    cleaner: MapCleaner,
    boxes: BoxWeights,
    /// The cells of the predictand's boxes, which must hold a sea's temperature.
    checked: Vec<usize>,
    /// Some systems give land its own temperature, which would swamp a coastal box.
    land: Vec<usize>,
}

impl MapReducer {
    /// Takes the boxes of every index too, if they span no more than `most_cells`.
    fn new(cube: &Cube, predictand: Predictand, most_cells: usize) -> Result<Self, Defect> {
        let cleaner = MapCleaner::new(Quantity::Sst, &cube.units(), &cube.description(), None)?;
        let whole = Layout::new(&Coordinates::of(cube)?)?;
        let all = box_weights(&whole.grid, predictand)?;
        let mut layout =
            whole.around(Predictand::indices().flat_map(|index| all.cells_of(index)))?;
        if cells_held(&layout) > most_cells {
            layout = whole.around(all.cells_of(predictand))?;
        }
        let (boxes, land) =
            (box_weights(&layout.grid, predictand)?, Mask::bundled().land_within(&layout.grid));
        Ok(Self { checked: boxes.cells_of(predictand).collect(), layout, cleaner, boxes, land })
    }
}

impl<'a> StartReader<'a> {
    pub fn new(cube: &'a Cube, step: Role, predictand: Predictand) -> Result<Self, Defect> {
        let members = cube.axis(Role::Member).map_or(0..1, |axis| axis.range());
        let steps = cube.required(step)?.len;
        let most_cells = MOST_VALUES / (members.len() * steps).max(1);
        let maps = match cube.axis(Role::Latitude).is_some_and(|axis| axis.len > 1) {
            true => Some(MapReducer::new(cube, predictand, most_cells)?),
            false => Quantity::check_index(&cube.description(), predictand).map(|()| None)?,
        };
        if maps.as_ref().map_or(1, |maps| cells_held(&maps.layout)) > most_cells {
            refuse!("has more than the limit of {MOST_VALUES} values per start around the boxes");
        }
        Ok(Self { cube, step, steps, members, maps, anomalies: None })
    }

    pub fn read(&mut self, start: usize) -> Result<Ensembles, Defect> {
        let ranges = [
            (Role::Start, start..start + 1),
            (Role::Member, self.members.clone()),
            (self.step, 0..self.steps),
        ];
        let mut ensembles = Ensembles::new();
        let mut add = |step: usize, index_box, value: f64| {
            if !value.is_nan() {
                ensembles.entry(step).or_default().entry(index_box).or_default().add(value);
            }
        };
        let Some(MapReducer { layout, cleaner, boxes, checked, land }) = &self.maps else {
            let slab = self.cube.read(&ranges)?;
            let mut values: Vec<f64> = slab.values.iter().map(|value| f64::from(*value)).collect();
            blank_markers(&mut values);
            for member in 0..self.members.len() {
                let first = member * slab.stride(Role::Member);
                (0..self.steps).for_each(|step| {
                    add(step, None, values[first + step * slab.stride(self.step)])
                });
            }
            return Ok(ensembles);
        };
        let slab = layout.read(self.cube, &ranges, cleaner)?;
        for member in 0..self.members.len() {
            let first = |step| step * slab.stride(self.step) + member * slab.stride(Role::Member);
            let mut maps: Vec<Vec<f32>> =
                (0..self.steps).map(|step| layout.gather(&slab, first(step))).collect();
            for map in &mut maps {
                cleaner.blank_markers(map);
                land.iter().for_each(|cell| map[*cell] = f32::NAN);
            }
            drop_padding(&mut maps);
            for (step, map) in maps.iter().enumerate() {
                if checked.iter().all(|cell| map[*cell].is_nan()) {
                    continue;
                }
                let anomalies = are_anomalies(checked.iter().map(|cell| map[*cell]));
                if anomalies.is_none_or(|kind| *self.anomalies.get_or_insert(kind) != kind) {
                    refuse!(
                        "its map number {} is constant, or no sea's temperature, as in failed downloads",
                        step + 1
                    );
                }
                // A system's files may change from kelvins to °C.
                let celsius = |mean: f64| if mean > 200.0 { mean - 273.15 } else { mean };
                for (name, mean) in boxes.means(map) {
                    add(step, Some(name), celsius(mean.mean));
                }
            }
        }
        Ok(ensembles)
    }
}

fn cells_held(layout: &Layout) -> usize {
    layout.cells_read().max(layout.grid.cells())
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
