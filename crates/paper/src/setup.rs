//! How this run's inputs and settings differ from the paper's.

use climate::{SST, SST_CHECK};
use maud::{Html, html};
use pipeline::{InputKind, InputUse, NetworkCount, paper_networks};

use super::Reproduction;
use super::hindcasts::ComparedSystems;
use super::layout::{period, table};
use super::published::{FIELDS, MEMBERS};

pub fn section(run: &Reproduction, systems: &ComparedSystems) -> Html {
    let boxes = || paper_networks().iter().flat_map(|network| &network.regions);
    let screened = |name: &str| run.surveys.iter().flat_map(|s| &s.fields).any(|f| f.name == name);
    let usable = boxes().filter(|(field, _)| screened(field)).count();
    let mut networks = NetworkCount::default();
    run.forecasts().for_each(|forecast| networks += forecast.networks);
    let caption = "The paper’s inputs and settings, and this run’s.";
    html! {
        (table("B", caption, ["", "The paper", "This run"], rows(run, systems)))
        ul {
            li {
                "The fields used hold "
                b { (usable) " of the paper’s " (boxes().count()) " regions" } ". \
                    The networks keep their published hidden layers whatever inputs they lack."
            }
            li {
                "The paper names R’s neuralnet but none of its settings, so the defaults of \
                 version 1.44 are assumed. Of "
                (networks.trained) " networks in the ensembles, " (networks.failed)
                " did not converge."
            }
            li { "The paper names no significance level, smallest region or rule for choosing \
                hidden layers. Those of the screened and nested versions are ours." }
            li { "Forecast and outcome are scored as departures from the climatology and trend \
                that the forecast was fitted with, so a trend is never skill." }
            li {
                "Not reproduced: Figures S25–S30, the regressions of surface wind and the maps of \
                 simultaneous correlation with observed and NMME SST. Figures S9 and S10 appear \
                 only as means, in Table A."
            }
        }
    }
}

fn rows(run: &Reproduction, systems: &ComparedSystems) -> Vec<(String, Vec<Html>)> {
    let described = |wanted: &dyn Fn(&InputUse) -> bool| {
        let found: Vec<String> =
            run.inputs.iter().filter(|i| wanted(i)).filter_map(describe).collect();
        if found.is_empty() { "not given".to_owned() } else { found.join("; ") }
    };
    let named =
        |name: &str| described(&|input| input.name == name && input.kind != InputKind::Coupled);
    let other_field = |input: &InputUse| {
        input.kind == InputKind::Field && FIELDS.iter().all(|(name, _)| *name != input.name)
    };
    let trend = if run.provenance.index.detrended { "detrended" } else { "with its trend" };
    let significance = match run.settings.fdr {
        Some(rate) => format!("a false discovery rate of {rate}"),
        None => "5% per cell, two-sided".to_owned(),
    };
    let reanalysis = "NCEP/NCAR, 1949–2018";
    let rows = [
        ("Index", "HadISST, detrended", format!("{}, {trend}", run.provenance.index.product)),
        ("SST", "HadISST, 1949–2018", named(SST)),
        ("Second SST", "OISST v2, 1982–2018", named(SST_CHECK)),
        (FIELDS[1].1, reanalysis, named(FIELDS[1].0)),
        (FIELDS[2].1, reanalysis, named(FIELDS[2].0)),
        ("Other fields, for screening", "none", described(&other_field)),
        (
            "Coupled systems",
            "seven of NMME, 1982–2018",
            described(&|i| i.kind == InputKind::Coupled),
        ),
        (
            "Years scored",
            "1949–2018 and 1982–2018",
            format!("{} and {}", period(systems.whole), period(systems.recent)),
        ),
        (
            "Ensemble members",
            &MEMBERS.to_string(),
            format!("{}, from seed {}", run.settings.members, run.settings.seed),
        ),
        ("Significance", "not stated", significance),
    ];
    rows.map(|(name, theirs, ours)| (name.to_owned(), vec![html! { (theirs) }, html! { (ours) }]))
        .to_vec()
}

fn describe(input: &InputUse) -> Option<String> {
    let years = climate::Years::spanning([input.first?, input.newest?])?;
    Some(format!("{}, {}", input.product.as_ref()?, period(years)))
}
