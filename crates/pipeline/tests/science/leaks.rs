//! Change the withheld months of every input, and a forecast's departure must keep its bits.

use climate::{Field, Inputs, Month, NamedSeries, Series, Sst};
use iod_pipeline::{Method, Plan, Protocol};
use simulation::Ocean;

use crate::{hindcast, month, plan};

const INIT: &str = "2003-04";

/// Every kind of input, with a satellite era that is only part of the record.
fn inputs() -> Inputs {
    let mut inputs = Ocean { years: "1974-2008".parse().unwrap(), ..Ocean::default() }.everything();
    let values = inputs.sst_check.as_ref().unwrap().gradient();
    inputs.observed = Some(NamedSeries { product: "published".to_owned(), values });
    inputs.fields.insert("ssh".to_owned(), inputs.fields["z200"].clone());
    inputs
}

/// Scrambles the chosen months, and punches holes in their maps so that masks are tested too.
fn tampered(inputs: &Inputs, chosen: impl Fn(Month) -> bool + Copy) -> Inputs {
    let jolt = |month: Month, at: usize| (f64::from(month.ordinal()) + at as f64 * 0.7).sin() * 3.0;
    let field = |field: &Field| {
        let mut changed = field.clone();
        for (month, map) in field.iter().filter(|(month, _)| chosen(*month)) {
            let value = |(at, v): (usize, &f32)| {
                if at % 11 == 0 { f32::NAN } else { v + jolt(month, at) as f32 }
            };
            changed.insert(month, map.iter().enumerate().map(value).collect::<Vec<_>>());
        }
        changed
    };
    let series = |series: &Series, all: bool| -> Series {
        series.iter().map(|(m, v)| (m, if all || chosen(m) { v + jolt(m, 0) } else { v })).collect()
    };
    let mut inputs = inputs.clone();
    for sst in std::iter::once(&mut inputs.sst).chain(&mut inputs.sst_check) {
        *sst = Sst::from_field(field(&sst.field)).unwrap();
    }
    inputs.fields.values_mut().for_each(|f| *f = field(f));
    for named in inputs.series.values_mut().chain(&mut inputs.observed) {
        named.values = series(&named.values, false);
    }
    for (_, forecasts) in inputs.coupled.values_mut().flatten().filter(|(init, _)| chosen(**init)) {
        *forecasts = series(forecasts, true);
    }
    inputs
}

/// Each method's departures and spreads from [`INIT`], as bits.
fn bits(inputs: &Inputs, protocol: Protocol) -> Vec<(Method, Vec<u64>)> {
    let verify = Some("2003".parse().unwrap());
    let plan = Plan {
        protocol,
        verify,
        beside: Method::all().collect(),
        ..plan("persistence", "4", "5,10,MAM")
    };
    let forecasts = hindcast(inputs, plan);
    let of = |method: Method| {
        let own = forecasts.iter().filter(|forecast| forecast.method == method);
        let numbers = own.flat_map(|f| [f.departure, f.distribution.spread, f.climate_spread]);
        let bits: Vec<u64> = numbers.map(f64::to_bits).collect();
        assert_eq!(bits.len(), 9, "{method} forecasts all three targets");
        (method, bits)
    };
    Method::all().map(of).collect()
}

#[test]
fn nested_ignores_the_twelve_months_after_the_init() {
    let changed = tampered(&inputs(), |m| (1..=12).contains(&(m - month(INIT))));
    assert_eq!(bits(&changed, Protocol::Nested), bits(&inputs(), Protocol::Nested));
}

#[test]
fn retroactive_ignores_everything_after_the_init() {
    let changed = tampered(&inputs(), |m| m > month(INIT));
    assert_eq!(bits(&changed, Protocol::Retroactive), bits(&inputs(), Protocol::Retroactive));
}

#[test]
fn the_test_sees_a_leak_where_there_is_one() {
    for (protocol, months) in [(Protocol::Paper, 1..=12), (Protocol::Nested, 13..=13)] {
        let changed = tampered(&inputs(), |m| months.contains(&(m - month(INIT))));
        for (before, after) in bits(&inputs(), protocol).iter().zip(bits(&changed, protocol)) {
            assert_ne!(*before, after, "under {protocol}");
        }
    }
}
