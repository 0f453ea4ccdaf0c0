//! The science, end to end, on the simulated ocean.

mod blend;
mod leaks;
mod outlook;
mod regions;
mod repeatable;
mod skill;
mod vetting;

use climate::{Inputs, Month};
use iod_pipeline::{Forecast, Method, Plan, Run, Settings};
use verify::{Bootstrap, Case};

fn settings() -> Settings {
    Settings { members: 8, ..Settings::default() }
}

fn month(text: &str) -> Month {
    text.parse().unwrap()
}

fn plan(method: &str, inits: &str, targets: &str) -> Plan {
    let (inits, targets) = (inits.parse().unwrap(), targets.parse().unwrap());
    Plan { inits, targets, ..Plan::hindcast(settings(), method.parse().unwrap()) }
}

fn hindcast(inputs: &Inputs, plan: Plan) -> Vec<Forecast> {
    let fitted = Run::new(inputs, plan).unwrap().execute(|| ()).unwrap();
    fitted.into_iter().flat_map(|fold| fold.forecasts).collect()
}

fn cases(forecasts: &[Forecast], method: &Method) -> Vec<Case> {
    forecasts.iter().filter(|f| f.method == *method).filter_map(Forecast::case).collect()
}

fn skill(forecasts: &[Forecast], method: &Method) -> verify::Skill {
    verify::skill(&cases(forecasts, method), &Bootstrap { resamples: 0, ..Bootstrap::default() })
}
