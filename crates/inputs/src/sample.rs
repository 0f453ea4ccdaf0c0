//! The bundled sample of real SST. `sample/README.md` has its credit and terms.

use std::io::Write;

use climate::{Inputs, Predictand, SST, Sst};
use readers::{Defect, Error, Extent, MapSource, Maps};
use tempfile::NamedTempFile;

pub const SAMPLE_PRODUCT: &str = "HadISST (sample)";

/// The whole globe on 4° cells.
const GLOBE: &[u8] = include_bytes!("../sample/hadisst-globe.nc");
/// The DMI's boxes on 2° cells, so that the index is that of the file they were cut from.
const POLES: &[u8] = include_bytes!("../sample/hadisst-poles.nc");

/// HadISST from January 1981 to April 2022.
pub fn sample() -> Result<Inputs, Error> {
    let boxes = read(POLES, Extent::MapsAndBoxes(Predictand::DMI))?.boxes;
    let mut sst = Sst { field: read(GLOBE, Extent::Maps)?.field, boxes };
    sst.field.product = SAMPLE_PRODUCT.to_owned();
    sst.fill_missing_boxes();
    Ok(Inputs::new(sst))
}

/// The readers take paths, so the bytes pass through a temporary file.
fn read(bytes: &[u8], extent: Extent) -> Result<Maps, Error> {
    let file = NamedTempFile::new().and_then(|mut file| file.write_all(bytes).map(|()| file));
    let file = file.map_err(|error| {
        Defect::new(&format!("cannot hold the sample: {error}")).at(&std::env::temp_dir())
    })?;
    MapSource::new(SST, file.path()).read(extent)
}
