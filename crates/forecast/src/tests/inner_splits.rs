//! The leak test of the inner splits.
//!
//! They share the fold's anomalies, so scrambled inputs would move every departure a little. This test
//! scrambles the departures themselves, in the months that one split hides.

use climate::{Departures, Lead, Month};

use super::{fit_all, fold, inputs};
use crate::cross_validation::Trajectory;
use crate::model::TrainingData;
use crate::split::Split;
use crate::{Fold, Method};

/// Changes the departures of the chosen months, and no others. Within each calendar month the change
/// has no mean and no trend, so the climatology stays as it is.
fn scrambled(series: &Departures, chosen: impl Fn(Month) -> bool) -> Departures {
    let months = series.iter().map(|(month, _)| month).filter(|month| chosen(*month));
    let noise = Departures::fit(&months.map(|m| (m, f64::from(m.ordinal()).sin())).collect());
    let add = |(month, value)| (month, value + 3.0 * noise.get(month).unwrap_or(0.0));
    Departures::fit(&series.iter().map(add).collect())
}

/// Each family's forecasts from the first init of the first inner split.
fn forecasts(chosen: impl Fn(&Split, Month) -> bool) -> Vec<(Method, Trajectory)> {
    let original = fold(&inputs());
    let split = &original.inner()[0];
    let all = TrainingData {
        target: scrambled(&original.target, |month| chosen(split, month)),
        sst_index: scrambled(&original.sst_index, |month| chosen(split, month)),
        ..split.training
    };
    let mut inits: Vec<Month> = original.inner().iter().flat_map(|s| s.inits.clone()).collect();
    inits.sort();
    let mut changed: Fold = fold(&inputs());
    changed.splits = vec![Split::outer(&all, original.init)];
    changed.splits.extend(Split::inner(&all, &inits));
    (changed.target, changed.sst_index) = (all.target, all.sst_index);

    let methods = [
        Method::OSCILLATOR,
        Method::RIDGE,
        Method::NETWORKS,
        Method::DAMPED_PERSISTENCE,
        Method::COUPLED,
    ];
    let fit = fit_all(&changed, &methods);
    // The first of the split's inits that is not itself hidden, and that the systems have.
    let init = split.inits[3];
    assert!(!split.hides(init));
    methods.into_iter().map(|m| (m.clone(), fit.forecasts[&m].inner[&init])).collect()
}

fn largest_change(a: &Trajectory, b: &Trajectory) -> f64 {
    Lead::all().map(|lead| (a[lead].unwrap() - b[lead].unwrap()).abs()).fold(0.0, f64::max)
}

#[test]
fn an_inner_forecast_ignores_the_months_that_its_split_hides() {
    let before = forecasts(|_, _| false);
    let follows_an_init = |split: &Split, month: Month| {
        split.inits.iter().any(|init| (1..=12).contains(&(month - *init)))
    };
    for ((method, before), (_, after)) in before.iter().zip(forecasts(follows_an_init)) {
        assert!(largest_change(before, &after) < 1e-6, "{method}");
    }
    let visible = |split: &Split, month: Month| !split.hides(month) && month > split.inits[3];
    for ((method, before), (_, after)) in before.iter().zip(forecasts(visible)) {
        assert!(largest_change(before, &after) > 1e-3, "the control: {method}");
    }
}
