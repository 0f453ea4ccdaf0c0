//! Comparisons, triggers and issued outlooks.

use super::declare::{choices, objects};
use super::forecast::NetworkCount;
use super::scores::{Comparison, Contingency, Overall, Scores, Skill};

type Instant = chrono::DateTime<chrono::Utc>;

objects! {
    /// A method under a protocol.
    #[schema(as = System)]
    evaluation::ForecastSystem {
        #[schema(example = "blend")] method: String,
        #[schema(example = "nested")] protocol: String,
    }

    evaluation::SystemScores {
        #[serde(flatten)] system: ForecastSystem,
        in_sample: bool = "Whether predictors were chosen on the years scored, which overstates the skill.",
        unshared: usize = "How many of its forecasts are left out because another system lacks them.",
        networks: NetworkCount,
        months: Option<Overall> = "Over the cells whose target is a month.",
        /// Over the cells whose target is a season. Those at leads 1 and 2 are partly observed.
        seasons: Option<Overall>,
        cells: Vec<CellScores>,
    }

    /// The scores of one init month and target.
    evaluation::CellScores {
        #[schema(example = 7)] init: u32 = "The last observed month, from 1 to 12.",
        #[schema(example = "OND")] target: String,
        lead: i32,
        #[serde(flatten)] scores: Scores,
    }

    evaluation::PairedTest {
        first: ForecastSystem,
        second: ForecastSystem,
        in_sample: bool = "Whether either system is in sample.",
        months: Option<Comparison>,
        seasons: Option<Comparison>,
    }

    evaluation::Rule {
        #[schema(example = "blend")] method: String,
        #[schema(example = 7)] init: u32 = "The last observed month, from 1 to 12.",
        #[schema(example = "OND")] target: String,
        threshold: f64 = "The event is the index at or above this, or at or below it if it is negative.",
        probability: f64 = "The rule fires when the event's probability exceeds this.",
    }

    #[schema(as = Occasion)]
    evaluation::TriggerYear {
        #[schema(example = "1997-07")] init: String,
        #[schema(example = "1997-OND")] target: String,
        probability: f64, observed: f64, fired: bool, event: bool,
    }

    evaluation::SweepStep { probability: f64, #[serde(flatten)] record: Contingency }

    evaluation::LeadSkill { targets: String = "`months` or `seasons`.", lead: i32, skill: Skill }

    /// An operator's statement that a revision is wrong, and must not be used.
    evaluation::Withdrawal { reason: String, #[schema(value_type = String, format = DateTime)] withdrawn_at: Instant }
}

choices! {
    evaluation::Status { Current = "current", Stale = "stale", Sample = "sample", Withdrawn = "withdrawn" }
}
