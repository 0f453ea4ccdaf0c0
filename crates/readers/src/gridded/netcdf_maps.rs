//! Monthly maps in a NetCDF file.

use std::ops::Range;

use super::clean::MapCleaner;
use super::layout::{Coordinates, Layout};
use super::map_file::{Header, MapFile};
use super::quantity::Quantity;
use super::source::MapSource;
use crate::data_file::DataFile;
use crate::error::refuse;
use crate::netcdf_cf::{Cube, Dataset, Role, on_netcdf_thread};
use crate::{Defect, product};

struct NetCdfMaps {
    cube: Cube,
    cleaner: MapCleaner,
    /// ERA5's experiments, the final one first.
    versions: Vec<usize>,
}

pub(super) fn open(
    data_file: DataFile,
    source: &MapSource,
) -> Result<(Header, Box<dyn MapFile>), Defect> {
    let (header, maps) = on_netcdf_thread(|| {
        let (quantity, location) = (source.quantity, &source.location);
        let usual = [quantity.usual_variables(), &[&source.name]].concat();
        let mut cube =
            Cube::open(Dataset::open(data_file)?, location.variable.as_deref(), &usual, 2)?;
        let coordinates = Coordinates::of(&cube)?;
        let steps = cube.record_months(location)?;
        check_level_in_name(&cube, source)?;
        if quantity != Quantity::Other {
            cube.check_is_mean()?;
        }
        cube.select(location, Quantity::level_of(&source.name), "")?;
        cube.allow_only(&[Role::Latitude, Role::Longitude, Role::Time, Role::Version])?;
        let mut cleaner =
            MapCleaner::new(quantity, &cube.units(), &cube.description(), source.level())?;
        cleaner.anomaly |= location.anomalies;
        let header = Header {
            coordinates,
            steps,
            product: product::known(&cube.dataset.titles()),
            units: cube.units(),
            cleaner,
            months_per_chunk: cube.chunk_len(cube.required(Role::Time)?),
        };
        let maps = NetCdfMaps { cleaner, versions: versions_of(&cube)?, cube };
        Ok::<_, Defect>((header, maps))
    })?;
    Ok((header, Box::new(maps)))
}

/// Refuses a variable such as `u200` for the input `u850`, unless the user chose it.
fn check_level_in_name(cube: &Cube, source: &MapSource) -> Result<(), Defect> {
    let levels = Quantity::of(&cube.name).1.zip(source.level());
    match levels.filter(|_| source.location.variable.is_none()) {
        Some((own @ 50.0.., wanted)) if own != wanted => refuse!(
            "its variable {0} is not of the level {wanted}; to use it anyway, give PATH#{0}",
            cube.name
        ),
        _ => Ok(()),
    }
}

fn versions_of(cube: &Cube) -> Result<Vec<usize>, Defect> {
    let Some(axis) = cube.axis(Role::Version).filter(|axis| axis.len > 1) else {
        return Ok(vec![0]);
    };
    let numbers = cube.values(axis)?;
    let mut versions: Vec<usize> = (0..axis.len).collect();
    versions.sort_by(|a, b| numbers[*a].total_cmp(&numbers[*b]));
    Ok(versions)
}

impl MapFile for NetCdfMaps {
    fn read(&self, steps: Range<usize>, layout: &Layout) -> Result<Vec<Vec<f32>>, Defect> {
        let mut maps = vec![Vec::new(); steps.len()];
        for &version in &self.versions {
            let ranges = [(Role::Time, steps.clone()), (Role::Version, version..version + 1)];
            let slab = on_netcdf_thread(|| layout.read(&self.cube, &ranges, &self.cleaner))?;
            for (step, map) in maps.iter_mut().enumerate() {
                if map.iter().all(|value: &f32| value.is_nan()) {
                    *map = layout.gather(&slab, step * slab.stride(Role::Time));
                }
            }
        }
        Ok(maps)
    }
}
