use climate::{Inputs, Target};
use iod_pipeline::{Error, InputStatus, Method, Outlook, Plan, Run, Verdict};
use simulation::Ocean;

use crate::{month, plan, settings};

pub fn try_outlook(inputs: &Inputs, method: Method, init: &str) -> Result<Outlook, Error> {
    let run = Run::new(inputs, Plan::outlook(inputs, settings(), method, Some(month(init)))?)?;
    run.outlook(run.plan().main(), &run.execute(|| ())?)
}

pub fn outlook(inputs: &Inputs, init: &str) -> Outlook {
    try_outlook(inputs, Method::default(), init).unwrap()
}

#[test]
fn seasons_are_the_mean_of_their_months_observed_ones_included() {
    let outlook = outlook(&Ocean::default().sst_only(), "2010-07");
    assert_eq!(outlook.targets.len(), 18);
    let forecast = |target| outlook.targets.iter().find(|t| t.target == target);
    for season in outlook.targets.iter().filter(|t| t.target.calendar().is_season()) {
        let observed =
            |month| outlook.recent.iter().find(|value| value.month == month).map(|v| v.value);
        let mean =
            season.target.mean(|m| observed(m).or_else(|| Some(forecast(Target::Month(m))?.mean)));
        assert!((season.mean - mean.unwrap()).abs() < 1e-12, "{}", season.target);
        let spread = season
            .target
            .mean(|m| Some(forecast(Target::Month(m)).map_or(0.0, |t| t.distribution.spread)));
        assert!(season.distribution.spread <= 1.01 * spread.unwrap(), "{}", season.target);
    }
    assert_eq!(outlook.targets[9].observed_months, 2);
    assert_eq!(outlook.targets[0].skill.n, 29);
    assert!(outlook.targets[0].verdict > Verdict::NoUsefulSkill);
    assert!(
        outlook
            .context
            .analogues
            .iter()
            .all(|year| year.init < outlook.init && year.followed.len() == 10)
    );
}

#[test]
fn an_outlook_uses_nothing_after_its_init() {
    let inputs = Ocean::default().everything();
    assert_eq!(
        outlook(&inputs, "2001-04"),
        outlook(&inputs.only(|m| m <= month("2001-04")), "2001-04")
    );
}

#[test]
fn a_late_input_is_named_and_neither_forecast_nor_skill_use_it() {
    let mut late = Ocean::default().sst_only();
    let mut heights = Ocean::default().everything().fields["z850"].clone();
    heights.retain(|m| m < month("2001-04"));
    late.fields.insert("z850".to_owned(), heights);
    let (with, without) =
        (outlook(&late, "2001-04"), outlook(&Ocean::default().sst_only(), "2001-04"));
    assert_eq!(with.targets, without.targets);
    let input = with.inputs.iter().find(|input| input.name == "z850").unwrap();
    assert_eq!((input.status, input.newest), (InputStatus::Late, Some(month("2001-03"))));
}

#[test]
fn what_cannot_be_forecast_says_why() {
    let inputs = Ocean::default().sst_only();
    let refusal = |method, init| try_outlook(&inputs, method, init).unwrap_err().to_string();
    assert!(refusal(Method::SCREENED, "1993-04").starts_with("too few years"));
    assert!(refusal(Method::SCREENED, "2030-04").contains("cover 1981-01 to 2020-12"));
    assert!(refusal(Method::PAPER, "2010-07").contains("only from February–April"));
    assert!(refusal(Method::COUPLED, "2010-07").contains("--external"));
    let mut plan = plan("screened", "4", "5");
    plan.settings.threshold = Some(f64::NAN);
    assert!(Run::new(&inputs, plan).unwrap_err().to_string().starts_with("threshold is NaN"));
}
