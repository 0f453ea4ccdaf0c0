//! The back-test. Each year's alert comes from that year's hindcasts, and from the skill of the others.

use climate::{Month, Target};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use verify::{Contingency, Phase};

use super::rule::{AlertLevel, Decision, PHASES, Rule};
use crate::Forecast;

/// The rule acts when it reaches `level`, or a higher one, for `phase`. A watch or a warning is right if
/// any season that could raise one, with or without skill, was in that phase, and an event if its own was.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AlertRecord {
    pub phase: Phase,
    pub level: AlertLevel,
    #[serde(flatten)]
    pub outcomes: Contingency,
}

/// The record of each level that can be reached from `init`. `hindcasts` are in order of init.
pub(super) fn back_test(
    rule: &Rule,
    init: Month,
    issued: &[&Forecast],
    hindcasts: &[&Forecast],
) -> Vec<AlertRecord> {
    let years = hindcasts.chunk_by(|a, b| a.init == b.init);
    let years: Vec<(&[&Forecast], Decision)> =
        years.map(|year| (year, rule.decide(year[0].init, year, hindcasts))).collect();
    // Today's watched seasons were chosen with every year's skill, so no year is judged on those.
    let mut seasons: Vec<Target> = issued.iter().map(|forecast| forecast.target).collect();
    seasons.retain(|season| rule.may_watch(init, *season));
    let in_progress = rule.in_progress(init).first().copied();
    let test = |phase: Phase, level: AlertLevel| {
        let occasion = |(year, decision): &(&[&Forecast], Decision)| {
            let acted = decision.phase == Some(phase) && decision.level >= level;
            let judged_on = match level {
                AlertLevel::Event if acted => decision.target.as_slice(),
                AlertLevel::Event => in_progress.as_slice(),
                _ => &seasons,
            };
            let outcome = |season: &Target| {
                let forecast = year.iter().find(|f| f.target.calendar() == season.calendar())?;
                Some(forecast.case()?.observed_phase())
            };
            let outcomes: Vec<Phase> = judged_on.iter().map(outcome).collect::<Option<_>>()?;
            (!outcomes.is_empty()).then(|| (acted, outcomes.contains(&phase)))
        };
        let occasions: Vec<(bool, bool)> = years.iter().filter_map(occasion).collect();
        (!occasions.is_empty()).then(|| AlertRecord {
            phase,
            level,
            outcomes: Contingency::tally(occasions),
        })
    };
    let levels = [AlertLevel::Watch, AlertLevel::Warning, AlertLevel::Event];
    PHASES.into_iter().flat_map(|phase| levels.map(|level| test(phase, level))).flatten().collect()
}
