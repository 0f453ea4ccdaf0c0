use climate::Month;
use forecast::{Method, Protocol};
use serde::Serialize;

use crate::{Alert, Context, IndexDefinition, IndexValue, InputUse, Place, TargetOutlook};

/// The forecast from one init. It holds nothing that depends on the clock, so it never changes.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Outlook {
    /// The last observed month.
    pub init: Month,
    pub method: Method,
    pub method_version: u32,
    /// The protocol of the hindcasts that give the skill.
    pub protocol: Protocol,
    /// Whether that skill is overstated, because predictors were chosen on the years scored.
    pub in_sample: bool,
    pub members: usize,
    pub seed: u64,
    pub index: IndexDefinition,
    /// The phase is positive from this many °C on, and negative from as far below zero.
    pub threshold: Option<f64>,
    pub inputs: Vec<InputUse>,
    /// The months at leads 1 to 9, then the seasons that end in them.
    pub targets: Vec<TargetOutlook>,
    /// The observed index over the two years up to the init.
    pub recent: Vec<IndexValue>,
    pub context: Context,
    /// Only a predictand with phases has one.
    pub alert: Option<Alert>,
    /// Only for rainfall.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

impl Outlook {
    /// Whether a month later than its init had been observed when it was computed.
    pub fn is_retrospective(&self, newest_observed: Option<Month>) -> bool {
        newest_observed > Some(self.init)
    }
}
