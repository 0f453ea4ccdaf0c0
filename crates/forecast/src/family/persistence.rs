//! The init month's departure stays as it is.

use super::{Family, Job};
use crate::trial::Trial;
use crate::{Error, Method};

pub(crate) struct Persistence;

impl Family for Persistence {
    fn method(&self) -> Method {
        Method::PERSISTENCE
    }

    fn forecast(&self, job: &Job) -> Result<Trial, Error> {
        Ok(Trial::by_training(job.fold, |_| |origin, _| job.fold.target.get(origin)))
    }
}
