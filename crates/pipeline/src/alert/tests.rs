use climate::Predictand;
use forecast::{Method, Protocol};
use verify::Distribution;

use super::*;

/// The next three months. The chance of the positive phase is 50% at a mean of 0.4, and 70% at 0.505.
fn forecast(init: Month, mean: f64, observed: f64) -> Forecast {
    Forecast {
        predictand: Predictand::DMI,
        method: Method::BLEND,
        protocol: Protocol::Nested,
        in_sample: false,
        init,
        target: Target::Season(init + 1),
        distribution: Distribution::normal(mean, 0.2),
        observed: Some(observed),
        reference: 0.0,
        departure: mean,
        climate_spread: 0.5,
        threshold: Some(0.4),
        networks: Default::default(),
    }
}

/// Neutral years that are forecast perfectly, and then `others` as means with their outcomes.
fn history(month: u32, neutral_years: usize, others: &[(f64, f64)]) -> Vec<Forecast> {
    let neutral = (0..neutral_years).map(|year| 0.3 * (year as f64).sin()).map(|x| (x, x));
    let years = (1980..).map(|year| Month::new(year, month).unwrap());
    years
        .zip(neutral.chain(others.iter().copied()))
        .map(|(at, (f, o))| forecast(at, f, o))
        .collect()
}

/// From `month` of 2020. Every year's last three observed months were `recent`.
fn alert(month: u32, recent: [f64; 3], mean: f64, past: &[Forecast]) -> Alert {
    let init = Month::new(2020, month).unwrap();
    let observed =
        (0..=40).flat_map(|back| (init - 12 * back - 2).through(init - 12 * back).zip(recent));
    let rule = Rule {
        index: Predictand::DMI.index().unwrap(),
        threshold: 0.4,
        observed: observed.collect(),
    };
    Alert::new(&rule, init, &[&forecast(init, mean, 0.0)], &Vec::from_iter(past))
}

#[test]
fn the_level_follows_the_chance_but_only_with_skill() {
    let grade = |mean, years| {
        let alert = alert(7, [0.0; 3], mean, &history(7, years, &[]));
        (alert.level, alert.phase)
    };
    assert_eq!(grade(0.39, 20), (AlertLevel::Neutral, None));
    assert_eq!(grade(0.50, 20), (AlertLevel::Watch, Some(Phase::Positive)));
    assert_eq!(grade(-0.51, 20), (AlertLevel::Warning, Some(Phase::Negative)));
    assert_eq!(grade(0.9, 5), (AlertLevel::Neutral, None));
}

#[test]
fn an_event_is_sustained_in_season_and_expected_to_last() {
    let strength = |month, recent, mean| {
        let alert = alert(month, recent, mean, &[]);
        assert_eq!(alert.strength.is_some(), alert.level == AlertLevel::Event);
        alert.strength
    };
    assert_eq!(strength(9, [0.4, 0.5, 0.6], 0.6), Some(Strength::Weak));
    assert_eq!(strength(9, [-0.5, -0.7, -0.8], -0.6), Some(Strength::Moderate));
    assert_eq!(strength(9, [0.5, 0.9, 1.2], 0.6), Some(Strength::Strong));
    assert_eq!(strength(9, [0.3, 0.9, 1.2], 0.6), None, "two months");
    assert_eq!(strength(3, [0.5, 0.9, 1.2], 0.6), None, "out of season");
    assert_eq!(strength(9, [0.5, 0.9, 1.2], 0.35), None, "neutral is expected");
    assert_eq!(strength(9, [0.5, 0.9, 1.2], -0.6), None, "the other phase is expected");
}

fn counts(alert: &Alert) -> Vec<[usize; 3]> {
    let outcomes = alert.record.iter().map(|record| &record.outcomes);
    outcomes.map(|o| [o.hits, o.misses, o.false_alarms]).collect()
}

#[test]
fn the_record_counts_each_year_once_per_phase_and_level() {
    let past = history(7, 20, &[(0.9, 0.8), (0.45, 0.5), (0.45, 0.3), (-0.3, -0.6)]);
    let negative = [[0, 1, 0]; 3];
    let calm = counts(&alert(7, [0.0; 3], 0.0, &past));
    assert_eq!(calm, [[[2, 0, 1], [1, 1, 0], [0, 2, 0]], negative].concat());
    let sustained = counts(&alert(7, [0.5; 3], 0.0, &past));
    assert_eq!(sustained, [[[2, 0, 1]; 3], negative].concat());
}

#[test]
fn a_year_does_not_vouch_for_its_own_alert() {
    // The outlook has the 15 hindcasts that skill needs, but each of those has only 14 others.
    let alert = alert(4, [0.0; 3], 0.9, &history(4, 14, &[(0.9, 0.9)]));
    assert_eq!(alert.level, AlertLevel::Warning);
    assert_eq!(counts(&alert)[0], [0, 1, 0]);
}
