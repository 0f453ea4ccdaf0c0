use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use statrs::function::beta::inv_beta_reg;

use crate::Estimate;
use crate::estimate::TAIL;

/// How a yes-or-no rule would have done. Events are few, so the 90% intervals are exact
/// (Clopper–Pearson). They take the occasions as independent, as years are.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Contingency {
    /// The rule acted and the event came.
    pub hits: usize,
    /// The rule did not act and the event came.
    pub misses: usize,
    /// The rule acted and no event came.
    pub false_alarms: usize,
    /// The rule did not act and no event came.
    pub correct_negatives: usize,
    /// The share of events before which the rule acted.
    pub hit_rate: Estimate,
    /// The share of actions that were in vain.
    pub false_alarm_ratio: Estimate,
    /// The share of non-events before which the rule acted.
    pub false_alarm_rate: Estimate,
    /// The share of occasions with an event.
    pub event_rate: Estimate,
    /// The share of occasions on which the rule acted.
    pub action_rate: Estimate,
}

impl Contingency {
    /// Takes, for each occasion, whether the rule acted and whether the event came.
    pub fn tally(occasions: impl IntoIterator<Item = (bool, bool)>) -> Self {
        let mut table = [[0; 2]; 2];
        for (acted, happened) in occasions {
            table[usize::from(acted)][usize::from(happened)] += 1;
        }
        let [[correct_negatives, misses], [false_alarms, hits]] = table;
        Self {
            hits,
            misses,
            false_alarms,
            correct_negatives,
            hit_rate: proportion(hits, misses),
            false_alarm_ratio: proportion(false_alarms, hits),
            false_alarm_rate: proportion(false_alarms, correct_negatives),
            event_rate: proportion(hits + misses, false_alarms + correct_negatives),
            action_rate: proportion(hits + false_alarms, misses + correct_negatives),
        }
    }
}

pub(crate) fn proportion(yes: usize, no: usize) -> Estimate {
    if yes + no == 0 {
        return Estimate::default();
    }
    let (yes, no) = (yes as f64, no as f64);
    let lowest = |yes, no| if yes == 0.0 { 0.0 } else { inv_beta_reg(yes, no + 1.0, TAIL) };
    Estimate {
        value: Some(yes / (yes + no)),
        low: Some(lowest(yes, no)),
        high: Some(1.0 - lowest(no, yes)),
    }
}
