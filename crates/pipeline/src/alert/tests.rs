use climate::Predictand;
use forecast::{Method, Protocol};
use verify::Distribution;

use super::*;

/// The season that begins with `init`. The chance of the positive phase is 50% at a mean of 0.4, and 70% at 0.505.
fn forecast(init: Month, mean: f64, observed: f64) -> Forecast {
    Forecast {
        predictand: Predictand::DMI,
        method: Method::BLEND,
        protocol: Protocol::Nested,
        in_sample: false,
        init,
        target: Target::Season(init),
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
    alert_of_seasons(month, recent, &[(0, mean)], past)
}

/// `means` are those of the seasons that begin so many months after the init.
fn alert_of_seasons(
    month: u32,
    recent: [f64; 3],
    means: &[(i32, f64)],
    past: &[Forecast],
) -> Alert {
    let init = Month::new(2020, month).unwrap();
    let observed =
        (0..=40).flat_map(|back| (init - 12 * back - 2).through(init - 12 * back).zip(recent));
    let rule = Rule {
        index: Predictand::DMI.index().unwrap(),
        threshold: 0.4,
        observed: observed.collect(),
    };
    let season = |&(start, mean): &(i32, f64)| later(forecast(init, mean, 0.0), start);
    let issued: Vec<Forecast> = means.iter().map(season).collect();
    Alert::new(&rule, init, &Vec::from_iter(&issued), &Vec::from_iter(past))
}

fn later(forecast: Forecast, months: i32) -> Forecast {
    Forecast { target: Target::Season(forecast.init + months), ..forecast }
}

/// Each year's forecast, and after it what `next` makes of its copy for the following season.
fn with_next_season(past: Vec<Forecast>, next: impl Fn(Forecast) -> Forecast) -> Vec<Forecast> {
    past.into_iter().flat_map(|own| [own.clone(), next(later(own, 1))]).collect()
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
fn an_event_is_sustained_in_season_and_expected_for_the_season_in_progress() {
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

#[test]
fn an_event_outlasts_the_forecast_of_its_collapse() {
    let spoken_of = |month, means: [f64; 3]| {
        let means = Vec::from_iter((-1..).zip(means));
        let alert = alert_of_seasons(month, [0.5, 0.9, 1.2], &means, &[]);
        assert_eq!(alert.level, AlertLevel::Event);
        alert.target.unwrap().to_string()
    };
    assert_eq!(spoken_of(10, [1.0, 0.8, 0.2]), "2020-OND");
    assert_eq!(spoken_of(10, [0.6, 0.3, 0.1]), "2020-SON");
    assert_eq!(spoken_of(11, [1.0, 0.5, 0.0]), "2020-OND");
    assert_eq!(spoken_of(12, [0.8, 0.1, 0.0]), "2020-NDJ");
}

#[test]
fn the_season_in_progress_raises_an_alert_unless_a_later_one_does_as_much() {
    let raised = |month, now, next| {
        let past = with_next_season(history(month, 20, &[]), |same| same);
        let alert = alert_of_seasons(month, [0.0; 3], &[(0, now), (1, next)], &past);
        alert.target.map(|season| format!("{} {season}", alert.level.name()))
    };
    assert_eq!(raised(10, 0.9, 0.45).unwrap(), "warning 2020-OND");
    assert_eq!(raised(8, 0.9, 0.6).unwrap(), "warning 2020-SON");
    assert_eq!(raised(3, 0.9, 0.0), None, "out of season");
}

#[test]
fn an_event_that_then_fades_is_no_false_alarm() {
    let faded = |next| Forecast { observed: Some(0.0), ..next };
    let past = with_next_season(history(10, 20, &[(0.9, 0.8)]), faded);
    assert_eq!(counts(&alert_of_seasons(10, [0.5; 3], &[(0, 0.0), (1, 0.0)], &past))[2], [1, 0, 0]);
}

#[test]
fn an_event_in_a_season_without_skill_is_missed() {
    let unforeseen = |next: Forecast| Forecast {
        observed: Some(if next.init.year() == 1990 { 0.9 } else { 0.0 }),
        ..next
    };
    let past = with_next_season(history(7, 20, &[]), unforeseen);
    let alert = alert_of_seasons(7, [0.0; 3], &[(0, 0.0), (1, 0.0)], &past);
    assert_eq!((alert.seasons.len(), counts(&alert)[0]), (1, [0, 1, 0]));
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
    let alert = alert(7, [0.0; 3], 0.9, &history(7, 14, &[(0.9, 0.9)]));
    assert_eq!(alert.level, AlertLevel::Warning);
    assert_eq!(counts(&alert)[0], [0, 1, 0]);
}
