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
             were all in the phase, and that phase is the likeliest for the next three months. \
             Otherwise, warning or watch: a season within the next six months, among those \
             forecast with useful skill, has at least a 70% or a 50% chance of the phase."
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
        watched.retain(|f| {
            f.target.calendar().is_season() && LEADS.contains(&f.lead()) && has_skill(f)
        });
        let seasons = watched.iter().map(|season| season.target).collect();
        let neutral = Decision {
            level: AlertLevel::Neutral,
            phase: None,
            strength: None,
            target: None,
            seasons,
        };
        if let Some((phase, strength)) = self.event(init, issued) {
            return Decision {
                level: AlertLevel::Event,
                phase: Some(phase),
                strength: Some(strength),
                ..neutral
            };
        }
        let chances = PHASES.into_iter().flat_map(|phase| {
            watched.iter().map(move |season| (self.chance(season, phase), phase, season.target))
        });
        match chances.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((chance @ WATCH.., phase, season)) => {
                let level = if chance >= WARNING { AlertLevel::Warning } else { AlertLevel::Watch };
                Decision { level, phase: Some(phase), target: Some(season), ..neutral }
            }
            _ => neutral,
        }
    }

    /// The next three months are what the outlook's headline speaks of, so the two cannot disagree.
    fn event(&self, init: Month, issued: &[&Forecast]) -> Option<(Phase, Strength)> {
        let (past, coming) = (Target::Season(init - 2), Target::Season(init + 1));
        let mean = past.mean(|month| self.observed.get(month))?;
        let phase = Phase::of(mean, self.threshold);
        let in_phase =
            |month| self.observed.get(month).is_some_and(|x| Phase::of(x, self.threshold) == phase);
        let coming = issued.iter().find(|forecast| forecast.target == coming)?;
        let mut others =
            [Phase::Negative, Phase::Neutral, Phase::Positive].into_iter().filter(|p| *p != phase);
        let expected = others.all(|other| self.chance(coming, phase) > self.chance(coming, other));
        let [moderate, strong] = self.index.phases?.strengths;
        let strength = match mean.abs() / self.threshold {
            size if size >= strong => Strength::Strong,
            size if size >= moderate => Strength::Moderate,
            _ => Strength::Weak,
        };
        let sustained = phase != Phase::Neutral && past.months().all(in_phase);
        (self.index.in_season(init) && sustained && expected).then_some((phase, strength))
    }

    fn chance(&self, forecast: &Forecast, phase: Phase) -> f64 {
        forecast.distribution.phases(self.threshold).of(phase)
    }
}
