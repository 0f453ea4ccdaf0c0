//! The paper's procedure, automated: regions by correlation, hidden layers by trial.

use ann::Layers;
use screening::MAX_REGIONS;

use super::ensembles::Design;
use super::{Family, Job, Needs};
use crate::trial::Trial;
use crate::{Error, Method};

/// A spread of the sizes that the paper ended up with.
const LAYERS: [Layers; 4] = [Layers::one(2), Layers::one(4), Layers::one(8), Layers::two(3, 2)];

pub(crate) struct Screened;

impl Family for Screened {
    fn method(&self) -> Method {
        Method::SCREENED
    }

    fn needs(&self) -> Needs {
        Needs { regions: true, ..Needs::default() }
    }

    fn forecast(&self, job: &Job) -> Result<Trial, Error> {
        let fields = || job.fold.inputs.predictor_fields();
        Design {
            predictors: &|training, lead| {
                job.predictors.series(training, lead).iter().take(MAX_REGIONS).collect()
            },
            layers: &|_| LAYERS.to_vec(),
            includes: &|init| fields().all(|(_, field)| field.get(init).is_some()),
            rows: &|training, lead| training.rows(lead),
            members: job.settings.members,
            weight_decay: 0.0,
        }
        .forecast(job)
    }
}
