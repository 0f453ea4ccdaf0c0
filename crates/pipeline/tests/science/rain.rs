//! Rainfall, on places whose link to the simulated dipole is known.

use climate::{Inputs, Month, Predictand, Series, Target};
use iod_pipeline::{
    Forecast, Method, Outlook, Plan, RainBasis, RainDriver, Run, TargetOutlook, Verdict,
};
use simulation::{Ocean, RainyPlace};
use verify::Bootstrap;

use crate::{cases, hindcast, month, plan};

fn ocean() -> Ocean {
    Ocean { years: "1974-2018".parse().unwrap(), ..Ocean::default() }
}

fn inputs() -> Inputs {
    Inputs { rain: ocean().rain(), ..ocean().sst_only() }
}

fn rain_plan(inputs: &Inputs, inits: &str, targets: &str) -> Plan {
    let predictands = inputs.rain.keys().map(|name| Predictand::Rain(name.parse().unwrap()));
    Plan { predictands: predictands.collect(), ..plan("oscillator", inits, targets) }
}

fn outlooks(inputs: &Inputs, init: &str) -> Vec<Outlook> {
    let plan = Plan { targets: Default::default(), ..rain_plan(inputs, "1", "1") };
    let run = Run::new(inputs, plan.issuing(inputs, Some(month(init))).unwrap()).unwrap();
    run.publish(&run.execute(|| ()).unwrap()).unwrap().outlooks
}

fn season<'a>(outlooks: &'a [Outlook], place: &str, target: &str) -> &'a TargetOutlook {
    let outlook = outlooks.iter().find(|own| own.place.as_ref().unwrap().name == place).unwrap();
    outlook.targets.iter().find(|own| own.target.to_string() == target).unwrap()
}

fn basis(season: &TargetOutlook) -> RainBasis {
    season.rain.as_ref().unwrap().basis
}

#[test]
fn stations_that_follow_the_dipole_have_skill_and_honest_intervals() {
    let inputs = Inputs { rain: ocean().stations(RainyPlace::WEST_COAST, 20), ..inputs() };
    let forecasts = hindcast(&inputs, rain_plan(&inputs, "8", "SON,JAS"));
    for target in ["SON", "JAS"] {
        let mut own = forecasts.clone();
        own.retain(|forecast| forecast.target.calendar().to_string() == target);
        let cases = cases(&own, &Method::OSCILLATOR);
        let scores = verify::scores(&cases, &Bootstrap { resamples: 0, seed: 0 });
        assert_eq!(scores.n, 20 * 45);
        assert!(scores.tercile_rpss.value.unwrap() > 0.1, "{target}: {:?}", scores.tercile_rpss);
        let covered = scores.coverage_90.value.unwrap();
        assert!((0.85..0.95).contains(&covered), "{target}: {covered}");
    }
}

#[test]
fn an_outlook_forecasts_where_it_can_and_says_why_it_does_not_elsewhere() {
    let outlooks = outlooks(&inputs(), "2018-05");
    for (place, sign) in [("West Coast", 1.0), ("Islands", -1.0)] {
        let skilled = season(&outlooks, place, "2018-JJA");
        assert_eq!(basis(skilled), RainBasis::Forecast);
        let parts: f64 = skilled.drivers.iter().map(|driver| driver.value).sum();
        assert!((skilled.reference + parts - skilled.mean).abs() < 1e-9);
        let [dipole, enso] =
            [RainDriver::Dipole, RainDriver::Enso].map(|own| skilled.driver(own).unwrap());
        assert!(dipole.abs() > 2.0 * enso.abs(), "{:?}", skilled.drivers);
        let details = skilled.rain.as_ref().unwrap();
        let events = [&details.after_positive_dipole, &details.after_negative_dipole];
        assert!(sign * (events[0].mean.unwrap() - events[1].mean.unwrap()) > 0.0);
        assert_eq!(events[0].below + events[0].normal + events[0].above, events[0].years.len());
    }
    let unskilled = season(&outlooks, "Far North", "2018-JJA");
    assert_eq!((basis(unskilled), unskilled.verdict), (RainBasis::NoSkill, Verdict::NoUsefulSkill));
    assert_eq!((unskilled.mean, unskilled.drivers.len()), (unskilled.reference, 0));
    assert!((unskilled.terciles.above - 1.0 / 3.0).abs() < 1e-9);
    let dry = season(&outlooks, "Savanna", "2018-JJA");
    assert_eq!((basis(dry), dry.quantiles.q95, dry.skill.n), (RainBasis::DrySeason, 0.0, 0));
}

#[test]
fn among_many_stations_luck_earns_no_verdict() {
    let inputs = Inputs { rain: ocean().stations(RainyPlace::FAR_NORTH, 60), ..inputs() };
    let outlooks = outlooks(&inputs, "2018-07");
    let seasons =
        outlooks.iter().flat_map(|own| &own.targets).filter(|own| own.observed_months == 0);
    let lucky = seasons.clone().filter(|own| verify::discoveries(&[&own.skill], 0.05)[0]);
    assert!(
        lucky.filter(|own| own.skill.tercile_rpss > Some(0.025)).count() >= 3,
        "alone, these would pass"
    );
    assert!(seasons.into_iter().all(|own| own.verdict == Verdict::NoUsefulSkill));
}

#[test]
fn months_enter_as_observed_only_as_far_as_the_record_reaches() {
    let mut inputs = inputs();
    let whole = inputs.rain["Far North"].clone();
    let mut lagging = whole.clone();
    lagging.retain(|own| own < month("2018-06"));
    inputs.rain = [("whole", whole.clone()), ("lagging", lagging)]
        .map(|(name, own)| (name.to_owned(), own))
        .into();
    let outlooks = outlooks(&inputs, "2018-07");

    let known = season(&outlooks, "whole", "2018-JJA");
    let fallen: f64 =
        ["2018-06", "2018-07"].map(|own| whole.months.get(month(own)).unwrap()).iter().sum();
    assert_eq!((known.observed_months, known.distribution.cdf(fallen - 0.01)), (2, 0.0));
    assert_eq!(known.verdict, Verdict::GoodSkill);
    // Past years had those months, but this outlook has not, and so cannot claim their skill.
    let unknown = season(&outlooks, "lagging", "2018-JJA");
    assert_eq!((unknown.observed_months, unknown.verdict), (0, Verdict::NoUsefulSkill));
}

#[test]
fn a_place_is_forecast_alike_whatever_others_there_are_and_however_it_is_recorded() {
    let mut inputs = inputs();
    let mut gappy = inputs.rain["Islands"].clone();
    gappy.retain(|own| own.year() % 7 != 0);
    let mut seasonal = inputs.rain["West Coast"].clone();
    (seasonal.seasons, seasonal.months) = (seasonal.season_totals(), Series::default());
    inputs.rain.extend([("Gappy".to_owned(), gappy), ("Seasonal".to_owned(), seasonal)]);
    let plan = Plan { verify: Some("2003".parse().unwrap()), ..rain_plan(&inputs, "7", "OND") };
    let together = hindcast(&inputs, plan.clone());
    assert_eq!(together.len(), 6);
    for forecast in &together {
        let alone = Plan { predictands: vec![forecast.predictand], ..plan.clone() };
        assert_eq!(hindcast(&inputs, alone), std::slice::from_ref(forecast));
    }
    let of = |name: &str| {
        together.iter().find(|own| own.predictand.to_string() == name).unwrap().distribution
    };
    assert_eq!(of("rain:Seasonal"), of("rain:West Coast"));
}

#[test]
fn terciles_are_those_of_the_base_years_without_the_withheld_one() {
    let inputs = inputs();
    let record = &inputs.rain["Islands"];
    let plan = Plan {
        predictands: vec!["rain:Islands".parse().unwrap()],
        verify: Some("2003".parse().unwrap()),
        ..plan("oscillator", "7", "OND")
    };
    let tercile = |forecasts: Vec<Forecast>, years: std::ops::RangeInclusive<i32>| {
        let total = |year| record.total(Target::Season(Month::new(year, 10).unwrap())).unwrap();
        let below = years.filter(|year| *year != 2003).map(total);
        below.filter(|total| *total < forecasts[0].terciles().lower).count()
    };
    assert_eq!(tercile(hindcast(&inputs, plan.clone()), 1991..=2018), 9);
    let mut earlier = plan;
    earlier.settings.index.base = "1974-1994".parse().unwrap();
    assert_eq!(tercile(hindcast(&inputs, earlier), 1974..=1994), 7);
}
