//! A graded alert, and how its rule would have done.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use climate::{Month, Target};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use verify::{Case, Contingency, Phase};

use crate::{Forecast, ObservedIndex, TargetOutlook, Verdict};

/// The leads of the seasons that lie wholly within the next six months.
const LEADS: RangeInclusive<i32> = 3..=6;
const WATCH: f64 = 0.5;
const WARNING: f64 = 0.7;
const RULE: &str = "Event: the last two observed months were in the phase. Otherwise, warning or \
    watch: a season within the next six months, among those forecast with useful skill, has at \
    least a 70% or a 50% chance of the phase.";
const PHASES: [Phase; 2] = [Phase::Positive, Phase::Negative];

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum AlertLevel {
    Neutral,
    Watch,
    Warning,
    Event,
}

impl AlertLevel {
    fn of(probability: f64) -> Self {
        match probability {
            WARNING.. => Self::Warning,
            WATCH.. => Self::Watch,
            _ => Self::Neutral,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Watch => "watch",
            Self::Warning => "warning",
            Self::Event => "event",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Alert {
    pub level: AlertLevel,
    /// Positive or negative; null at level neutral.
    pub phase: Option<Phase>,
    /// The season that raised a watch or a warning.
    pub target: Option<Target>,
    /// The seasons that the rule looks at. With none, only an event can be declared.
    pub seasons: Vec<Target>,
    pub rule: String,
    /// The forecast part of the rule, tried on the hindcasts from this month of earlier years.
    pub record: Vec<AlertRecord>,
}

/// The rule acts when it reaches `level`; the event is any of the seasons observed in `phase`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AlertRecord {
    pub phase: Phase,
    pub level: AlertLevel,
    #[serde(flatten)]
    pub outcomes: Contingency,
}

impl Alert {
    /// `under_way` is the phase of an event, and `hindcasts` are those that score the `targets`.
    pub(crate) fn new(
        under_way: Option<Phase>,
        targets: &[TargetOutlook],
        hindcasts: &[&Forecast],
    ) -> Self {
        let counts = |target: &&TargetOutlook| {
            target.target.calendar().is_season()
                && LEADS.contains(&target.lead)
                && target.verdict != Verdict::NoUsefulSkill
        };
        let watched: Vec<&TargetOutlook> = targets.iter().filter(counts).collect();
        let chances = PHASES.iter().flat_map(|phase| {
            watched.iter().map(|season| (season.probabilities.of(*phase), *phase, season.target))
        });
        let likeliest = chances.max_by(|a, b| a.0.total_cmp(&b.0));
        let (level, phase, target) = match (under_way, likeliest) {
            (Some(phase), _) => (AlertLevel::Event, Some(phase), None),
            (None, Some((chance @ WATCH.., phase, season))) => {
                (AlertLevel::of(chance), Some(phase), Some(season))
            }
            _ => (AlertLevel::Neutral, None, None),
        };
        let seasons: Vec<Target> = watched.iter().map(|season| season.target).collect();
        let record = record(&seasons, hindcasts);
        Self { level, phase, target, seasons, rule: RULE.to_owned(), record }
    }
}

/// The phase that the index has been in for the two months up to `init`, if not neutral.
pub(crate) fn under_way(index: &ObservedIndex, init: Month, threshold: f64) -> Option<Phase> {
    let observed = |month| Some(Phase::of(index.get(month)?, threshold));
    observed(init).filter(|now| *now != Phase::Neutral && observed(init - 1) == Some(*now))
}

fn record(seasons: &[Target], hindcasts: &[&Forecast]) -> Vec<AlertRecord> {
    let mut years: BTreeMap<Month, Vec<Case>> = BTreeMap::new();
    for past in hindcasts {
        if seasons.iter().any(|season| season.calendar() == past.target.calendar()) {
            years.entry(past.init).or_default().extend(past.case());
        }
    }
    years.retain(|_, cases| cases.len() == seasons.len());
    let test = |phase: Phase, level: AlertLevel| {
        let reaches =
            |case: &Case| AlertLevel::of(case.forecast.phases(case.threshold).of(phase)) >= level;
        let occasions = years.values().map(|cases| {
            (cases.iter().any(reaches), cases.iter().any(|case| case.observed_phase() == phase))
        });
        AlertRecord { phase, level, outcomes: Contingency::tally(occasions) }
    };
    let levels = |phase| [AlertLevel::Watch, AlertLevel::Warning].map(|level| test(phase, level));
    if years.is_empty() { Vec::new() } else { PHASES.into_iter().flat_map(levels).collect() }
}
