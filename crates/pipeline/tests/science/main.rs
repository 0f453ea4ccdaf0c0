//! The science, end to end, on the simulated ocean.

mod blend;
mod golden;
mod leaks;
mod outlook;
mod rain;
mod regions;
mod repeatable;
mod skill;
mod vetting;

use climate::{Inputs, Month, NamedSeries};
use iod_pipeline::{Forecast, Method, Plan, Run, Settings};
use simulation::Ocean;
use verify::{Bootstrap, Case};

fn settings() -> Settings {
    Settings { members: 8, ..Settings::default() }
}

/// Every kind of input, with a satellite era that is only part of the record.
fn every_input() -> Inputs {
    let mut inputs = Ocean { years: "1974-2008".parse().unwrap(), ..Ocean::default() }.everything();
    let values = inputs.sst_check.as_ref().unwrap().index(inputs.predictand);
    inputs.observed = Some(NamedSeries { product: "published".to_owned(), values });
    inputs.fields.insert("ssh".to_owned(), inputs.fields["z200"].clone());
    inputs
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
