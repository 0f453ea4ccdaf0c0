//! Agreement with `reference.py`.

use std::collections::BTreeMap;

use climate::{Lead, Target};

use super::{fit_all, fold, inputs, month};
use crate::calibration::spread;
use crate::cross_validation::{FamilyForecasts, Trajectory};
use crate::family::blend::combine;
use crate::{Fold, Method};

const DOUBLE_PRECISION: f64 = 1e-9;
/// Whole maps are multiplied in single precision.
const SINGLE_PRECISION: f64 = 2e-5;

fn assert_agrees(name: &str, fold: &Fold, forecasts: &FamilyForecasts, tolerance: f64) {
    let expected: BTreeMap<String, Vec<f64>> =
        serde_json::from_str(include_str!("reference.json")).unwrap();
    let values = |of: &Trajectory| Lead::all().map(|lead| of[lead].unwrap()).collect();
    let init = fold.init;
    let months = [init + 1, init + 5].map(Target::Month);
    let targets = months.into_iter().chain([init, init + 5].map(Target::Season));
    let parts: [(&str, Vec<f64>); 3] = [
        ("outer", values(&forecasts.outer)),
        ("inner", values(&forecasts.inner[&month(32 * 12 + 4)])),
        ("spreads", targets.map(|target| spread(fold, forecasts, target).unwrap()).collect()),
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
    family_agrees(Method::OSCILLATOR, DOUBLE_PRECISION);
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
fn the_coupled_systems() {
    family_agrees(Method::COUPLED, DOUBLE_PRECISION);
}

#[test]
fn the_weights() {
    let (fold, methods) =
        (fold(&inputs()), [Method::OSCILLATOR, Method::RIDGE, Method::DAMPED_PERSISTENCE]);
    let fit = fit_all(&fold, &methods);
    let families = methods.map(|method| fit.forecasts[&method].clone());
    for (name, priors) in [("weights", [0.5, 0.4, 0.1]), ("bounded weights", [1.5, 1.0, 0.0])] {
        assert_agrees(name, &fold, &combine(&fold, &families, |_| priors), SINGLE_PRECISION);
    }
}
