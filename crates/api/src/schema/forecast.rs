//! One forecast and its distribution.

use super::declare::{choices, objects};
use super::scores::Skill;

/// A normal distribution of the index. With no spread, all its probability lies on the mean.
#[derive(serde::Serialize, utoipa::ToSchema)]
pub struct Distribution {
    /// The expected value.
    pub mean: f64,
    /// The standard deviation.
    pub spread: f64,
}

objects! {
    /// One forecast of the published index.
    pipeline::Forecast {
        #[schema(example = "blend")] method: String,
        #[schema(example = "nested")] protocol: String,
        in_sample: bool = "Whether predictors were chosen on the years scored, which overstates the skill.",
        #[schema(example = "2019-07")] init: String = "The last observed month.",
        #[schema(example = "2019-OND")] target: String,
        distribution: Distribution = "Its mean is `reference` plus `departure`.",
        observed: Option<f64>,
        reference: f64 = "The fold's climatology and trend.",
        departure: f64,
        climate_spread: f64 = "The index's standard deviation around the reference, within the fold.",
        threshold: f64 = "Where the positive phase starts; the negative phase starts as far below zero.",
        networks: NetworkCount,
    }

    pipeline::TargetOutlook {
        #[schema(example = "2026-OND")] target: String = "A month, or a season with the year of its first month.",
        lead: i32 = "Months from the init to the target's last month.",
        observed_months: usize = "How many of a season's months were already observed, and enter as observed.",
        mean: f64 = "In the index's units, like every value of it.",
        quantiles: Quantiles,
        probabilities: Phases,
        terciles: Terciles,
        distribution: Distribution = "The distribution that the quantiles and probabilities come from.",
        reference: f64 = "What climatology and trend alone would give.",
        climate_spread: f64 = "The index's usual standard deviation around the reference.",
        /// Of the same method, inputs, init month and target, in the earlier years that had those inputs.
        skill: Skill,
        verdict: Verdict,
        networks: NetworkCount,
        shares: Vec<Share> = "Each family's part in a blend.",
        drivers: Vec<Contribution> = "What pushes the forecast most, strongest first.",
    }

    /// Values of the index that the outcome should stay below with a given probability.
    verify::Quantiles {
        q05: f64 = "One outcome in twenty should fall below this.",
        q25: f64 = "One outcome in four should fall below this.",
        q50: f64 = "The median.",
        q75: f64 = "One outcome in four should fall above this.",
        q95: f64 = "One outcome in twenty should fall above this.",
    }

    /// The probability of each phase, from 0 to 1. They add up to 1.
    verify::Phases {
        negative: f64 = "The index is at or below minus the threshold.",
        neutral: f64 = "The index lies between the thresholds.",
        positive: f64 = "The index is at or above the threshold.",
    }

    /// The chances of the three classes that climatology makes equally likely.
    pipeline::Terciles {
        below: f64,
        normal: f64,
        above: f64,
        lower: f64 = "The bounds of the normal class.",
        upper: f64,
    }

    /// How many ensemble members were trained for a forecast, and how many of them never converged.
    pipeline::NetworkCount { trained: usize, failed: usize }

    /// A family's part in the blend. Weights that add up to less than 1 shrink it towards climatology.
    pipeline::Share {
        #[schema(example = "ridge")] family: String,
        weight: f64,
        departure: f64 = "The family's own forecast, as a departure from the reference.",
    }

    /// Something that moves a forecast away from climatology.
    #[schema(as = Driver)]
    pipeline::Contribution {
        name: String = "The region, index or system.",
        #[serde(rename = "push")] value: f64 = "Its contribution to the mean.",
    }
}

choices! {
    /// The state of the index. A value on a threshold is not neutral.
    verify::Phase { Negative = "negative", Neutral = "neutral", Positive = "positive" }
    /// How far to trust a forecast, in plain words.
    pipeline::Verdict { NoUsefulSkill = "no useful skill", SomeSkill = "some skill", GoodSkill = "good skill" }
}
