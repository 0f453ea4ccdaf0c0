//! A monthly series from a table or from NetCDF.

use climate::{NamedSeries, Series};

use crate::container::{Container, Format};
use crate::error::{guarded, refuse};
use crate::nc::{Cube, Dataset, Role, on_netcdf_thread};
use crate::table::{blank_markers, series_in};
use crate::{Error, Location, Problem, Spelling, product};

/// Where the file holds several series and the location chooses none, that called `name` is read.
pub fn read_series(
    name: &str,
    location: &Location,
    spelling: Spelling,
) -> Result<NamedSeries, Error> {
    let read = || {
        let (container, asked) = (Container::open(&location.path)?, location.variable.as_deref());
        let values = match container.format {
            Format::Text => series_in(&container, asked, name, spelling)?,
            _ => on_netcdf_thread(|| in_netcdf(container, asked, name))?,
        };
        if values.is_empty() {
            refuse!("has no values");
        }
        Ok(NamedSeries { product: product::named_after(&location.path), values })
    };
    guarded(read).map_err(|problem| problem.at(&location.path))
}

fn in_netcdf(container: Container, asked: Option<&str>, name: &str) -> Result<Series, Problem> {
    let cube = Cube::open(Dataset::open(container)?, asked, &[name], |shape| !shape.is_empty())?;
    let months = cube.months(cube.required(Role::Time)?)?;
    cube.allow_only(&[Role::Time])?;
    let slab = cube.read(&[(Role::Time, 0..months.len())])?;
    let mut values: Vec<f64> = slab.values.into_iter().map(f64::from).collect();
    blank_markers(&mut values);
    Ok(months.into_iter().zip(values).collect())
}
