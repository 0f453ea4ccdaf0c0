//! Agreement with `reference.py`.

use std::collections::BTreeMap;

use climate::{Inputs, Lead, Target};

use super::{fit_all, fold, inputs, month};
use crate::calibration::distribution;
use crate::cross_validation::{FamilyForecasts, Trajectory};
use crate::family::blend::{add_coupled, combine};
use crate::{Fold, Method};

const DOUBLE_PRECISION: f64 = 1e-9;
/// Maps and predictors are held in single precision.
const SINGLE_PRECISION: f64 = 2e-5;

fn assert_agrees(name: &str, fold: &Fold, forecasts: &FamilyForecasts, tolerance: f64) {
    let expected: BTreeMap<String, Vec<f64>> =
        serde_json::from_str(include_str!("reference.json")).unwrap();
    let values = |of: &Trajectory| Lead::all().map(|lead| of[lead].unwrap()).collect();
    let init = fold.init;
    let months = [init + 1, init + 5].map(Target::Month);
    let targets = months.into_iter().chain([init, init + 5].map(Target::Season));
    let shape = |target| distribution(fold, forecasts, target).map(|d| [d.spread, d.skew]).unwrap();
    let parts: [(&str, Vec<f64>); 3] = [
        ("outer", values(&forecasts.outer)),
        ("inner", values(&forecasts.inner[&month(32 * 12 + 4)])),
        ("distributions", targets.flat_map(shape).collect()),
    ];
    for (part, ours) in parts {
        let theirs = &expected[&format!("{name}/{part}")];
        let close = ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() < tolerance);
        assert!(close && ours.len() == theirs.len(), "{name}/{part}: {ours:?} for {theirs:?}");
    }
}

fn family_agrees(method: Method, tolerance: f64) {
    let fold = fold(&inputs());
    let fit = fit_all(&fold, std::slice::from_ref(&method));
    assert_agrees(&method.to_string(), &fold, &fit.forecasts[&method], tolerance);
}

#[test]
fn the_oscillator() {
    family_agrees(Method::OSCILLATOR, SINGLE_PRECISION);
}

#[test]
fn the_ridge() {
    family_agrees(Method::RIDGE, SINGLE_PRECISION);
}

#[test]
fn damped_persistence() {
    family_agrees(Method::DAMPED_PERSISTENCE, DOUBLE_PRECISION);
}

#[test]
fn the_warming_of_the_whole_ocean() {
    let fold = fold(&inputs());
    assert_agrees("warming", &fold, &crate::warming::forecast(&fold), SINGLE_PRECISION);
}

#[test]
fn the_coupled_systems() {
    family_agrees(Method::COUPLED, DOUBLE_PRECISION);
}

#[test]
fn the_regression_on_a_series() {
    let fold = fold(&Inputs { fields: BTreeMap::new(), ..inputs() });
    let fit = fit_all(&fold, &[Method::REGRESSION]);
    assert_agrees("regression", &fold, &fit.forecasts[&Method::REGRESSION], SINGLE_PRECISION);
}

#[test]
fn the_weight_of_the_coupled_systems() {
    let (fold, methods) = (fold(&inputs()), [Method::OSCILLATOR, Method::COUPLED]);
    let fit = fit_all(&fold, &methods);
    let both = add_coupled(&fold, &fit.forecasts[&methods[0]], &fit.forecasts[&methods[1]]);
    let both = FamilyForecasts { error_scale: Default::default(), ..both };
    assert_agrees("with coupled", &fold, &both, SINGLE_PRECISION);
}

#[test]
fn the_weights() {
    let (fold, methods) =
        (fold(&inputs()), [Method::OSCILLATOR, Method::RIDGE, Method::DAMPED_PERSISTENCE]);
    let fit = fit_all(&fold, &methods);
    let families = methods.map(|method| fit.forecasts[&method].clone());
    for (name, priors) in [("weights", [0.5, 0.4, 0.1]), ("bounded weights", [1.5, 1.0, 0.0])] {
        assert_agrees(name, &fold, &combine(&fold, &families, priors), SINGLE_PRECISION);
    }
}
