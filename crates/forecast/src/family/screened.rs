//! The procedure of Ratnam, Dijkstra and Behera (2020), automated: ŷ = N(the strongest screened
//! regions of all fields), where N is a bootstrap ensemble whose layers the inner errors choose.

use ann::Layers;
use screening::MAX_REGIONS;

use super::definition::{Family, FitRequest};
use super::ensembles::NetworkDesign;
use crate::Error;
use crate::cross_validation::FamilyForecasts;
use crate::model::TrainingData;

pub(super) const FAMILY: Family =
    Family { uses_regions: true, ..Family::new("screened", forecast) };

/// A sample of the sizes that the paper ended up with.
const LAYERS: [Layers; 4] = [Layers::one(2), Layers::one(4), Layers::one(8), Layers::two(3, 2)];

fn forecast(request: &FitRequest) -> Result<FamilyForecasts, Error> {
    let fields = || request.fold.inputs.predictor_fields();
    let design = NetworkDesign {
        predictors: &|split, lead| {
            request.predictors.series(split, lead).iter().take(MAX_REGIONS).cloned().collect()
        },
        layers: &|_| LAYERS.to_vec(),
        has_inputs: &|init| fields().all(|(_, field)| field.get(init).is_some()),
        rows: &TrainingData::rows,
        members: request.settings.members,
        weight_decay: 0.0,
    };
    design.forecast(request)
}
