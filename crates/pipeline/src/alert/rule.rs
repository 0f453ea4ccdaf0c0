use std::ops::RangeInclusive;

use climate::{CalendarMonth, Index, Month, Series, Target};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use verify::{Bootstrap, Case, Phase};

use crate::{Forecast, Verdict};

/// The leads of the seasons that lie wholly within the next six months.
const LEADS: RangeInclusive<i32> = 3..=6;
const WATCH: f64 = 0.5;
const WARNING: f64 = 0.7;
pub(super) const PHASES: [Phase; 2] = [Phase::Positive, Phase::Negative];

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
    pub fn name(self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Watch => "watch",
            Self::Warning => "warning",
            Self::Event => "event",
        }
    }
}

/// By the mean of the last three observed months: from 1, 1.5 and 2 times the threshold for the
/// DMI, and from 1, 2 and 3 times for the Niño indices.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Strength {
    Weak,
    Moderate,
    Strong,
}

impl Strength {
    pub fn name(self) -> &'static str {
        match self {
            Self::Weak => "weak",
            Self::Moderate => "moderate",
            Self::Strong => "strong",
        }
    }
}

pub(crate) struct Rule {
    pub index: &'static Index,
    pub threshold: f64,
    pub observed: Series,
}

pub(super) struct Decision {
    pub level: AlertLevel,
    pub phase: Option<Phase>,
    pub strength: Option<Strength>,
    pub target: Option<Target>,
    pub seasons: Vec<Target>,
}

impl Rule {
    pub(super) fn describe(&self) -> String {
        let name = |month: Option<&u32>| {
            month.and_then(|n| CalendarMonth::new(*n)).map_or("", |m| m.name())
        };
        let (first, last) = (name(self.index.season.first()), name(self.index.season.last()));
        let when = match self.index.season.len() {
            12 => String::new(),
            _ => format!(" is from {first} to {last}, it"),
        };
        format!(
            "Event: the last observed month{when} and the two before it \
             were all in the phase, and that phase is the likeliest for the season in progress. \
             Otherwise, warning or watch: a season that ends within the next six months, among \
             those forecast with useful skill, has at least a 70% or a 50% chance of the phase."
        )
    }

    /// The alert from `init`. Skill is judged on those `hindcasts` that are from other years.
    pub(super) fn decide(
        &self,
        init: Month,
        issued: &[&Forecast],
        hindcasts: &[&Forecast],
    ) -> Decision {
        let has_skill = |season: &Forecast| {
            let alike =
                |h: &&&Forecast| h.init != init && h.target.calendar() == season.target.calendar();
            let cases: Vec<Case> =
                hindcasts.iter().filter(alike).filter_map(|h| h.case()).collect();
            Verdict::of(&verify::skill(&cases, &Bootstrap::default())) != Verdict::NoUsefulSkill
        };
        let mut watched = issued.to_vec();
        watched.retain(|f| self.may_watch(init, f.target) && has_skill(f));
        let seasons = watched.iter().map(|season| season.target).collect();
        let neutral = Decision {
            level: AlertLevel::Neutral,
            phase: None,
            strength: None,
            target: None,
            seasons,
        };
        if let Some((phase, strength, season)) = self.event(init, issued) {
            return Decision {
                level: AlertLevel::Event,
                phase: Some(phase),
                strength: Some(strength),
                target: Some(season),
                ..neutral
            };
        }
        let raised = |season: &Forecast, phase| {
            let chance = self.chance(season, phase);
            let level = match chance {
                WARNING.. => AlertLevel::Warning,
                WATCH.. => AlertLevel::Watch,
                _ => return None,
            };
            // At one level, a season that is wholly to come leaves more time to act.
            Some(((level, season.target.first() > init), chance, phase, season.target))
        };
        let alerts = watched.iter().flat_map(|season| PHASES.map(|phase| raised(season, phase)));
        match alerts.flatten().max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))) {
            Some(((level, _), _, phase, season)) => {
                Decision { level, phase: Some(phase), target: Some(season), ..neutral }
            }
            None => neutral,
        }
    }

    /// Whether a target can raise a watch or a warning, given skill.
    pub(super) fn may_watch(&self, init: Month, target: Target) -> bool {
        let to_come = target.calendar().is_season() && LEADS.contains(&target.lead(init));
        to_come || self.in_progress(init).first() == Some(&target)
    }

    /// The seasons that are partly observed at `init`, latest first; none outside the index's own
    /// season. Events collapse as that ends, so the latest must not reach beyond it.
    pub(super) fn in_progress(&self, init: Month) -> Vec<Target> {
        match (self.index.in_season(init), self.index.in_season(init + 2)) {
            (true, true) => vec![Target::Season(init), Target::Season(init - 1)],
            (true, false) => vec![Target::Season(init - 1)],
            (false, _) => Vec::new(),
        }
    }

    /// The headline speaks of the season that is returned, so the two cannot disagree.
    fn event(&self, init: Month, issued: &[&Forecast]) -> Option<(Phase, Strength, Target)> {
        let past = Target::Season(init - 2);
        let mean = past.mean(|month| self.observed.get(month))?;
        let phase = Phase::of(mean, self.threshold);
        let in_phase =
            |month| self.observed.get(month).is_some_and(|x| Phase::of(x, self.threshold) == phase);
        let likeliest_in = |season: &Forecast| {
            let all = [Phase::Negative, Phase::Neutral, Phase::Positive];
            let mut others = all.into_iter().filter(|other| *other != phase);
            others.all(|other| self.chance(season, phase) > self.chance(season, other))
        };
        let expected =
            |season: &Target| issued.iter().any(|f| f.target == *season && likeliest_in(f));
        let season = self.in_progress(init).into_iter().find(expected)?;
        let [moderate, strong] = self.index.phases?.strengths;
        let strength = match mean.abs() / self.threshold {
            size if size >= strong => Strength::Strong,
            size if size >= moderate => Strength::Moderate,
            _ => Strength::Weak,
        };
        let sustained = phase != Phase::Neutral && past.months().all(in_phase);
        sustained.then_some((phase, strength, season))
    }

    fn chance(&self, forecast: &Forecast, phase: Phase) -> f64 {
        forecast.distribution.phases(self.threshold).of(phase)
    }
}
