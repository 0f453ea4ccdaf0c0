//! Scramble the withheld months of one input, and every forecast must keep its bits. The inner
//! blocks have a test of their own, in the crate `forecast`.

use climate::{CoupledSystem, Field, Inputs, Month, Predictand, RainRecord, Series, Sst};
use iod_pipeline::{Forecast, Method, Plan, Protocol};
use simulation::Ocean;

use crate::{every_input, hindcast, month, plan};

const INIT: &str = "2003-04";

#[derive(Debug, Clone, Copy)]
enum Input {
    Sst,
    SstCheck,
    Field(&'static str),
    Series,
    Observed,
    Coupled,
    Rain,
}

/// Each input, with methods that are certain to read it.
const READERS: [(Input, &[&str]); 8] = [
    (Input::Sst, &["blend", "oscillator", "ridge", "networks", "screened", "paper"]),
    (Input::SstCheck, &["networks"]),
    (Input::Field("z850"), &["blend", "networks", "screened", "paper"]),
    (Input::Field("z200"), &["blend", "networks", "screened", "paper"]),
    (Input::Field("ssh"), &["blend", "oscillator", "ridge", "networks"]),
    (Input::Series, &["blend", "oscillator", "regression"]),
    (Input::Observed, &["blend", "damped-persistence", "persistence", "climatology"]),
    (Input::Coupled, &["blend", "coupled"]),
];

/// Scrambles the chosen months of one input. Maps also get holes, so that masks are tested too.
fn scrambled(inputs: &Inputs, input: Input, chosen: impl Fn(Month) -> bool + Copy) -> Inputs {
    let noise = |month: Month, cell: usize| (f64::from(month.ordinal()) + cell as f64 * 0.7).sin();
    let field = |field: &Field| {
        let mut changed = field.clone();
        for (month, map) in field.iter().filter(|(month, _)| chosen(*month)) {
            let value = |(cell, value): (usize, &f32)| match cell % 11 {
                0 => f32::NAN,
                _ => value + 3.0 * noise(month, cell) as f32,
            };
            changed.insert(month, map.iter().enumerate().map(value).collect::<Vec<_>>());
        }
        changed
    };
    let series = |series: &mut Series, chosen: &dyn Fn(Month) -> bool| {
        let change = |month| if chosen(month) { 3.0 * noise(month, 0) } else { 0.0 };
        *series = series.iter().map(|(month, value)| (month, value + change(month))).collect();
    };
    let sst = |sst: &Sst| Sst::from_field(field(&sst.field)).unwrap();
    let mut changed = inputs.clone();
    match input {
        Input::Sst => changed.sst = sst(&inputs.sst),
        Input::SstCheck => changed.sst_check = inputs.sst_check.as_ref().map(sst),
        Input::Field(name) => *changed.fields.get_mut(name).unwrap() = field(&inputs.fields[name]),
        Input::Series => changed.series.values_mut().for_each(|s| series(&mut s.values, &chosen)),
        Input::Observed => series(&mut changed.observed.as_mut().unwrap().values, &chosen),
        Input::Rain => {
            for record in changed.rain.values_mut() {
                let flood = |totals: &Series, months: i32| {
                    let extra = |first: Month| {
                        first.through(first + months - 1).filter(|m| chosen(*m)).count()
                    };
                    totals
                        .iter()
                        .map(|(first, total)| (first, total + 300.0 * extra(first) as f64))
                        .collect()
                };
                (record.months, record.seasons) =
                    (flood(&record.months, 1), flood(&record.seasons, 3));
            }
        }
        Input::Coupled => {
            let maps = changed.coupled_boxes.values_mut().flat_map(|own| own.boxes.values_mut());
            let starts = changed
                .coupled
                .values_mut()
                .chain(maps)
                .flatten()
                .filter(|(init, _)| chosen(**init));
            starts.for_each(|(_, forecasts)| series(forecasts, &|_| true));
        }
    }
    changed
}

/// Each method's departures and distributions from [`INIT`], as bits. The means are left out,
/// because the base period shifts them and the observation alike.
fn forecast_bits(inputs: &Inputs, protocol: Protocol) -> Vec<(Method, Vec<u64>)> {
    let (verify, beside) = (Some("2003".parse().unwrap()), Method::all().collect());
    let plan = Plan { protocol, verify, beside, ..plan("persistence", "4", "5,10,MAM") };
    let forecasts = hindcast(inputs, plan);
    let of = |method: Method| {
        let own: Vec<_> = forecasts.iter().filter(|forecast| forecast.method == method).collect();
        assert_eq!(own.len(), 3, "{method} forecasts all three targets");
        let numbers =
            own.iter().flat_map(|f| [f.departure, f.distribution.spread, f.distribution.skew]);
        (method, Vec::from_iter(numbers.map(f64::to_bits)))
    };
    let mut bits: Vec<_> = Method::all().map(of).collect();
    let climate_spreads = forecasts.iter().map(|forecast| forecast.climate_spread.to_bits());
    let climatology = bits.iter_mut().find(|(method, _)| *method == Method::CLIMATOLOGY);
    climatology.unwrap().1.extend(climate_spreads);
    bits
}

fn assert_ignored(protocol: Protocol, withheld: impl Fn(Month) -> bool + Copy) {
    let inputs = every_input();
    let before = forecast_bits(&inputs, protocol);
    for (input, _) in READERS {
        let after = forecast_bits(&scrambled(&inputs, input, withheld), protocol);
        assert_eq!(after, before, "{input:?}");
    }
}

#[test]
fn nested_ignores_the_twelve_months_after_the_init() {
    assert_ignored(Protocol::Nested, |m| (1..=12).contains(&(m - month(INIT))));
}

#[test]
fn retroactive_ignores_everything_after_the_init() {
    assert_ignored(Protocol::Retroactive, |m| m > month(INIT));
}

/// The control: the same scrambling of the same months does reach each method that reads the input,
/// under a protocol that withholds nothing.
#[test]
fn the_test_sees_a_leak_of_each_input() {
    let inputs = every_input();
    let before = forecast_bits(&inputs, Protocol::Paper);
    for (input, readers) in READERS {
        let changed = scrambled(&inputs, input, |m| (1..=12).contains(&(m - month(INIT))));
        for (before, after) in before.iter().zip(forecast_bits(&changed, Protocol::Paper)) {
            if readers.contains(&before.0.to_string().as_str()) {
                assert_ne!(before.1, after.1, "{} should read {input:?}", before.0);
            }
        }
    }
}

#[test]
fn nested_withholds_no_thirteenth_month() {
    let inputs = every_input();
    let changed = scrambled(&inputs, Input::Observed, |m| m == month(INIT) + 13);
    assert_ne!(forecast_bits(&changed, Protocol::Nested), forecast_bits(&inputs, Protocol::Nested));
}

/// The same bits for every other index and for a series, with a system that came as maps.
fn bits_of_the_others(
    change: impl Fn(Inputs) -> Inputs,
    protocol: Protocol,
) -> Vec<((Predictand, Method), Vec<u64>)> {
    let (mut inputs, mut system) = (every_input(), CoupledSystem::default());
    for own in Predictand::indices().flat_map(Predictand::boxes) {
        let truth = inputs.sst_check.as_ref().unwrap().box_means(own);
        let start = |init: Month| {
            (init, truth.iter().filter(|(m, _)| (1..=9).contains(&(*m - init))).collect())
        };
        system.boxes.insert(own.name.to_owned(), truth.months().map(start).collect());
    }
    inputs.add_system("Maps", system);
    let predictands =
        Predictand::indices().skip(1).chain(["series:wwv".parse().unwrap()]).collect();
    let (verify, beside) = (Some("2003".parse().unwrap()), Method::all().collect());
    let plan = Plan { predictands, protocol, verify, beside, ..plan("blend", "4", "10") };
    let bits = |f: Forecast| {
        let numbers = [f.departure, f.distribution.spread, f.distribution.skew, f.climate_spread];
        ((f.predictand, f.method), numbers.map(f64::to_bits).to_vec())
    };
    hindcast(&change(inputs), plan).into_iter().map(bits).collect()
}

#[test]
fn the_other_predictands_ignore_the_withheld_months_of_every_input() {
    for (protocol, months) in
        [(Protocol::Nested, 12), (Protocol::Retroactive, i32::MAX), (Protocol::Paper, 12)]
    {
        let withheld = |m: Month| (1..=months).contains(&(m - month(INIT)));
        let scramble_all = |inputs| {
            READERS.iter().fold(inputs, |inputs, (input, _)| scrambled(&inputs, *input, withheld))
        };
        let before = bits_of_the_others(|inputs| inputs, protocol);
        let after = bits_of_the_others(scramble_all, protocol);
        let count = |method| before.iter().filter(|((_, own), _)| *own == method).count();
        let indices = Predictand::indices().count() - 1;
        assert_eq!([count(Method::BLEND), count(Method::COUPLED)], [indices + 1, indices]);
        // The control: under a protocol that withholds nothing, every forecast changes.
        for ((name, before), (_, after)) in before.iter().zip(&after) {
            assert_eq!(before == after, protocol != Protocol::Paper, "{protocol}: {name:?}");
        }
    }
}

/// Every number of each place's forecasts from [`INIT`]: its terciles, transform, mean and spread.
fn rain_forecasts(inputs: &Inputs, protocol: Protocol) -> Vec<Forecast> {
    let places = ["rain:West Coast", "rain:Seasonal"].map(|name| name.parse().unwrap());
    let (verify, beside) = (Some("2003".parse().unwrap()), vec![Method::CLIMATOLOGY]);
    let plan = Plan {
        predictands: places.into(),
        protocol,
        verify,
        beside,
        ..plan("blend", "4", "MAM,SON")
    };
    let forecasts = hindcast(inputs, plan);
    assert_eq!(forecasts.len(), 8);
    forecasts.into_iter().map(|forecast| Forecast { observed: None, ..forecast }).collect()
}

#[test]
fn rain_ignores_the_withheld_months_of_its_record_and_of_every_other_input() {
    let mut inputs = every_input();
    inputs.rain = Ocean { years: "1974-2008".parse().unwrap(), ..Ocean::default() }.rain();
    let seasons = inputs.rain["Islands"].season_totals();
    inputs.rain.insert("Seasonal".to_owned(), RainRecord { seasons, ..RainRecord::default() });
    let next_year = |m: Month| (1..=12).contains(&(m - month(INIT)));
    let after = |input, protocol, chosen: &dyn Fn(Month) -> bool| {
        rain_forecasts(&scrambled(&inputs, input, chosen), protocol)
    };

    let nested = rain_forecasts(&inputs, Protocol::Nested);
    for input in READERS.map(|(input, _)| input).into_iter().chain([Input::Rain]) {
        assert_eq!(after(input, Protocol::Nested, &next_year), nested, "{input:?}");
    }
    let retroactive = rain_forecasts(&inputs, Protocol::Retroactive);
    for input in [Input::Sst, Input::Rain] {
        assert_eq!(after(input, Protocol::Retroactive, &|m| m > month(INIT)), retroactive);
    }

    // The controls: other years do reach the terciles, the tails and the regression.
    let other_years = after(Input::Rain, Protocol::Nested, &|m| m.year() > 2004);
    for (before, after) in nested.iter().zip(other_years) {
        let [before, after] = [before, &after].map(|own| own.distribution.rain.unwrap());
        assert_ne!(before.climate.upper, after.climate.upper);
        assert_ne!(before.rest.wet_tail, after.rest.wet_tail);
    }
    let in_sample = rain_forecasts(&inputs, Protocol::Paper);
    for input in [Input::Sst, Input::Rain] {
        assert_ne!(after(input, Protocol::Paper, &next_year), in_sample, "{input:?}");
    }
}
