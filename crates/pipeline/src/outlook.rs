use climate::Month;
use forecast::{Method, Protocol};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Alert, Context, IndexDefinition, IndexValue, InputUse, TargetOutlook};

/// The forecast from one init. It holds nothing that depends on the clock, so it never changes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Outlook {
    /// The last observed month.
    #[schema(value_type = String, example = "2026-07")]
    pub init: Month,
    #[schema(value_type = String, example = "blend")]
    pub method: Method,
    pub method_version: u32,
    /// The protocol of the hindcasts that give the skill.
    #[schema(value_type = String, example = "nested")]
    pub protocol: Protocol,
    /// Whether that skill is overstated, because predictors were chosen on the years scored.
    pub in_sample: bool,
    pub members: usize,
    pub seed: u64,
    pub index: IndexDefinition,
    /// The phase is positive from this many °C on, and negative from as far below zero.
    pub threshold: f64,
    pub inputs: Vec<InputUse>,
    /// The months at leads 1 to 9, then the seasons that end in them.
    pub targets: Vec<TargetOutlook>,
    /// The observed index over the two years up to the init.
    pub recent: Vec<IndexValue>,
    pub context: Context,
    pub alert: Alert,
}
