use iod_verify::{Bootstrap, Case, Distribution, Estimate, scores, skill};
use rand::SeedableRng;
use rand::distr::{Distribution as _, Open01};
use rand_chacha::ChaCha8Rng;

use crate::{as_climatology, assert_near, cases};

#[test]
fn the_order_of_cases_changes_no_bit() {
    let mut cases = cases("gaps");
    let forwards = scores(&cases, &Bootstrap::default());
    cases.reverse();
    assert_eq!(scores(&cases, &Bootstrap::default()), forwards);
}

#[test]
fn the_seed_moves_intervals_but_no_value() {
    let [a, b] =
        [1, 2].map(|seed| scores(&cases("plain"), &Bootstrap { resamples: 200, seed }).acc);
    assert_eq!(a.value, b.value);
    assert_ne!(a.interval(), b.interval());
}

#[test]
fn repeating_the_cases_of_a_year_does_not_narrow_an_interval() {
    let cases = cases("ties");
    let [once, thrice] = [1, 3].map(|times| scores(&cases.repeat(times), &Bootstrap::default()));
    assert_eq!((thrice.n, thrice.years), (3 * once.n, once.years));
    for (a, b) in [(once.acc, thrice.acc), (once.positive.roc_area, thrice.positive.roc_area)] {
        assert_near(b.low, a.low.unwrap(), 1e-12);
        assert_near(b.high, a.high.unwrap(), 1e-12);
    }
}

#[test]
fn skill_is_a_part_of_scores() {
    let (cases, bootstrap) = (cases("gaps"), Bootstrap::default());
    let (all, few) = (scores(&cases, &bootstrap), skill(&cases, &bootstrap));
    let estimates = [all.acc, all.rmse, all.msss, all.crpss];
    assert_eq!([few.acc, few.rmse, few.msss, few.crpss], estimates.map(|e| e.value));
    let of = few.intervals;
    assert_eq!([of.acc, of.rmse, of.msss, of.crpss], estimates.map(|e| e.interval()));
    assert_eq!(few.n, all.n);
}

#[test]
fn the_terms_add_up_to_the_msss() {
    let all = scores(&cases("plain"), &Bootstrap::default());
    let t = all.msss_terms;
    let [potential, conditional, unconditional, reference] =
        [t.potential, t.conditional_bias, t.unconditional_bias, t.reference_bias]
            .map(|term| term.value.unwrap());
    let sum = (potential - conditional - unconditional + reference) / (1.0 + reference);
    assert_near(all.msss.value, sum, 1e-12);
}

#[test]
fn a_trend_is_not_skill() {
    let mut cases = as_climatology(&cases("plain"));
    for case in &mut cases {
        let trend = 0.1 * f64::from(case.year - 1982);
        case.reference += trend;
        case.observed += trend;
        // An offset that rounds differently in every year.
        case.forecast.mean = case.reference + 0.1;
    }
    assert_eq!(scores(&cases, &Bootstrap::default()).acc, Estimate::default());
}

#[test]
fn climatology_has_no_skill() {
    let all = scores(&as_climatology(&cases("plain")), &Bootstrap::default());
    let zero = Estimate { value: Some(0.0), low: Some(0.0), high: Some(0.0) };
    assert_eq!([all.msss, all.crpss, all.rpss, all.positive.brier_skill], [zero; 4]);
}

#[test]
fn too_few_cases_give_nulls() {
    let first = |count: usize| scores(&cases("plain")[..count], &Bootstrap::default());
    assert_eq!((first(0).n, first(0).rmse), (0, Estimate::default()));
    assert!(first(0).positive.roc_curve.is_empty());
    assert!(first(2).acc.value.is_none() && first(3).acc.value.is_some());
    assert!(first(4).rmse.interval().is_none() && first(5).rmse.interval().is_some());
    let unasked = scores(&cases("plain"), &Bootstrap { resamples: 0, seed: 0 });
    assert!(unasked.acc.value.is_some() && unasked.acc.interval().is_none());
}

#[test]
fn intervals_hold_the_true_correlation_nearly_nine_times_in_ten() {
    let standard = Distribution::normal(0.0, 1.0);
    let mut noise = Open01.sample_iter(ChaCha8Rng::seed_from_u64(3)).map(|p| standard.quantile(p));
    let template = Case { reference: 0.0, ..cases("plain")[0] };
    let mut holds_truth = |seed: &u64| {
        let case = |year| {
            let [mean, error] = [(); 2].map(|()| noise.next().unwrap());
            let forecast = Distribution::normal(mean, 1.0);
            Case { year, forecast, observed: 0.6 * mean + 0.8 * error, ..template }
        };
        let cases: Vec<Case> = (1982..=2018).map(case).collect();
        let acc = skill(&cases, &Bootstrap { resamples: 400, seed: *seed }).intervals.acc.unwrap();
        (acc.low..=acc.high).contains(&0.6)
    };
    let held = (0..1000).filter(&mut holds_truth).count();
    assert!((850..=920).contains(&held), "{held}");
}

#[test]
fn a_perfect_record_on_few_events_is_not_taken_for_certainty() {
    let case = |year| {
        let observed = if year < 2003 { 1.0 } else { 0.0 };
        let forecast = Distribution::normal(observed, 0.2);
        Case { year, forecast, observed, reference: 0.0, climate_spread: 0.5, threshold: Some(0.4) }
    };
    let scores = scores(&(2000..2030).map(case).collect::<Vec<_>>(), &Bootstrap::default());
    // Three hits in three events have a chance of 5% at a true rate of the cube root of 0.05.
    assert_eq!(scores.hit_rate.value, Some(1.0));
    assert_near(scores.hit_rate.low, 0.05_f64.cbrt(), 1e-9);
    assert_near(scores.false_alarm_ratio.high, 1.0 - 0.05_f64.cbrt(), 1e-9);
    assert_near(scores.coverage_90.low, 0.05_f64.powf(1.0 / 30.0), 1e-9);
}
