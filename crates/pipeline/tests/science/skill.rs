use climate::{Inputs, NamedSeries, Predictand, Years};
use iod_pipeline::{Method, Plan, Protocol, paper_networks};
use simulation::Ocean;

use crate::{hindcast, plan, skill};

#[test]
fn screened_networks_recover_most_of_the_planted_predictability() {
    let ocean = Ocean { years: Years::new(1961, 2020), ..Ocean::default() };
    let forecasts = hindcast(&ocean.everything(), plan("screened", "4", "5"));
    let acc = skill(&forecasts, &Method::SCREENED).acc.unwrap();
    assert!(acc > 0.7 && acc < ocean.best_correlation(1) + 0.05, "{acc}");
}

#[test]
fn with_shuffled_years_only_the_papers_protocol_shows_skill() {
    let mut inputs = Ocean::default().sst_only();
    let dmi = inputs.sst.index(Predictand::DMI);
    // Multiplying by 17 permutes the forty years, and leaves none in place.
    let shuffled = |(month, value): (climate::Month, f64)| {
        (month.calendar().of(1981 + ((month.year() - 1981) * 17 + 7) % 40), value)
    };
    inputs.observed = Some(NamedSeries {
        product: "shuffled".into(),
        values: dmi.iter().map(shuffled).collect(),
    });
    let under = |protocol| {
        let forecasts = hindcast(&inputs, Plan { protocol, ..plan("screened", "4", "6,9,12") });
        assert!(forecasts.iter().all(|forecast| forecast.in_sample == protocol.in_sample()));
        skill(&forecasts, &Method::SCREENED)
    };
    let (nested, paper) = (under(Protocol::Nested), under(Protocol::Paper));
    assert!(nested.acc.unwrap() < 0.15 && nested.msss.unwrap() < 0.0, "{nested:?}");
    assert!(paper.acc.unwrap() > 0.45, "{paper:?}");
}

#[test]
fn a_trend_is_never_skill() {
    let mut inputs = Ocean { predictability: 0.0, ..Ocean::default() }.sst_only();
    let trend =
        |(month, value): (climate::Month, f64)| (month, value + 0.2 * f64::from(month.year()));
    let values = inputs.sst.index(Predictand::DMI).iter().map(trend).collect();
    inputs.observed = Some(NamedSeries { product: "warming".into(), values });
    let forecasts = hindcast(&inputs, plan("persistence", "1-12", "1-12"));
    assert!(skill(&forecasts, &Method::PERSISTENCE).acc.unwrap().abs() < 0.1);
    let (first, last) = (&forecasts[0], &forecasts[forecasts.len() - 1]);
    assert!(last.reference - first.reference > 7.0, "the trend is put back");
}

#[test]
fn coupled_systems_are_freed_of_their_drift_and_units() {
    let ocean = Ocean::default();
    let beside = vec![Method::coupled("Beta")];
    let forecasts =
        hindcast(&ocean.everything(), Plan { beside, ..plan("coupled", "1-12", "1-12") });
    let at_lead_two: Vec<_> = forecasts.into_iter().filter(|f| f.lead() == 2).collect();
    let [mean, beta] =
        [Method::COUPLED, Method::coupled("Beta")].map(|m| skill(&at_lead_two, &m).msss.unwrap());
    assert!(
        beta > 0.45 && mean > beta && mean < ocean.best_correlation(2).powi(2) + 0.05,
        "{mean} {beta}"
    );
}

#[test]
fn the_papers_tables_are_whole_and_in_sample_up_to_2018() {
    assert_eq!(paper_networks().len(), 21);
    assert_eq!(paper_networks().iter().map(|net| net.regions.len()).sum::<usize>(), 219);
    let plan = Plan { verify: Some(Years::new(2018, 2019)), ..plan("paper", "1-12", "4-5") };
    let forecasts = hindcast(&Ocean::default().everything(), plan);
    let labels: Vec<_> =
        forecasts.iter().map(|f| format!("{} {} {}", f.init, f.target, f.in_sample)).collect();
    assert_eq!(labels.len(), 6, "May from three inits in two years, and never April");
    assert_eq!(labels[2..4], ["2018-04 2018-05 true", "2019-02 2019-05 false"]);
}

#[test]
fn the_papers_methods_forecast_only_the_years_that_their_fields_share() {
    let mut inputs: Inputs = Ocean::default().everything();
    inputs.fields.get_mut("z200").unwrap().retain(|month| month.year() >= 2000);
    let years = |protocol| {
        let forecasts = hindcast(&inputs, Plan { protocol, ..plan("paper", "4", "6") });
        Years::spanning(forecasts.iter().map(|forecast| forecast.init)).unwrap()
    };
    assert_eq!(years(Protocol::Nested), Years::new(2000, 2020));
    // Until it has fifteen years behind it, the short field is left out instead.
    assert_eq!(years(Protocol::Retroactive), Years::new(1996, 2020));
}

#[test]
fn members_of_the_shortened_protocols_train_on_less() {
    let inputs = Ocean::default().sst_only();
    let departure = |protocol| {
        let plan =
            Plan { protocol, verify: Some(Years::new(2000, 2000)), ..plan("paper", "4", "6") };
        hindcast(&inputs, plan)[0].departure
    };
    let [all, seventy, eighty] =
        [Protocol::Paper, Protocol::Paper70, Protocol::Paper80].map(departure);
    assert!(all != seventy && seventy != eighty && eighty != all);
}
