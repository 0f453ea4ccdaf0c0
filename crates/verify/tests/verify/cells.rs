use iod_verify::{Bootstrap, Case, Distribution, Estimate, compare, mean_skill, scores};

use crate::{as_climatology, assert_near, cases};

#[test]
fn the_mean_is_that_of_the_cells() {
    let (cells, bootstrap) = ([cases("plain"), cases("gaps"), Vec::new()], Bootstrap::default());
    let mean = mean_skill(&cells, &bootstrap);
    let [a, b] = [0, 1].map(|cell| scores(&cells[cell], &bootstrap));
    assert_eq!((mean.cells, mean.n), (2, a.n + b.n));
    assert_near(mean.acc.value, (a.acc.value.unwrap() + b.acc.value.unwrap()) / 2.0, 1e-12);
    assert_near(mean.msss.value, (a.msss.value.unwrap() + b.msss.value.unwrap()) / 2.0, 1e-12);
}

#[test]
fn cells_with_the_same_errors_do_not_narrow_the_interval() {
    let (cell, bootstrap) = (cases("plain"), Bootstrap::default());
    assert_eq!(mean_skill(&[&cell, &cell], &bootstrap).acc, scores(&cell, &bootstrap).acc);
}

#[test]
fn a_cell_that_says_nothing_lowers_the_mean() {
    let (cell, bootstrap) = (cases("plain"), Bootstrap::default());
    let silent = as_climatology(&cell);
    let half = scores(&cell, &bootstrap).acc.value.unwrap() / 2.0;
    assert_near(mean_skill(&[&cell, &silent], &bootstrap).acc.value, half, 1e-12);
    assert_eq!(mean_skill(&[&silent], &bootstrap).acc, Estimate::default());
}

#[test]
fn a_system_does_not_differ_from_itself() {
    let cell = cases("plain");
    let acc = compare(&[(&cell, &cell)], &Bootstrap::default()).acc;
    assert_eq!((acc.difference.high, acc.p_value), (Some(0.0), Some(1.0)));
}

#[test]
fn pairing_finds_a_small_but_steady_gain() {
    let closer = |case: &Case| {
        let mean = 0.98 * case.forecast.mean + 0.02 * case.observed;
        Case { forecast: Distribution::normal(mean, case.forecast.spread), ..*case }
    };
    let worse = cases("plain");
    let better: Vec<Case> = worse.iter().map(closer).collect();
    let rmse = compare(&[(better, worse)], &Bootstrap::default()).rmse;
    assert!(rmse.first.high > rmse.second.low, "their own intervals overlap");
    assert!(rmse.difference.high.unwrap() < 0.0);
    assert_eq!(rmse.p_value, Some(2.0 / 1001.0));
}

#[test]
fn only_shared_years_are_compared() {
    let (first, mut second, bootstrap) = (cases("plain"), cases("ties"), Bootstrap::default());
    second[10].observed = f64::NAN;
    let comparison = compare(&[(&first[..30], &second[10..])], &bootstrap);
    assert_eq!(comparison.n, 19);
    assert_eq!(comparison.acc.first, scores(&first[11..30], &bootstrap).acc);
    assert_eq!(comparison.acc.second, scores(&second[11..30], &bootstrap).acc);

    let apart = compare(&[(&first[..10], &second[20..])], &bootstrap);
    assert_eq!((apart.cells, apart.n, apart.acc.p_value), (0, 0, None));
}

#[test]
fn cells_scored_together_have_the_same_bits_as_on_their_own() {
    let (all, bootstrap) = (cases("plain"), Bootstrap::default());
    let (gaps, constant) = (cases("gaps"), cases("constant"));
    for cells in [&[&all[..], &all[3..], &[]][..], &[&gaps[..], &constant[..]]] {
        let (each, overall) = iod_verify::score_cells(cells, &bootstrap);
        let alone = cells.iter().map(|cases| iod_verify::scores(cases, &bootstrap));
        assert_eq!(each, Vec::from_iter(alone));
        assert_eq!(overall.mean, mean_skill(cells, &bootstrap));
        assert_eq!(overall.pooled, iod_verify::scores(&cells.concat(), &bootstrap));
    }
}
