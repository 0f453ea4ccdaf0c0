//! A monthly series from tables or from NetCDF.

use std::collections::BTreeMap;
use std::path::Path;

use climate::{Month, NamedSeries, Predictand};
use dating::StepMonths;
use tables::{Selection, blank_markers, series_in};

use crate::data_file::{DataFile, Format};
use crate::error::{catch_panic, refuse};
use crate::gridded::Quantity;
use crate::netcdf_cf::{Cube, Dataset, Role, on_netcdf_thread};
use crate::{Defect, Dialect, Error, Location, Notice, notice, product};

/// Where a file holds several series and the location chooses none, that called `name` is read.
pub fn read_series(
    name: &str,
    location: &Location,
    dialect: Dialect,
) -> Result<(NamedSeries, Vec<Notice>), Error> {
    let (mut series, mut notices) = (BTreeMap::<Month, f64>::new(), Vec::new());
    for file in location.files()? {
        let add = || {
            let (StepMonths { months, incomplete }, values) =
                read_file(&file, name, location, dialect)?;
            if values.iter().all(|value| value.is_nan()) {
                refuse!("has no values");
            }
            notices.extend(incomplete.iter().map(|month| notice::incomplete(&file, *month)));
            for (month, value) in months.into_iter().zip(values) {
                if !value.is_nan()
                    && !incomplete.contains(&month)
                    && series.insert(month, value).is_some_and(|earlier| earlier != value)
                {
                    refuse!("has another value for {month} than an earlier file");
                }
            }
            Ok(())
        };
        catch_panic(add).map_err(|defect| defect.at(&file))?;
    }
    let product = product::named_after(location.path());
    Ok((NamedSeries { product, values: series.into() }, notices))
}

fn read_file(
    path: &Path,
    name: &str,
    location: &Location,
    dialect: Dialect,
) -> Result<(StepMonths, Vec<f64>), Defect> {
    let data_file = DataFile::open(path)?;
    if data_file.format == Format::Text {
        let (column, labels) = (location.variable.as_deref(), &location.labels);
        let selection = Selection { column, name, labels, stamp: location.stamp, path };
        return Ok(series_in(&data_file.text()?, &selection, dialect)?);
    }
    on_netcdf_thread(|| {
        let (dataset, asked) = (Dataset::open(data_file)?, location.variable.as_deref());
        let mut cube = Cube::open(dataset, asked, &[name], 1)?;
        let steps = cube.record_months(location)?;
        if Predictand::indices().any(|index| index.to_string() == name) {
            cube.check_is_mean()?;
        }
        cube.select(location, Quantity::level_of(name), name)?;
        cube.allow_only(&[Role::Time])?;
        let slab = cube.read(&[(Role::Time, 0..steps.months.len())])?;
        let mut values: Vec<f64> = slab.values.into_iter().map(f64::from).collect();
        blank_markers(&mut values);
        Ok((steps, values))
    })
}
