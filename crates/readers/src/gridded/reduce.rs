//! From a map as its file holds it to a checked map on the working grid, with its box means.

use climate::{BoxMeans, BoxWeights, Coarsener, Grid, Month, Predictand};

use super::clean::MapCleaner;
use super::layout::box_weights;
use super::mask::Mask;
use crate::error::{Defect, defect, refuse};

pub(super) struct Reducer {
    /// The grid of the results.
    pub grid: Grid,
    land: Vec<usize>,
    /// With the predictand whose boxes must be sound.
    boxes: Option<(BoxWeights, Predictand)>,
    coarsener: Option<Coarsener>,
}

impl Reducer {
    pub fn new(
        grid: &Grid,
        predictand: Option<Predictand>,
        mask: Option<&Mask>,
    ) -> Result<Self, Defect> {
        let coarsener = Coarsener::new(grid);
        let boxes =
            predictand.map(|predictand| box_weights(grid, predictand).map(|w| (w, predictand)));
        Ok(Self {
            grid: coarsener.as_ref().map_or(grid, Coarsener::grid).clone(),
            land: mask.map(|mask| mask.land_cells(grid)).transpose()?.unwrap_or_default(),
            boxes: boxes.transpose()?,
            coarsener,
        })
    }

    /// `None` for a month without values, such as those that pad a file to the end of its year.
    pub fn reduce(
        &self,
        month: Month,
        mut map: Vec<f32>,
        cleaner: &MapCleaner,
    ) -> Result<Option<(Vec<f32>, BoxMeans)>, Defect> {
        self.land.iter().for_each(|cell| map[*cell] = f32::NAN);
        if !cleaner.apply(&mut map).map_err(|cause| defect!("the map of {month} {cause}"))? {
            return Ok(None);
        }
        let mut means = BoxMeans::new();
        if let Some((boxes, predictand)) = &self.boxes {
            means = boxes.means(&map);
            for (index_box, weights) in boxes.iter() {
                let possible = cleaner.possible_in(&index_box.area);
                let mut values = weights.iter().map(|(cell, _)| map[cell]);
                match values.find(|value| !value.is_nan() && !possible.contains(value)) {
                    Some(value) if predictand.has_box(index_box.name) => refuse!(
                        "the map of {month} has {value} °C in the {}, which no sea there has; check \
                         its units, give --sst-mask if land holds values, or say that they are \
                         anomalies with PATH#@anomalies",
                        index_box.label
                    ),
                    Some(_) => drop(means.remove(index_box.name)),
                    None => {}
                }
            }
        }
        let map = self.coarsener.as_ref().map(|coarsener| coarsener.average(&map)).unwrap_or(map);
        Ok(Some((map, means)))
    }
}
