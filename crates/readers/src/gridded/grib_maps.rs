//! Monthly geopotential heights in a GRIB2 file, as CORe publishes them.

use std::fs::File;
use std::io::BufReader;
use std::ops::Range;

use climate::Month;
use dating::{Date, TimeSteps, months_in_name};
use grib::{Grib2, Grib2SubmessageDecoder, LatLons, SeekableGrib2Reader, SubMessage};

use super::clean::MapCleaner;
use super::layout::{Coordinates, Layout};
use super::map_file::{Header, MapFile};
use super::quantity::Quantity;
use super::source::MapSource;
use crate::data_file::DataFile;
use crate::error::{defect, refuse};
use crate::netcdf_cf::{Role, Slab};
use crate::{Defect, limits};

/// Discipline, category and number of geopotential height in gpm (WMO code table 4.2).
const HEIGHT: (u8, Option<u8>, Option<u8>) = (0, Some(3), Some(5));
/// An isobaric surface, in Pa (code table 4.5).
const ISOBARIC: u8 = 100;
/// The product templates of values processed over a span of time (code table 4.0).
const TIME_MEANS: [u16; 3] = [8, 11, 12];

type Reader = SeekableGrib2Reader<BufReader<File>>;

struct GribMaps {
    file: Grib2<Reader>,
    _data_file: DataFile,
    hpa: f64,
    shape: (usize, usize),
}

pub(super) fn open(
    data_file: DataFile,
    source: &MapSource,
) -> Result<(Header, Box<dyn MapFile>), Defect> {
    let Some(hpa) = source.level().filter(|_| source.quantity == Quantity::Height) else {
        refuse!("is GRIB2, from which only heights such as z850 are read; convert it to NetCDF");
    };
    let file = grib::from_reader(BufReader::new(File::open(data_file.path())?))?;
    let mut months = Vec::new();
    let mut first = None;
    for record in heights(&file, hpa) {
        let time = record.identification().ref_time_unchecked();
        let month = Month::new(time.year.into(), time.month.into());
        let month = month.ok_or_else(|| defect!("has a record with no valid date"))?;
        if !TIME_MEANS.contains(&record.prod_def().prod_tmpl_num()) || time.day != 1 {
            refuse!("is not monthly means: it has a shorter record in {month}");
        }
        months.push(month);
        match &first {
            None => first = Some((record.grid_def().clone(), axes(&record)?)),
            Some((grid, _)) if grid != record.grid_def() => refuse!("changes its grid in {month}"),
            Some(_) => {}
        }
    }
    let (_, (lats, lons)) =
        first.ok_or_else(|| defect!("has no geopotential height at {hpa} hPa"))?;
    let steps = TimeSteps {
        stamps: months.into_iter().map(Date::middle_of).collect(),
        named: months_in_name(&data_file.original),
        declared_monthly: true,
        stated: source.location.stamp,
        ..TimeSteps::default()
    };
    let shape = (lats.len(), lons.len());
    let header = Header {
        coordinates: Coordinates::Axes { lats, lons },
        steps: steps.months()?,
        product: None,
        units: "gpm".to_owned(),
        cleaner: MapCleaner::new(Quantity::Height, "gpm", &[], Some(hpa))?,
        months_per_chunk: 1,
    };
    Ok((header, Box::new(GribMaps { file, _data_file: data_file, hpa, shape })))
}

fn heights(file: &Grib2<Reader>, hpa: f64) -> impl Iterator<Item = SubMessage<'_, Reader>> {
    file.iter().map(|(_, record)| record).filter(move |record| {
        let product = record.prod_def();
        (record.indicator().discipline, product.parameter_category(), product.parameter_number())
            == HEIGHT
            && product.fixed_surfaces().is_some_and(|(surface, _)| {
                surface.surface_type == ISOBARIC && (surface.value() - 100.0 * hpa).abs() < 1.0
            })
    })
}

fn axes(record: &SubMessage<Reader>) -> Result<(Vec<f64>, Vec<f64>), Defect> {
    let (columns, rows) = record.grid_shape()?;
    if rows.max(columns) > limits::AXIS || !(1..=limits::CELLS).contains(&(rows * columns)) {
        refuse!("its maps have {rows} × {columns} cells; the limit is {}", limits::CELLS);
    }
    let points: Vec<(f64, f64)> = record.latlons()?.collect();
    let lats: Vec<f64> = points.iter().step_by(columns).map(|(lat, _)| *lat).collect();
    let lons: Vec<f64> = points.iter().take(columns).map(|(_, lon)| *lon).collect();
    if !points
        .iter()
        .enumerate()
        .all(|(at, point)| *point == (lats[at / columns], lons[at % columns]))
    {
        refuse!("its grid is not one of rows of latitude; convert it to NetCDF");
    }
    Ok((lats, lons))
}

impl MapFile for GribMaps {
    fn read(&self, steps: Range<usize>, layout: &Layout) -> Result<Vec<Vec<f32>>, Defect> {
        let (rows, columns) = self.shape;
        let decode = |record| {
            let decoder = Grib2SubmessageDecoder::from(record)?;
            let values: Vec<f32> = decoder.dispatch()?.take(rows * columns + 1).collect();
            if values.len() != rows * columns {
                refuse!("is damaged GRIB2: a record does not fill its grid");
            }
            let strides = vec![(Role::Latitude, columns), (Role::Longitude, 1)];
            Ok(layout.gather(&Slab { values, strides }, 0))
        };
        heights(&self.file, self.hpa).skip(steps.start).take(steps.len()).map(decode).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_on_a_gaussian_grid_equal_eccodes() {
        let Some(path) = simulation::shared_data("formats/core-like-pgb.202201.grb") else {
            return;
        };
        for (name, height) in [("z850", 1506.414), ("z200", 12_439.681)] {
            let source = MapSource::new(name, &path);
            let (header, maps) = open(DataFile::open(&path).unwrap(), &source).unwrap();
            let layout = Layout::new(&header.coordinates).unwrap();
            // Row 128 from the north is row 127 from the south.
            let value = maps.read(0..1, &layout).unwrap()[0][127 * 512 + 100];
            assert!((value - height).abs() < 0.002, "{name}: {value}");
            assert!((layout.grid.lats()[255] - 89.462_82).abs() < 1e-4);
        }
    }
}
