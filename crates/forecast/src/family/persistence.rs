//! The init month's departure stays as it is.

use super::{Family, Job};
use crate::trial::Trial;
use crate::{Driver, Error, Method};

pub(crate) struct Persistence;

impl Family for Persistence {
    fn method(&self) -> Method {
        Method::PERSISTENCE
    }

    fn forecast(&self, job: &Job) -> Result<Trial, Error> {
        let persist = |origin, _| Some(vec![Driver::own_index(job.fold.target.get(origin)?)]);
        Ok(Trial::by_training(job.fold, |_| persist))
    }
}
