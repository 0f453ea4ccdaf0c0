//! Agreement with xskillscore, scores and SciPy. See `data/expected.py`.

use iod_verify::{Bootstrap, Scores, scores};

use crate::{cases, rows};

fn agrees(sample: &str) {
    let ours = scores(&cases(sample), &Bootstrap { resamples: 50_000, ..Bootstrap::default() });
    let ours = serde_json::to_value(ours).unwrap();
    let mut checked = 0;
    for row in rows(include_str!("../data/expected.csv"), sample) {
        let (score, expected) = (row[0], row[1].parse::<f64>().unwrap());
        // Two bootstraps with different draws agree only up to their sampling error.
        let tolerance = if score.ends_with("low") || score.ends_with("high") { 0.01 } else { 1e-9 };
        match ours.pointer(&format!("/{score}")).expect(score).as_f64() {
            Some(value) => {
                assert!((value - expected).abs() < tolerance, "{score}: {value} for {expected}");
            }
            None => assert!(expected.is_nan(), "{score}: null for {expected}"),
        }
        checked += 1;
    }
    assert!(checked > if sample == "skewed" { 25 } else { 85 });
}

#[test]
fn one_cell() {
    agrees("plain");
}

#[test]
fn tied_probabilities_and_values_on_thresholds() {
    agrees("ties");
}

#[test]
fn pooled_cells_with_gaps() {
    agrees("gaps");
}

#[test]
fn a_constant_forecast() {
    agrees("constant");
}

#[test]
fn skewed_forecasts() {
    agrees("skewed");
}

#[test]
fn scores_survive_json() {
    let ours = scores(&cases("constant"), &Bootstrap::default());
    let json = serde_json::to_string(&ours).unwrap();
    assert_eq!(serde_json::from_str::<Scores>(&json).unwrap(), ours);
}
