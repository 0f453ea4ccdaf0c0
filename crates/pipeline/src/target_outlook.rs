use std::fmt;

use climate::Target;
use forecast::{Contribution, NetworkCount, RainDriver, Share};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use verify::{Distribution, Phases, Quantiles, Skill};

use crate::{Explanation, Forecast, RainBasis, RainDetails, Terciles};

const DRIVERS_SHOWN: usize = 6;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TargetOutlook {
    /// A month, or a season with the year of its first month.
    pub target: Target,
    /// Months from the init to the target's last month.
    pub lead: i32,
    /// How many of a season's months were already observed, and enter as observed.
    pub observed_months: usize,
    /// In the predictand's units, like every other value of it.
    pub mean: f64,
    pub quantiles: Quantiles,
    /// Null for a predictand without phases.
    pub probabilities: Option<Phases>,
    pub terciles: Terciles,
    /// The distribution that the quantiles and probabilities come from.
    pub distribution: Distribution,
    /// What climatology and trend alone would give. For rainfall, the normal total.
    pub reference: f64,
    /// The index's usual standard deviation around the reference.
    pub climate_spread: f64,
    /// Of the same method, inputs, init month and target, in the earlier years that had those inputs.
    pub skill: Skill,
    pub verdict: Verdict,
    pub networks: NetworkCount,
    /// Each family's part in a blend.
    pub shares: Vec<Share>,
    /// What pushes the forecast most, strongest first.
    pub drivers: Vec<Contribution>,
    /// Only for rainfall.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rain: Option<RainDetails>,
}

impl TargetOutlook {
    /// The chances of the phases, or else of the terciles' classes in their place.
    pub fn classes(&self) -> Phases {
        self.probabilities.unwrap_or(self.terciles.as_phases())
    }

    pub(crate) fn new(forecast: &Forecast, skill: Skill, why: Option<&Explanation>) -> Self {
        let Forecast { init, target, distribution, reference, climate_spread, networks, .. } =
            *forecast;
        let drivers = why.iter().flat_map(|why| &why.drivers).take(DRIVERS_SHOWN);
        Self {
            target,
            lead: forecast.lead(),
            observed_months: target.observed_months(init),
            mean: distribution.mean,
            quantiles: distribution.quantiles(),
            probabilities: forecast.phases(),
            terciles: forecast.terciles(),
            distribution,
            reference,
            climate_spread,
            verdict: Verdict::of(&skill),
            skill,
            networks,
            shares: why.map(|why| why.shares.clone()).unwrap_or_default(),
            drivers: drivers.cloned().collect(),
            rain: None,
        }
    }

    /// Whether it is a season of rainfall that is normally dry.
    pub fn is_dry(&self) -> bool {
        self.rain.as_ref().is_some_and(|rain| rain.basis == RainBasis::DrySeason)
    }

    /// What a driver of rainfall adds to the mean, in mm. `None` where it takes no part.
    pub fn driver(&self, driver: RainDriver) -> Option<f64> {
        Some(self.drivers.iter().find(|own| own.name == driver.name())?.value)
    }
}

/// How far to trust a forecast, in plain words. Rainfall is judged by its rank correlation, allowing
/// for the number of places and seasons, and by a tercile RPSS of 0.025 and of 0.16.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum Verdict {
    /// The hindcasts' correlation cannot be told from zero, or they remove under 5% of
    /// climatology's squared error, or there are fewer than 15 of them.
    #[serde(rename = "no useful skill")]
    NoUsefulSkill,
    /// They remove 5% to 30% of it.
    #[serde(rename = "some skill")]
    SomeSkill,
    /// They remove 30% or more.
    #[serde(rename = "good skill")]
    GoodSkill,
}

/// Fewer hindcasts than this can show no skill, however well they did.
const MIN_HINDCASTS: usize = 15;

impl Verdict {
    pub fn of(skill: &Skill) -> Self {
        let correlated = skill.intervals.acc.is_some_and(|interval| interval.low > 0.0);
        match skill.msss.filter(|_| correlated && skill.n >= MIN_HINDCASTS) {
            Some(0.3..) => Self::GoodSkill,
            Some(0.05..) => Self::SomeSkill,
            _ => Self::NoUsefulSkill,
        }
    }

    /// A calibrated normal forecast reaches these bounds where it reaches those of [`Self::of`].
    pub(crate) fn of_rain(skill: &Skill, correlated: bool) -> Self {
        match skill.tercile_rpss.filter(|_| correlated && skill.n >= MIN_HINDCASTS) {
            Some(0.16..) => Self::GoodSkill,
            Some(0.025..) => Self::SomeSkill,
            _ => Self::NoUsefulSkill,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NoUsefulSkill => "no useful skill",
            Self::SomeSkill => "some skill",
            Self::GoodSkill => "good skill",
        })
    }
}
