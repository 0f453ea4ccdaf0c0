//! The mean rain of regions on a grid.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use climate::{AreaWeights, Field, Grid, Location, Month, RainRecord, Series, Target};
use rayon::prelude::*;
use tables::RainUnits;

use super::overlap;
use super::regions::Region;
use super::totals::{check_units, quantile};
use crate::error::{catch_panic, defect, refuse};
use crate::gridded::{Header, Joiner, Layout, MapFile, open_file};
use crate::{Defect, Error, MapSource, Notice, notice};

/// The grid must reach over this share of a region, and a month have this share of its usual cells.
const LEAST_COVERAGE: f64 = 0.9;
/// Of a larger grid only the part around the regions is read. A global 1° grid has 64,800 cells.
const WHOLE_MAP_CELLS: usize = 100_000;
/// About so many cells of each map are kept, which is enough to tell a spoilt one.
const SAMPLE_CELLS: usize = 4_000;
/// In mm a month. Packing and spectral models leave such negative traces where it is dry.
const ROUNDING: f64 = -1.0;
/// Up to this share of negative cells is left out. More means that the map is something else.
const STRAY_SHARE: f64 = 0.01;

/// What is kept of the maps that regions' totals come from.
#[derive(Debug)]
pub struct RainMaps {
    /// Evenly spaced cells, in the files' own units.
    pub sample: Field,
    pub native_grid: Grid,
    /// The well-known product that the files say they are.
    pub known_product: Option<&'static str>,
}

pub(super) struct GridRain {
    pub places: BTreeMap<String, RainRecord>,
    pub maps: RainMaps,
    /// The months that are left out.
    pub notices: Vec<Notice>,
    /// The regions that are left out.
    pub missed: Vec<Notice>,
}

/// `files` is not empty.
pub(super) fn read(
    source: &MapSource,
    files: &[PathBuf],
    regions: &[Region],
) -> Result<GridRain, Error> {
    let cut = |whole: Layout| {
        let cells = regions.iter().map(|region| whole.grid.weights(&region.outline.bounds()));
        let cells: Vec<usize> = match whole.grid.cells() > WHOLE_MAP_CELLS {
            true => {
                cells.flat_map(|own| Vec::from_iter(own.iter().map(|(cell, _)| cell))).collect()
            }
            false => Vec::new(),
        };
        if cells.is_empty() { Ok(whole) } else { whole.around(cells.into_iter()) }
    };
    let mut means = None;
    for path in files {
        let add = || {
            let (header, file) = open_file(path, source)?;
            let means = match &mut means {
                Some(means) => means,
                none => {
                    none.insert(Means::new(Joiner::new(source, &cut, path, &header)?, regions)?)
                }
            };
            means.add(path, &header, &*file, source.location.units)
        };
        catch_panic(add).map_err(|defect| defect.at(path))?;
    }
    let path = source.location.path();
    means.expect("there is a file").finish(regions, path).map_err(|defect| defect.at(path))
}

/// A record while it is read.
struct Means<'a> {
    joiner: Joiner<'a>,
    /// Of each region.
    weights: Vec<AreaWeights>,
    /// Each region's total in mm, and the area that had values.
    totals: Vec<BTreeMap<Month, (f64, f64)>>,
    sample_cells: Vec<usize>,
    sample: Field,
    may_be_daily: bool,
}

impl<'a> Means<'a> {
    fn new(joiner: Joiner<'a>, regions: &[Region]) -> Result<Self, Defect> {
        let grid = joiner.grid();
        let weights =
            regions.par_iter().map(|region| overlap::weights(&region.outline, grid)).collect();
        let (sample_grid, sample_cells) = thinned(grid)?;
        let (sample, totals) =
            (Field::new(joiner.product(), sample_grid), vec![BTreeMap::new(); regions.len()]);
        Ok(Self { joiner, weights, totals, sample_cells, sample, may_be_daily: false })
    }

    fn add(
        &mut self,
        path: &'a Path,
        header: &Header,
        file: &dyn MapFile,
        given: Option<RainUnits>,
    ) -> Result<(), Defect> {
        if header.cleaner.anomaly {
            refuse!("holds anomalies, and totals of rain are needed");
        }
        let units = match (given, header.units.as_str()) {
            (Some(given), _) => given,
            (None, "" | "none" | "unknown") => RainUnits::MILLIMETRES,
            (None, own) => own.parse().map_err(|cause| {
                defect!("its units are unclear: {cause}; give them as in PATH#@units=mm/day, m/day or m/month")
            })?,
        };
        self.may_be_daily |= given.is_none() && units.may_be_daily();
        self.joiner.add(path, header, file, |months, maps| {
            for (month, mut map) in months.iter().zip(maps) {
                let in_mm = |value: f64| units.total(value, Target::Month(*month));
                header.cleaner.blank_markers(&mut map);
                blank_negatives(&mut map, in_mm)
                    .map_err(|cause| defect!("the map of {month} {cause}"))?;
                for (totals, weights) in self.totals.iter_mut().zip(&self.weights) {
                    let mean = weights.mean_and_weight(&map);
                    totals.extend(mean.map(|(mean, area)| (*month, (in_mm(mean), area))));
                }
                if map.iter().any(|value| !value.is_nan()) {
                    self.sample
                        .insert(*month, self.sample_cells.iter().map(|cell| map[*cell]).collect());
                }
            }
            Ok(())
        })
    }

    fn finish(self, regions: &[Region], path: &Path) -> Result<GridRain, Defect> {
        let (mut places, mut missed) = (BTreeMap::new(), Vec::new());
        for ((Region { name, outline }, weights), totals) in
            regions.iter().zip(&self.weights).zip(&self.totals)
        {
            let months = well_covered(totals);
            if weights.total() < LEAST_COVERAGE * overlap::area(outline) {
                let cause = format!("the grid covers only {}", self.joiner.native_grid.extent());
                missed.push(notice::left_out(path, name, &cause));
            } else if months.is_empty() {
                missed.push(notice::left_out(path, name, "the grid has no values there"));
            } else {
                let (product, location) =
                    (self.joiner.product(), Some(Location::Region(outline.clone())));
                places.insert(
                    name.clone(),
                    RainRecord { product, location, months, ..RainRecord::default() },
                );
            }
        }
        if !places.is_empty() {
            let totals = places.values().flat_map(|record| record.months.iter());
            check_units(totals.map(|(_, total)| total), self.may_be_daily)?;
        }
        let Joiner { native_grid, known_product, notices, .. } = self.joiner;
        Ok(GridRain {
            places,
            maps: RainMaps { sample: self.sample, native_grid, known_product },
            notices,
            missed,
        })
    }
}

/// Many products have no values at sea, so a month is set against the region's other months.
fn well_covered(totals: &BTreeMap<Month, (f64, f64)>) -> Series {
    let usual = quantile(totals.values().map(|(_, area)| *area), 0.9).unwrap_or_default();
    let whole = totals.iter().filter(|(_, (_, area))| *area >= LEAST_COVERAGE * usual);
    whole.map(|(month, (total, _))| (*month, *total)).collect()
}

/// One negative number all over, such as −1 or −99, marks what is missing. Many different ones are anomalies.
fn blank_negatives(map: &mut [f32], in_mm: impl Fn(f64) -> f64) -> Result<(), Defect> {
    let mut negatives = Vec::new();
    for value in map.iter_mut().filter(|value| **value < 0.0) {
        let is_trace = in_mm(f64::from(*value)) > ROUNDING;
        negatives.extend((!is_trace).then_some(*value));
        *value = if is_trace { 0.0 } else { f32::NAN };
    }
    let present = negatives.len() + map.iter().filter(|value| !value.is_nan()).count();
    match negatives.iter().find(|value| **value != negatives[0]) {
        Some(example) if negatives.len() as f64 > STRAY_SHARE * present as f64 => refuse!(
            "has {} negative values, such as {example}, and rain is never negative; give totals, not anomalies",
            negatives.len()
        ),
        _ => Ok(()),
    }
}

/// A coarser grid, and the cell that stands for each of its own. Its rows lie evenly about the middle.
fn thinned(grid: &Grid) -> Result<(Grid, Vec<usize>), Defect> {
    let step = (grid.cells() as f64 / SAMPLE_CELLS as f64).sqrt().max(1.0);
    let chosen = |len: usize| -> Vec<usize> {
        let count = ((len as f64 / step) as usize).max(2);
        (0..count)
            .map(|at| ((at * (len - 1)) as f64 / (count - 1) as f64).round() as usize)
            .collect()
    };
    let (rows, columns) = (chosen(grid.lats().len()), chosen(grid.lons().len()));
    let at = |axis: &[f64], places: &[usize]| places.iter().map(|at| axis[*at]).collect();
    let cells = rows
        .iter()
        .flat_map(|row| columns.iter().map(move |column| row * grid.lons().len() + column));
    Ok((Grid::new(at(grid.lats(), &rows), at(grid.lons(), &columns))?, cells.collect()))
}
