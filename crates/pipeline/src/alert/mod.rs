//! A graded alert, and how its rule would have done.

mod record;
mod rule;
#[cfg(test)]
mod tests;

use climate::{Month, Target};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use verify::Phase;

pub use self::record::AlertRecord;
pub(crate) use self::rule::Rule;
pub use self::rule::{AlertLevel, Strength};
use crate::Forecast;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Alert {
    pub level: AlertLevel,
    /// Positive or negative; null at level neutral.
    pub phase: Option<Phase>,
    /// Of an event; null at every other level.
    pub strength: Option<Strength>,
    /// The season that the alert speaks of; null at level neutral.
    pub target: Option<Target>,
    /// The seasons that can raise a watch or a warning. With none, only an event can be declared.
    pub seasons: Vec<Target>,
    pub rule: String,
    /// The whole rule, tried on the hindcasts from this month of earlier years.
    pub record: Vec<AlertRecord>,
}

impl Alert {
    /// `issued` are the forecasts from `init`, and `hindcasts` those of the other years.
    pub(crate) fn new(
        rule: &Rule,
        init: Month,
        issued: &[&Forecast],
        hindcasts: &[&Forecast],
    ) -> Self {
        let decision = rule.decide(init, issued, hindcasts);
        Self {
            level: decision.level,
            phase: decision.phase,
            strength: decision.strength,
            target: decision.target,
            rule: rule.describe(),
            record: record::back_test(rule, init, issued, hindcasts),
            seasons: decision.seasons,
        }
    }
}
