use forecast::{Method, Protocol};
use verify::Distribution;

use super::*;

/// OND from July. The chance of the positive phase is 50% at a mean of 0.4, and 70% at 0.505.
fn forecast(year: i32, mean: f64, observed: f64) -> Forecast {
    let init = Month::new(year, 7).unwrap();
    Forecast {
        method: Method::BLEND,
        protocol: Protocol::Nested,
        in_sample: false,
        init,
        target: Target::Season(init + 3),
        distribution: Distribution::normal(mean, 0.2),
        observed: Some(observed),
        reference: 0.0,
        departure: mean,
        climate_spread: 0.5,
        threshold: 0.4,
        networks: Default::default(),
    }
}

fn alert(mean: f64, verdict: Verdict, under_way: Option<Phase>, past: &[Forecast]) -> Alert {
    let target =
        TargetOutlook { verdict, ..TargetOutlook::new(&forecast(2020, mean, 0.0), &[], None) };
    Alert::new(under_way, &[target], &Vec::from_iter(past))
}

#[test]
fn the_level_follows_the_chance_but_only_with_skill() {
    let grade = |mean, verdict, under_way| {
        let alert = alert(mean, verdict, under_way, &[]);
        (alert.level, alert.phase)
    };
    let (positive, negative) = (Some(Phase::Positive), Some(Phase::Negative));
    assert_eq!(grade(0.39, Verdict::SomeSkill, None), (AlertLevel::Neutral, None));
    assert_eq!(grade(0.50, Verdict::SomeSkill, None), (AlertLevel::Watch, positive));
    assert_eq!(grade(-0.51, Verdict::GoodSkill, None), (AlertLevel::Warning, negative));
    assert_eq!(grade(0.9, Verdict::NoUsefulSkill, None), (AlertLevel::Neutral, None));
    assert_eq!(grade(0.0, Verdict::NoUsefulSkill, positive), (AlertLevel::Event, positive));
}

#[test]
fn the_record_counts_each_year_once_per_phase_and_level() {
    let past = [(0.9, 0.8), (0.45, 0.5), (0.45, 0.0), (0.0, -0.6)];
    let past: Vec<_> = (2000..).zip(past).map(|(year, (f, o))| forecast(year, f, o)).collect();
    let record = alert(0.0, Verdict::SomeSkill, None, &past).record;
    let counts =
        record.iter().map(|r| [r.outcomes.hits, r.outcomes.misses, r.outcomes.false_alarms]);
    assert_eq!(counts.collect::<Vec<_>>(), [[2, 0, 1], [1, 1, 0], [0, 1, 0], [0, 1, 0]]);
}
