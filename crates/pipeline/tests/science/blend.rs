use climate::{Inputs, Years};
use iod_pipeline::{Forecast, Method, Plan, Run, Verdict};
use simulation::Ocean;

use crate::{cases, hindcast, plan, settings, skill};

fn months_from_four_inits(method: &str) -> Plan {
    plan(method, "1,4,7,10", "1-12")
}

/// The share of observations inside the central 90% of their forecast.
fn coverage(forecasts: &[Forecast]) -> f64 {
    let cases = cases(forecasts, &Method::BLEND);
    let inside =
        cases.iter().filter(|case| (0.05..0.95).contains(&case.forecast.cdf(case.observed)));
    inside.count() as f64 / cases.len() as f64
}

#[test]
fn it_beats_damped_persistence_and_its_intervals_hold_what_they_say() {
    let inputs = Inputs { coupled: Default::default(), ..Ocean::default().everything() };
    let forecasts = hindcast(&inputs, months_from_four_inits("blend").with_baselines());
    let msss = |method| skill(&forecasts, &method).msss.unwrap();
    assert!(msss(Method::BLEND) > msss(Method::DAMPED_PERSISTENCE) + 0.02);
    assert!(msss(Method::DAMPED_PERSISTENCE) > msss(Method::PERSISTENCE));
    assert_eq!(skill(&forecasts, &Method::CLIMATOLOGY).crpss, Some(0.0));
    assert!((0.86..0.94).contains(&coverage(&forecasts)), "{}", coverage(&forecasts));
}

#[test]
fn an_unpredictable_ocean_gives_nearly_climatology_and_says_so() {
    let inputs = Ocean { predictability: 0.0, ..Ocean::default() }.sst_only();
    let run = Run::new(&inputs, Plan::outlook(&inputs, settings(), Method::BLEND, None).unwrap())
        .unwrap();
    let fitted = run.execute(|| ()).unwrap();
    let months = &run.outlook(run.plan().main(), &fitted).unwrap().targets[..9];
    // The verdict is a test at the 5% level, so one of nine may pass by luck.
    assert!(months.iter().filter(|month| month.verdict != Verdict::NoUsefulSkill).count() <= 1);
    for month in months {
        assert!(
            (month.mean - month.reference).abs() < 0.3 * month.climate_spread,
            "{}",
            month.target
        );
    }
    let mut forecasts: Vec<_> = fitted.into_iter().flat_map(|fold| fold.forecasts).collect();
    forecasts.retain(|forecast| !forecast.target.calendar().is_season());
    assert!(skill(&forecasts, &Method::BLEND).msss.unwrap() > -0.03);
    assert!((0.85..0.95).contains(&coverage(&forecasts)), "{}", coverage(&forecasts));
}

#[test]
fn each_optional_input_helps_the_family_that_takes_it() {
    let ocean = Ocean { years: Years::new(1951, 2020), ..Ocean::default() };
    let all = ocean.everything();
    let msss = |method: &str, inputs: Inputs| {
        skill(&hindcast(&inputs, plan(method, "1,7", "2-4,8-10")), &method.parse().unwrap())
            .msss
            .unwrap()
    };
    let with_series = Inputs { series: all.series.clone(), ..ocean.sst_only() };
    assert!(msss("oscillator", with_series) > msss("oscillator", ocean.sst_only()));

    // A sea level that shows, off Sumatra, the signal that the SST lacks.
    let mut ssh = all.fields["z850"].clone();
    let sumatra = ssh.grid().weights(&climate::EAST_BOX);
    for (month, map) in all.fields["z850"].iter() {
        let mut map = map.to_vec();
        let signal = all.series["wwv"].values.get(month).unwrap() as f32;
        sumatra.iter().for_each(|(cell, _)| map[cell] = signal);
        ssh.insert(month, map);
    }
    let with_sea_level = Inputs { fields: [("ssh".to_owned(), ssh)].into(), ..ocean.sst_only() };
    assert!(msss("oscillator", with_sea_level) > msss("oscillator", ocean.sst_only()) + 0.01);
}

#[test]
fn good_coupled_systems_sharpen_it_in_their_years_and_leave_the_others_alone() {
    let ocean = Ocean::default();
    let mut coupled = ocean.everything().coupled;
    coupled.values_mut().for_each(|system| system.retain(|init, _| init.year() > 1995));
    let of = |inputs: &Inputs| -> (Vec<_>, Vec<_>) {
        hindcast(inputs, plan("blend", "4", "5-8")).into_iter().partition(|f| f.init.year() > 1995)
    };
    let (with, without) = (of(&Inputs { coupled, ..ocean.sst_only() }), of(&ocean.sst_only()));
    assert_eq!(with.1, without.1);
    let [better, worse] = [&with.0, &without.0].map(|forecasts| skill(forecasts, &Method::BLEND));
    assert!(better.crpss.unwrap() > worse.crpss.unwrap() + 0.03, "{better:?} {worse:?}");
    assert!(with.0[0].distribution.spread < without.0[0].distribution.spread);
}

#[test]
fn a_useless_coupled_system_does_no_harm_alone_or_beside_good_ones() {
    let ocean = Ocean::default();
    let useless = Ocean { seed: 2, ..ocean }.everything().coupled["Alpha"].clone();
    for others in [Default::default(), ocean.everything().coupled] {
        let mut inputs = Inputs { coupled: others, ..ocean.sst_only() };
        let msss = |inputs: &Inputs| {
            skill(&hindcast(inputs, plan("blend", "4,10", "1-12")), &Method::BLEND).msss.unwrap()
        };
        let without = msss(&inputs);
        inputs.coupled.insert("Useless".to_owned(), useless.clone());
        let with = msss(&inputs);
        assert!(with > without - 0.01, "{with} for {without}");
    }
}

#[test]
fn short_inputs_do_not_shorten_the_record() {
    let mut inputs = Ocean::default().everything();
    inputs.fields.values_mut().for_each(|field| field.retain(|month| month.year() > 2000));
    inputs.series.values_mut().for_each(|series| series.values.retain(|month| month.year() > 2000));
    let forecasts = hindcast(&inputs, plan("blend", "4", "5").with_baselines());
    for method in Method::BLEND.members().into_iter().chain([Method::BLEND]) {
        let years = if method == Method::REGRESSION { 20 } else { 40 };
        assert_eq!(cases(&forecasts, &method).len(), years, "{method}");
    }
}

#[test]
fn the_shares_add_up_to_the_forecast_and_so_do_a_linear_familys_drivers() {
    let inputs = Ocean::default().everything();
    let explained = |method| {
        let plan = Plan::outlook(&inputs, settings(), method, None).unwrap();
        let run = Run::new(&inputs, plan).unwrap();
        let fold = run.fit(&run.screen(*run.folds().last().unwrap()).unwrap()).unwrap();
        fold.forecasts.into_iter().zip(fold.explanations).take(9)
    };
    for (forecast, why) in explained(Method::BLEND) {
        assert_eq!(why.shares.len(), 6);
        let sum: f64 = why.shares.iter().map(|share| share.weight * share.departure).sum();
        assert!((sum - forecast.departure).abs() < 1e-12);
    }
    for (forecast, why) in [Method::RIDGE, Method::OSCILLATOR].into_iter().flat_map(explained) {
        assert!(why.drivers.len() > 3);
        assert!(
            (why.drivers.iter().map(|d| d.value).sum::<f64>() - forecast.departure).abs() < 1e-6
        );
    }
}
