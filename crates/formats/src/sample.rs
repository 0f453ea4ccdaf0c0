//! The bundled sample of real SST. `sample/README.md` has its credit and terms.

use std::io::Write;
use std::sync::LazyLock;

use climate::{Inputs, SST, Sst};
use tempfile::NamedTempFile;

use crate::gridded::Mask;
use crate::{Error, MapSource, Problem};

pub const SAMPLE_PRODUCT: &str = "HadISST (sample)";

/// The whole globe on 4° cells.
const GLOBE: &[u8] = include_bytes!("../sample/hadisst-globe.nc");
/// The DMI's boxes on 2° cells, so that the index is that of the file they were cut from.
const POLES: &[u8] = include_bytes!("../sample/hadisst-poles.nc");

/// HadISST from January 1981 to April 2022.
pub fn sample() -> Result<Inputs, Error> {
    let mut field = read(GLOBE, MapSource::field)?;
    field.product = SAMPLE_PRODUCT.to_owned();
    Ok(Inputs::new(Sst { field, poles: read(POLES, MapSource::poles)?.poles }))
}

/// Where HadISST has no sea, in and between the DMI's boxes.
pub(crate) fn land_around_poles() -> Result<&'static Mask, Problem> {
    static LAND: LazyLock<Result<Mask, Error>> = LazyLock::new(|| {
        let field = read(POLES, MapSource::field)?;
        let first = field.iter().take(1).flat_map(|(_, map)| map);
        Ok(Mask { land: first.map(|value| value.is_nan()).collect(), grid: field.grid().clone() })
    });
    LAND.as_ref().map_err(|error| Problem::new(&format!("needs the bundled land mask: {error}")))
}

/// The readers take paths, so the bytes pass through a temporary file.
fn read<T>(bytes: &[u8], reader: fn(&MapSource) -> Result<T, Error>) -> Result<T, Error> {
    let file = NamedTempFile::new().and_then(|mut file| file.write_all(bytes).map(|()| file));
    let file = file.map_err(|error| {
        Problem::new(&format!("cannot hold the sample: {error}")).at(&std::env::temp_dir())
    })?;
    reader(&MapSource::new(SST, file.path()))
}
