//! Damped persistence: the init month's departure, times how much of it has usually remained.

use climate::{LEADS, Month};

use super::{Family, Job};
use crate::algebra::slope;
use crate::fold::Training;
use crate::trial::Trial;
use crate::{Driver, Error, Method};

pub(crate) struct DampedPersistence;

impl Family for DampedPersistence {
    fn method(&self) -> Method {
        Method::DAMPED_PERSISTENCE
    }

    fn forecast(&self, job: &Job) -> Result<Trial, Error> {
        Ok(Trial::by_training(job.fold, |training| {
            let damping = Damping::fit(training);
            move |origin, lead| Some(vec![damping.driver(origin, lead)?])
        }))
    }
}

pub(super) struct Damping<'a> {
    training: Training<'a>,
    remaining: [f64; LEADS],
}

impl<'a> Damping<'a> {
    pub fn fit(training: Training<'a>) -> Self {
        let seen = |month| training.seen(&training.fold.target, month);
        let remaining = std::array::from_fn(|at| {
            let later = |init: Month| seen(init + at as i32 + 1);
            let inits = training.fold.pooled_inits();
            slope(inits.filter_map(|row| Some((seen(row.init)?, later(row.init)?, row.weight))))
        });
        Self { training, remaining }
    }

    pub fn driver(&self, origin: Month, lead: usize) -> Option<Driver> {
        Some(Driver::own_index(self.remaining[lead - 1] * self.training.fold.target.get(origin)?))
    }
}
