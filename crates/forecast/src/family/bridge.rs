//! From the SST's own DMI to a published one.
//!
//! The families that model the SST forecast its own index, which agrees with their inputs. A
//! published index is a multiple of that, plus a gap that fades.

use climate::{LEADS, Month};

use crate::Driver;
use crate::algebra::slope;
use crate::fold::Training;

pub(super) struct Bridge<'a> {
    training: Training<'a>,
    scale: f64,
    /// The gap's autocorrelation at each lead.
    memory: [f64; LEADS],
}

impl<'a> Bridge<'a> {
    pub fn fit(training: Training<'a>) -> Self {
        let fold = training.fold;
        if fold.inputs.observed.is_none() {
            return Self { training, scale: 1.0, memory: [0.0; LEADS] };
        }
        let both = |month| Some((training.seen(&fold.own_dmi, month)?, fold.target.get(month)?));
        let months = fold.target.iter().map(|(month, _)| month);
        let scale = slope(months.clone().filter_map(both).map(|(own, target)| (own, target, 1.0)));
        let gap = |month| both(month).map(|(own, target)| target - scale * own);
        let memory = std::array::from_fn(|at| {
            let later = |month: Month| gap(month + at as i32 + 1).unwrap_or(0.0);
            slope(months.clone().filter_map(|month| Some((gap(month)?, later(month), 1.0))))
        });
        Self { training, scale, memory }
    }

    /// Turns the parts of a forecast of the SST's own DMI into those of the target's.
    pub fn cross(&self, origin: Month, lead: usize, mut parts: Vec<Driver>) -> Option<Vec<Driver>> {
        let fold = self.training.fold;
        if fold.inputs.observed.is_some() {
            parts.iter_mut().for_each(|part| part.push *= self.scale);
            let gap = fold.target.get(origin)? - self.scale * fold.own_dmi.get(origin)?;
            parts.push(Driver::own_index(gap * self.memory[lead - 1]));
        }
        Some(parts)
    }
}
