//! The bundled sample of real SST and rain. `sample/README.md` has its credit and terms.

use std::io::Write;

use climate::{Inputs, LatLonBox, Location, Predictand, RainRecord, SST, Sst};
use readers::{Defect, Dialect, Error, Extent, MapSource, Maps, read_series};
use tempfile::NamedTempFile;

pub const SAMPLE_PRODUCT: &str = "HadISST (sample)";

/// The whole globe on 4° cells.
const GLOBE: &[u8] = include_bytes!("../sample/hadisst-globe.nc");
/// The DMI's boxes on 2° cells, so that the index is that of the file they were cut from.
const POLES: &[u8] = include_bytes!("../sample/hadisst-poles.nc");
/// October to December of 1981 to 2018, in mm.
const RAIN: &[u8] = include_bytes!("../sample/chirps-east-africa.csv");
const RAIN_PLACE: &str = "East Africa";
const RAIN_AREA: LatLonBox = LatLonBox::new(-5.0, 5.0, 35.0, 46.0);

/// HadISST from January 1981 to April 2022, and East Africa's short rains.
pub fn sample() -> Result<Inputs, Error> {
    let boxes = read(POLES, Extent::MapsAndBoxes(Predictand::DMI))?.boxes;
    let mut sst = Sst { field: read(GLOBE, Extent::Maps)?.field, boxes };
    sst.field.product = SAMPLE_PRODUCT.to_owned();
    sst.fill_missing_boxes();
    let rain = RainRecord {
        product: "CHIRPS (sample)".to_owned(),
        location: Some(Location::Region(RAIN_AREA.into())),
        months: read_series(RAIN_PLACE, &on_disk(RAIN)?.path().into(), Dialect::default())?
            .0
            .values,
        ..RainRecord::default()
    };
    Ok(Inputs { rain: [(RAIN_PLACE.to_owned(), rain)].into(), ..Inputs::new(sst) })
}

fn read(bytes: &[u8], extent: Extent) -> Result<Maps, Error> {
    MapSource::new(SST, on_disk(bytes)?.path()).read(extent)
}

/// The readers take paths, so the bytes pass through a temporary file.
fn on_disk(bytes: &[u8]) -> Result<NamedTempFile, Error> {
    let file = NamedTempFile::new().and_then(|mut file| file.write_all(bytes).map(|()| file));
    file.map_err(|error| {
        Defect::new(&format!("cannot hold the sample: {error}")).at(&std::env::temp_dir())
    })
}
