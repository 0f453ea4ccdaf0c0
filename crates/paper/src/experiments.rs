//! The hindcasts that the report needs.

use climate::Inputs;
use pipeline::{Method, Plan, Protocol, Settings};

use super::published::{INITS, WHOLE_PERIOD, WINTER_INITS};

/// One hindcast, and the file that it is saved to.
#[derive(Debug, Clone)]
pub struct Experiment {
    pub file: &'static str,
    pub about: &'static str,
    pub plan: Plan,
}

/// The cheapest comes first.
pub fn experiments(inputs: &Inputs, settings: Settings) -> Vec<Experiment> {
    let experiment = |file, about, method, protocol| Experiment {
        file,
        about,
        plan: Plan {
            method,
            protocol,
            inits: WINTER_INITS.into_iter().chain(INITS).collect(),
            ..survey_plan(settings)
        },
    };
    let about = "persistence, climatology and any coupled systems, out of sample";
    let mut baselines = experiment("baselines.csv", about, Method::PERSISTENCE, Protocol::Nested);
    baselines.plan.beside.extend([Method::CLIMATOLOGY, Method::COUPLED]);
    baselines.plan.beside.extend(inputs.coupled.keys().map(|system| Method::coupled(system)));
    vec![
        baselines,
        experiment("paper.csv", "the paper’s tables, in sample", Method::PAPER, Protocol::Paper),
        experiment(
            "paper-70.csv",
            "the paper’s tables on 70% of each sample, in sample",
            Method::PAPER,
            Protocol::Paper70,
        ),
        experiment(
            "paper-80.csv",
            "the paper’s tables on 80% of each sample, in sample",
            Method::PAPER,
            Protocol::Paper80,
        ),
        experiment(
            "screened-paper.csv",
            "regions screened on all years, in sample",
            Method::SCREENED,
            Protocol::Paper,
        ),
        experiment(
            "screened-nested.csv",
            "regions screened in each fold, out of sample",
            Method::SCREENED,
            Protocol::Nested,
        ),
    ]
}

/// The paper's 21 forecasts with the regions screened in each fold. Its surveys give the maps.
pub fn survey_plan(settings: Settings) -> Plan {
    let study = Plan::paper_study(settings, Method::SCREENED, Protocol::Nested);
    Plan { verify: Some(WHOLE_PERIOD), ..study }
}
