//! What the readers of NetCDF and of GRIB have in common.

use std::ops::Range;

use dating::StepMonths;

use super::clean::MapCleaner;
use super::layout::{Coordinates, Layout};
use crate::Defect;

/// What a file says before any map is read.
pub(crate) struct Header {
    pub coordinates: Coordinates,
    pub steps: StepMonths,
    pub product: Option<&'static str>,
    pub units: String,
    pub cleaner: MapCleaner,
    pub months_per_chunk: usize,
}

pub(crate) trait MapFile {
    /// The maps of some steps on the layout's grid, in the file's units.
    fn read(&self, steps: Range<usize>, layout: &Layout) -> Result<Vec<Vec<f32>>, Defect>;
}
