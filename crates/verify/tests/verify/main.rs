mod bootstrap;
mod cells;
mod contingency;
mod distribution;
mod peers;
mod rain;

use iod_verify::{Case, Distribution};

/// The fields after the first, of each row of `table` that starts with `sample`.
fn rows<'a>(table: &'a str, sample: &'a str) -> impl Iterator<Item = Vec<&'a str>> {
    let of_sample = move |line: &'a str| line.strip_prefix(sample)?.strip_prefix(',');
    table.lines().filter_map(of_sample).map(|fields| fields.split(',').collect())
}

/// One of the samples that `data/expected.py` wrote.
fn cases(sample: &str) -> Vec<Case> {
    let case = |fields: Vec<&str>| {
        let [year, mean, spread, observed, reference, climate_spread, threshold, skew] =
            std::array::from_fn(|column| fields[column].parse::<f64>().unwrap());
        let forecast = Distribution::skewed(mean, spread, skew);
        let threshold = Some(threshold);
        Case { year: year as i32, forecast, observed, reference, climate_spread, threshold }
    };
    rows(include_str!("../data/cases.csv"), sample).map(case).collect()
}

fn as_climatology(cases: &[Case]) -> Vec<Case> {
    cases.iter().map(|case| Case { forecast: case.climatology(), ..*case }).collect()
}

#[track_caller]
fn assert_near(ours: Option<f64>, expected: f64, tolerance: f64) {
    assert!((ours.unwrap() - expected).abs() <= tolerance, "{ours:?} is not {expected}");
}
