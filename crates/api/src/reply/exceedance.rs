use evaluation::{Side, Threshold};
use serde::Serialize;
use utoipa::ToSchema;
use verify::Distribution;

use crate::schema;

/// The chance that the outcome is at a threshold or on one side of it.
#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
pub struct Exceedance {
    pub threshold: f64,
    #[schema(value_type = schema::Side)]
    pub side: Side,
    pub probability: f64,
}

impl Exceedance {
    pub fn new(event: Threshold, forecast: &Distribution) -> Self {
        Self { threshold: event.value, side: event.side, probability: event.probability(forecast) }
    }

    pub fn event(self) -> Threshold {
        Threshold { value: self.threshold, side: self.side }
    }
}
