//! Rainfall's distribution and the false discovery rate, against SciPy. See `data/rain.py`.

use iod_verify::{
    Bootstrap, Case, Distribution, RainClimate, RainTotal, Skill, discoveries, scores,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::assert_near;

const CLIMATE: RainClimate =
    RainClimate { lower: 150.0, upper: 230.0, dry_tail: 0.7, wet_tail: 1.1 };

fn expected() -> Value {
    serde_json::from_str(include_str!("../data/rain.json")).unwrap()
}

fn numbers(list: &Value) -> Vec<f64> {
    serde_json::from_value(list.clone()).unwrap()
}

#[test]
fn closed_forms_agree_with_numerical_integration() {
    let expected = expected();
    let forecasts = expected["forecasts"].as_array().unwrap();
    assert_eq!(forecasts.len(), 5);
    for peer in forecasts {
        let [lower, upper, dry_tail, wet_tail, fallen, score_mean, score_spread] =
            numbers(&peer["numbers"]).try_into().unwrap();
        let rest = RainClimate { lower, upper, dry_tail, wet_tail };
        let ours = Distribution::from(RainTotal {
            climate: CLIMATE,
            fallen,
            rest,
            score_mean,
            score_spread,
        });
        let agrees = |name: &str, ours: Vec<f64>| {
            let pairs = ours.into_iter().zip(numbers(&peer[name]));
            pairs.for_each(|(ours, peer)| assert_near(Some(ours), peer, 1e-5));
        };
        let at_outcomes = |of: fn(&Distribution, f64) -> f64| {
            numbers(&peer["outcomes"]).into_iter().map(|total| of(&ours, total)).collect()
        };
        agrees("moments", vec![ours.mean, ours.spread]);
        agrees("quantiles", [0.01, 0.25, 0.5, 0.95].map(|p| ours.quantile(p)).into());
        agrees("cdf", at_outcomes(Distribution::cdf));
        agrees("exceedance", at_outcomes(Distribution::exceedance));
        agrees("crps", at_outcomes(Distribution::crps));
    }
}

#[test]
fn discoveries_are_those_of_scipy() {
    let expected = expected();
    let skill = |r| Skill { rank_correlation: Some(r), n: 37, ..Skill::default() };
    let skills: Vec<Skill> = numbers(&expected["correlations"]).into_iter().map(skill).collect();
    assert_eq!(Value::from(discoveries(&Vec::from_iter(&skills), 0.05)), expected["found"]);
    assert_eq!(
        discoveries(&[&skill(1.0), &skill(-1.0), &Skill::default()], 0.05),
        [true, false, false]
    );
}

#[test]
fn months_that_never_have_rain_leave_the_total_certain() {
    let rest = RainClimate { lower: 0.0, upper: 0.0, dry_tail: 0.0, wet_tail: 0.0 };
    let certain = Distribution::from(RainTotal { fallen: 150.0, rest, ..CLIMATE.forecast() });
    assert_eq!((certain.mean, certain.spread, certain.quantile(0.99)), (150.0, 0.0, 150.0));
    assert_eq!((certain.crps(150.0), certain.crps(160.0)), (0.0, 10.0));
    assert_eq!(certain.terciles(&CLIMATE.forecast().into()).normal, 1.0);
}

#[test]
fn without_phases_the_outer_terciles_are_scored() {
    let usual = Distribution::from(CLIMATE.forecast());
    let case = |(year, (score_mean, observed))| Case {
        year,
        forecast: RainTotal { score_mean, ..CLIMATE.forecast() }.into(),
        observed,
        reference: usual.mean,
        climate_spread: usual.spread,
        threshold: None,
    };
    let years = [(-1.0, 100.0), (0.0, 150.0), (0.2, 230.0), (0.5, 231.0), (1.0, 900.0)];
    let ours = scores(&Vec::from_iter((2000..).zip(years).map(case)), &Bootstrap::default());
    assert_eq!(
        (ours.negative.events, ours.positive.events, ours.positive.strong_events),
        (1, 2, 1)
    );
    assert_eq!(ours.rpss, ours.tercile_rpss);
    assert_near(ours.rank_correlation.value, 1.0, 1e-12);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn rain_is_never_negative_and_climatology_gives_thirds(
        lower in 0.1..500.0, width in 0.1..300.0, dry_tail in 0.05..3.0, wet_tail in 0.05..3.0,
        score_mean in -3.0..3.0, score_spread in 0.3..1.3, p in 0.001..0.999,
    ) {
        let climate = RainClimate { lower, upper: lower + width, dry_tail, wet_tail };
        let usual = Distribution::from(climate.forecast());
        let thirds = usual.terciles(&usual);
        for chance in [thirds.below, thirds.normal, thirds.above] {
            prop_assert!((chance - 1.0 / 3.0).abs() < 1e-9);
        }
        let forecast = Distribution::from(RainTotal { score_mean, score_spread, ..climate.forecast() });
        let total = forecast.quantile(p);
        prop_assert!(total >= 0.0 && forecast.mean >= 0.0);
        prop_assert!(total == 0.0 || (forecast.cdf(total) - p).abs() < 1e-8);
    }
}
