//! No forecast at all: the fold's climatology and trend.

use super::{Family, Job};
use crate::trial::Trial;
use crate::{Error, Method};

pub(crate) struct Climatology;

impl Family for Climatology {
    fn method(&self) -> Method {
        Method::CLIMATOLOGY
    }

    fn forecast(&self, job: &Job) -> Result<Trial, Error> {
        Ok(Trial { timeless: true, ..Trial::by_training(job.fold, |_| |_, _| Some(Vec::new())) })
    }
}
