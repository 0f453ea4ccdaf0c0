//! Bad inputs must not become a confident forecast.

use climate::{EAST_BOX, Inputs, Month, NamedSeries, Predictand, Series, Sst, Years};
use iod_pipeline::{InputStatus, Method, ObservedIndex, Plan, Run, Verdict};
use simulation::Ocean;

use crate::outlook::{outlook, try_outlook};
use crate::{hindcast, month, plan, settings, skill};

const INIT: &str = "2012-07";

fn shifted(series: &Series, at: impl Fn(Month) -> bool, by: f64) -> Series {
    series
        .iter()
        .map(|(month, value)| (month, if at(month) { value + by } else { value }))
        .collect()
}

fn published(values: Series) -> Option<NamedSeries> {
    Some(NamedSeries { product: "published".to_owned(), values })
}

#[test]
fn wild_optional_inputs_are_named_and_left_out() {
    let mut inputs = Inputs { sst_check: None, ..Ocean::default().everything() };
    let wwv = &mut inputs.series.get_mut("wwv").unwrap().values;
    *wwv = shifted(wwv, |m| m == month(INIT), 2.4e15);
    for newest in inputs.coupled.values_mut().map(|system| system.get_mut(&month(INIT)).unwrap()) {
        *newest = shifted(newest, |_| true, 273.15);
    }
    for field in inputs.fields.values_mut() {
        let geopotential: Vec<f32> =
            field.get(month(INIT)).unwrap().iter().map(|z| z * 9.8).collect();
        field.insert(month(INIT), geopotential);
    }
    let wild = outlook(&inputs, INIT);
    assert_eq!(
        wild.inputs.iter().filter(|input| input.status == InputStatus::Implausible).count(),
        5
    );
    assert_eq!(wild.targets, outlook(&Ocean::default().sst_only(), INIT).targets);
}

#[test]
fn a_typing_error_in_the_index_is_refused() {
    let mut inputs = Ocean::default().sst_only();
    inputs.observed =
        published(shifted(&inputs.sst.index(Predictand::DMI), |m| m == month(INIT), -7.0));
    let error = try_outlook(&inputs, Method::BLEND, INIT).unwrap_err().to_string();
    assert!(error.starts_with("published: the index of 2012-07 is -"), "{error}");
}

#[test]
fn a_month_that_lacks_part_of_a_pole_has_no_index() {
    let mut field = Ocean { spacing: 5.0, ..Ocean::default() }.sst_only().sst.field;
    let mut map = field.get(month(INIT)).unwrap().to_vec();
    map[field.grid().weights(&EAST_BOX).iter().next().unwrap().0] = f32::NAN;
    field.insert(month(INIT), map);
    let inputs = Inputs::new(Sst::from_field(field).unwrap());
    assert_eq!(
        ObservedIndex::new(&inputs, inputs.predictand, settings().index).unwrap().get(month(INIT)),
        None
    );
    let error = try_outlook(&inputs, Method::BLEND, INIT).unwrap_err().to_string();
    assert!(error.ends_with("but for 2012-07 (absent, or missing part of a box)"), "{error}");
}

#[test]
fn leads_that_the_newest_start_lacks_claim_none_of_its_skill() {
    let mut coupled = Ocean::default().everything().coupled;
    for system in coupled.values_mut() {
        system.get_mut(&month(INIT)).unwrap().retain(|target| target == month(INIT) + 1);
    }
    let with = outlook(&Inputs { coupled, ..Ocean::default().sst_only() }, INIT);
    let without = outlook(&Ocean::default().sst_only(), INIT);
    assert_ne!(with.targets[0], without.targets[0]);
    assert_eq!(with.targets[1..9], without.targets[1..9]);
}

#[test]
fn skill_comes_from_the_years_that_had_the_inputs() {
    let from = |year| {
        let mut series = Ocean::default().everything().series;
        series.values_mut().for_each(|wwv| wwv.values.retain(|month| month.year() >= year));
        let outlook = outlook(&Inputs { series, ..Ocean::default().sst_only() }, INIT);
        (outlook.inputs[1].status, outlook.targets[0].skill.n)
    };
    assert_eq!(from(1995), (InputStatus::Used, 17));
    assert_eq!(from(1996), (InputStatus::TooShort, 31));
}

#[test]
fn worthless_coupled_systems_do_not_spoil_the_blend() {
    let ocean = Ocean::default();
    let coupled = Ocean { seed: 2, ..ocean }.everything().coupled;
    let msss =
        |inputs| skill(&hindcast(&inputs, plan("blend", "7", "8")), &Method::BLEND).msss.unwrap();
    assert!(msss(Inputs { coupled, ..ocean.sst_only() }) > msss(ocean.sst_only()) - 0.01);
}

#[test]
fn years_of_the_index_from_before_the_sst_change_nothing() {
    let mut inputs = Ocean::default().sst_only();
    let earlier = Years::new(1870, 1980).months().map(|month| (month, -1.0));
    let long: Series = earlier.chain(inputs.sst.index(Predictand::DMI).iter()).collect();
    let [short, long] = [inputs.sst.index(Predictand::DMI), long].map(|values| {
        inputs.observed = published(values);
        hindcast(
            &inputs,
            Plan { verify: Some(Years::new(2012, 2012)), ..plan("blend", "7", "8-10") },
        )
    });
    assert_eq!(short, long);
}

#[test]
fn a_handful_of_hindcasts_shows_no_skill() {
    let inputs = Ocean { predictability: 1.0, ..Ocean::default() }.sst_only();
    let plan = Plan::outlook(&inputs, settings(), Method::BLEND, Some(month("2003-07"))).unwrap();
    let run =
        Run::new(&inputs, Plan { protocol: iod_pipeline::Protocol::Retroactive, ..plan }).unwrap();
    let first = &run.outlook(run.plan().main(), &run.execute(|| ()).unwrap()).unwrap().targets[0];
    assert!(first.skill.n == 7 && first.skill.msss.unwrap() > 0.5, "{:?}", first.skill);
    assert_eq!(first.verdict, Verdict::NoUsefulSkill);
}

#[test]
fn caveats_name_a_short_input_and_an_index_that_ends_early() {
    let mut inputs = Ocean::default().sst_only();
    let caveats =
        |inputs: &Inputs, plan| Run::new(inputs, plan).unwrap().caveats(inputs).join("; ");
    assert_eq!(caveats(&inputs, plan("blend", "7", "8")), "");

    inputs.series = Ocean::default().everything().series;
    inputs.series.values_mut().for_each(|wwv| wwv.values.retain(|month| month.year() > 2009));
    assert!(caveats(&inputs, plan("blend", "7", "8")).starts_with("wwv has under 15"));

    let mut seasonal =
        Inputs { coupled: Ocean::default().everything().coupled, ..Ocean::default().sst_only() };
    seasonal
        .coupled
        .values_mut()
        .for_each(|system| system.retain(|init, _| init.calendar().number() != 7));
    let said = caveats(&seasonal, plan("blend", "7", "8"));
    assert!(
        said.contains("has no forecast with an init of July") && !said.contains("15"),
        "{said}"
    );

    let mut other = Ocean { seed: 2, ..Ocean::default() }.sst_only().sst.index(Predictand::DMI);
    other.retain(|m| m <= month(INIT));
    inputs.observed = published(other);
    let said = caveats(&inputs, Plan::outlook(&inputs, settings(), Method::BLEND, None).unwrap());
    assert!(said.contains("runs to 2020-12, but the index of published ends in 2012-07"), "{said}");
}
