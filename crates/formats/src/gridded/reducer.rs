//! From a map as its file holds it to a checked frame on the working grid.

use climate::{Coarsener, DipoleBoxes, Grid, Month, Poles};

use super::layout::dipole_boxes;
use super::standardise::Standardiser;
use super::{Layout, Mask, Part};
use crate::Problem;
use crate::error::{problem, refuse};

/// One month of one variable.
#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    pub month: Month,
    /// On the working grid, in standard units.
    pub map: Vec<f32>,
    /// For SST, taken on the file's own grid.
    pub poles: Option<Poles>,
}

pub(super) struct Reducer {
    /// The grid of the files.
    pub native: Grid,
    /// The part of it that is read.
    read: Grid,
    land: Vec<usize>,
    boxes: Option<DipoleBoxes>,
    coarsener: Option<Coarsener>,
}

impl Reducer {
    pub fn new(layout: &Layout, part: Part, mask: Option<&Mask>) -> Result<Self, Problem> {
        let read = part.of(layout)?.grid;
        Ok(Self {
            native: layout.grid.clone(),
            land: mask.map(|mask| mask.land_cells(&read)).transpose()?.unwrap_or_default(),
            boxes: (part != Part::Maps).then(|| dipole_boxes(&read)).transpose()?,
            coarsener: Coarsener::new(&read),
            read,
        })
    }

    pub fn grid(&self) -> &Grid {
        self.coarsener.as_ref().map_or(&self.read, Coarsener::grid)
    }

    /// `None` for a month without values, such as those that pad a file to the end of its year.
    pub fn frame(
        &self,
        month: Month,
        mut map: Vec<f32>,
        standardiser: &Standardiser,
    ) -> Result<Option<Frame>, Problem> {
        self.land.iter().for_each(|cell| map[*cell] = f32::NAN);
        if !standardiser.apply(&mut map).map_err(|cause| problem!("the map of {month} {cause}"))? {
            return Ok(None);
        }
        let mut poles = None;
        if let Some(boxes) = &self.boxes {
            let sea = standardiser.tropical();
            let mut values = boxes.cells().map(|cell| map[cell]);
            if let Some(value) = values.find(|value| !value.is_nan() && !sea.contains(value)) {
                refuse!(
                    "the map of {month} has {value} °C in the DMI's boxes, which no tropical sea \
                     has; check its units, give --sst-mask if land holds values, or say that they \
                     are anomalies with PATH#@anomalies"
                );
            }
            poles = boxes.poles(&map);
        }
        let map = self.coarsener.as_ref().map(|coarsener| coarsener.average(&map)).unwrap_or(map);
        Ok(Some(Frame { month, map, poles }))
    }
}
