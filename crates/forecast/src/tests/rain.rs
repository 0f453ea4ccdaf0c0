//! Agreement with `rain.py`.

use std::collections::BTreeMap;

use climate::{Predictand, RainRecord, Target, Years};
use verify::RainClimate;

use super::{MONTHS, fit_all, fold, inputs, month, noise, signal};
use crate::{Method, OceanFits, Protocol, RainFold, RainModel};

#[test]
fn the_climate_and_both_regressions() {
    let (inputs, dipole, method) = (inputs(), signal(1), Method::PERSISTENCE);
    let folds = [Predictand::WEST, Predictand::EAST, Predictand::NINO34]
        .map(|own| fold(&inputs.for_predictand(own)));
    let [west, east, nino34] =
        &folds.each_ref().map(|own| fit_all(own, std::slice::from_ref(&method)));
    let mut model = RainModel::new(OceanFits { west, east, nino34 }, &method).unwrap();
    let total =
        |at: usize| (month(at), (40.0 * (0.3 * dipole[at] + 2.0 * noise(10, at, 0)).exp()).round());
    let months = (24..MONTHS).filter(|at| at / 12 != 10).map(total).collect();
    let (record, init) = (RainRecord { months, ..RainRecord::default() }, folds[0].init);
    let place = RainFold::new(&record, Protocol::Nested, init, Years::new(1991, 2010));

    let expected: BTreeMap<i32, [f64; 11]> =
        serde_json::from_str(include_str!("rain.json")).unwrap();
    assert_eq!(expected.len(), 3);
    for (first, theirs) in expected {
        let total =
            model.predict(&place.season(Target::Season(init + first), |_| true).unwrap()).unwrap();
        let numbers = |own: RainClimate| [own.lower, own.upper, own.dry_tail, own.wet_tail];
        let rest = [total.fallen, total.score_mean, total.score_spread];
        let ours = [&numbers(total.climate)[..], &numbers(total.rest), &rest].concat();
        // Maps are held in single precision.
        assert!(
            ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() < 2e-5),
            "{ours:?} for {theirs:?}"
        );
    }
}
