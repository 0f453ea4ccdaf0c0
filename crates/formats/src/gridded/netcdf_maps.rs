//! Monthly maps in a NetCDF file.

use std::ops::Range;

use super::{Header, Layout, MapFile, MapSource, Quantity};
use crate::container::Container;
use crate::error::{problem, refuse};
use crate::nc::{Cube, Dataset, Role, on_netcdf_thread};
use crate::{Problem, product};

struct NetCdfMaps {
    cube: Cube,
    level: usize,
    /// ERA5's experiments, the final one first.
    versions: Vec<usize>,
}

pub(super) fn open(
    container: Container,
    source: &MapSource,
) -> Result<(Header, Box<dyn MapFile>), Problem> {
    on_netcdf_thread(|| {
        let (quantity, asked) = (source.quantity(), source.location.variable.as_deref());
        let usual = [quantity.usual_variables(), &[&source.name]].concat();
        let cube = Cube::open(Dataset::open(container)?, asked, &usual, |shape| shape.len() >= 2)?;
        let (layout, time) = (Layout::of(&cube)?, cube.required(Role::Time)?);
        let months = cube.months(time)?;
        cube.allow_only(&[
            Role::Latitude,
            Role::Longitude,
            Role::Time,
            Role::Level,
            Role::Version,
        ])?;
        let header = Header {
            layout,
            months,
            product: product::known(&cube.dataset.titles()),
            units: cube.units(),
            description: cube.description(),
            months_per_chunk: cube.chunk_len(time),
        };
        let maps =
            NetCdfMaps { level: level_of(&cube, source)?, versions: versions_of(&cube)?, cube };
        Ok((header, Box::new(maps) as Box<dyn MapFile>))
    })
}

/// Levels are picked by value, because their order differs between files.
fn level_of(cube: &Cube, source: &MapSource) -> Result<usize, Problem> {
    let binding = source.quantity() == Quantity::Height || source.location.level.is_some();
    let Some(axis) = cube.axis(Role::Level).filter(|axis| axis.len > 1 || binding) else {
        return Ok(0);
    };
    let per_unit = if cube.axis_units(axis)? == "pa" { 0.01 } else { 1.0 };
    let levels: Vec<f64> = cube.values(axis)?.iter().map(|level| level * per_unit).collect();
    let listed = levels.iter().map(f64::to_string).collect::<Vec<_>>().join(", ");
    let Some(wanted) = source.level() else {
        refuse!("has the levels {listed}; choose one with PATH#@LEVEL");
    };
    levels.iter().position(|level| (level - wanted).abs() < 0.01).ok_or_else(|| {
        problem!("has no level {wanted}, only {listed}; choose another with PATH#@LEVEL")
    })
}

fn versions_of(cube: &Cube) -> Result<Vec<usize>, Problem> {
    let Some(axis) = cube.axis(Role::Version).filter(|axis| axis.len > 1) else {
        return Ok(vec![0]);
    };
    let numbers = cube.values(axis)?;
    let mut versions: Vec<usize> = (0..axis.len).collect();
    versions.sort_by(|a, b| numbers[*a].total_cmp(&numbers[*b]));
    Ok(versions)
}

impl MapFile for NetCdfMaps {
    fn read(&self, steps: Range<usize>, layout: &Layout) -> Result<Vec<Vec<f32>>, Problem> {
        let mut maps = vec![Vec::new(); steps.len()];
        let [rows, columns] = layout.ranges();
        for &version in &self.versions {
            let (level, version) = (self.level..self.level + 1, version..version + 1);
            let (time, level) = ((Role::Time, steps.clone()), (Role::Level, level));
            let ranges = [rows.clone(), columns.clone(), time, level, (Role::Version, version)];
            let slab = on_netcdf_thread(|| self.cube.read(&ranges))?;
            for (step, map) in maps.iter_mut().enumerate() {
                if map.iter().all(|value: &f32| value.is_nan()) {
                    *map = layout.gather(&slab, step * slab.stride(Role::Time));
                }
            }
        }
        Ok(maps)
    }
}
