//! Which runs a snapshot calls for.

use std::collections::BTreeSet;

use climate::{CalendarMonth, Inputs, Month, Predictand};
use pipeline::{METHOD_VERSION, Method, Plan, Protocol};
use serde_json::json;
use store::{PlannedRun, Purpose};

use crate::Settings;

/// With more places than this, rain has hindcasts only from the newest outlook's month.
/// All twelve would take some 6 MB of the gateway's memory per place.
const MOST_PLACES_BACKFILLED: usize = 50;

/// The DMI, and then the others that the settings ask for.
pub(crate) fn predictands(inputs: &Inputs, settings: &Settings) -> Vec<Predictand> {
    let places = inputs.rain.keys().filter_map(|place| place.parse().ok());
    let asked = match &settings.predictand {
        Some(list) => list.resolve(places),
        None => Predictand::indices().chain(places.map(Predictand::Rain)).collect(),
    };
    let others = asked.into_iter().filter(|predictand| *predictand != Predictand::DMI);
    [Predictand::DMI].into_iter().chain(others).collect()
}

/// In the order in which they are to be computed.
pub(crate) fn wanted(inputs: &Inputs, settings: &Settings, withdrawals: usize) -> Vec<PlannedRun> {
    let hindcast = |method: &Method| Plan::hindcast(settings.forecast.settings(), method.clone());
    // Data that give no outlook still get a run, which fails and keeps the reason.
    let all = Plan { predictands: predictands(inputs, settings), ..hindcast(&settings.method) };
    let outlook = all.clone().issuing(inputs, None).unwrap_or(all).with_baselines();
    let mut plans = vec![(Purpose::Outlook, outlook.clone())];

    if let Some(init) = outlook.issue.filter(|_| !settings.no_backfill) {
        let month = init.calendar();
        if settings.method != Method::PAPER && !Method::PAPER.leads(month).is_empty() {
            let paper = Plan { issue: Some(init), ..from(month, hindcast(&Method::PAPER)) };
            plans.push((Purpose::Companion, paper));
        }
        let others = (1..12).map(|ahead| month + ahead);
        let others = others.filter(|month| !settings.method.leads(*month).is_empty());
        let others = others.map(|month| from(month, backfill(&outlook)));
        // What the outlook's own folds cover is not computed a second time.
        let covered = |plan: &Plan| {
            plan.protocol == outlook.protocol && outlook.methods().contains(&plan.method)
        };
        let study = paper_study(settings.forecast.settings()).filter(|plan| !covered(plan));
        plans.extend(others.chain(study).map(|plan| (Purpose::Backfill, plan)));
    }

    let planned = |(purpose, plan)| PlannedRun {
        purpose,
        edition: edition(inputs, outlook.issue, &plan, withdrawals),
        plan,
    };
    plans.into_iter().map(planned).collect()
}

fn backfill(outlook: &Plan) -> Plan {
    let mut plan = Plan { issue: None, ..outlook.clone() };
    let is_rain = |predictand: &Predictand| matches!(predictand, Predictand::Rain(_));
    if plan.predictands.iter().filter(|own| is_rain(own)).count() > MOST_PLACES_BACKFILLED {
        plan.predictands.retain(|predictand| !is_rain(predictand));
    }
    plan
}

/// The paper's 21 cells by its own method and by ours, out of sample and as published.
fn paper_study(settings: pipeline::Settings) -> impl Iterator<Item = Plan> {
    let plans = [Protocol::Nested, Protocol::Paper].into_iter().flat_map(move |protocol| {
        let study = |method| Plan::paper_study(settings, method, protocol);
        // The paper's own method also gives the seasons that its months make up.
        let paper = Plan { targets: Default::default(), ..study(Method::PAPER) };
        // Under `nested` the baselines come with the main method.
        let paper = if protocol == Protocol::Paper { paper.with_baselines() } else { paper };
        [paper, study(Method::SCREENED)]
    });
    plans.flat_map(|plan| Vec::from_iter(plan.inits.iter().map(|init| from(init, plan.clone()))))
}

fn from(init: CalendarMonth, plan: Plan) -> Plan {
    Plan { inits: [init].into_iter().collect(), ..plan }
}

/// Hindcasts are renewed when any of this changes, and not for each new month or revision.
///
/// An outlook's own hindcasts use only what its init had, so they never stand for a backfill's.
fn edition(
    inputs: &Inputs,
    newest: Option<Month>,
    plan: &Plan,
    withdrawals: usize,
) -> serde_json::Value {
    let fields = inputs.predictor_fields().map(|(name, field)| (name, &field.product));
    let series = inputs.series.iter().map(|(name, series)| (name.as_str(), &series.product));
    json!({
        "method_version": METHOD_VERSION,
        "year": newest.map(Month::year),
        "plan": plan,
        // What spoilt an outlook is in the hindcasts too.
        "withdrawals": withdrawals,
        "late": plan.issue.map_or_else(Vec::new, |init| late_inputs(inputs, init)),
        "predictors": Vec::from_iter(fields.chain(series)),
        "sst_check": inputs.sst_check.as_ref().map(|sst| &sst.field.product),
        "rain": BTreeSet::from_iter(inputs.rain.values().map(|place| &place.product)),
        "systems": Vec::from_iter(inputs.coupled.keys()),
    })
}

fn late_inputs(inputs: &Inputs, init: Month) -> Vec<&String> {
    let fields = inputs.fields.iter().map(|(name, field)| (name, field.get(init).is_some()));
    let series = inputs.series.iter().map(|(name, own)| (name, own.values.get(init).is_some()));
    let systems = inputs.coupled.iter().map(|(name, system)| (name, system.contains_key(&init)));
    fields
        .chain(series)
        .chain(systems)
        .filter(|(_, has_init)| !has_init)
        .map(|(name, _)| name)
        .collect()
}

#[cfg(test)]
mod tests {
    use climate::Years;
    use simulation::Ocean;

    use super::*;

    fn wanted_in(newest: &str) -> Vec<PlannedRun> {
        let ocean = Ocean { years: Years::new(2000, 2002), spacing: 10.0, ..Ocean::default() };
        let inputs = ocean.sst_only().only(|month| month <= newest.parse().unwrap());
        let (forecast, worker) = Default::default();
        wanted(
            &inputs,
            &Settings {
                predictand: None,
                method: Method::PERSISTENCE,
                forecast,
                no_backfill: false,
                worker,
            },
            0,
        )
    }

    fn editions(newest: &str) -> Vec<String> {
        let backfills =
            wanted_in(newest).into_iter().filter(|run| run.purpose == Purpose::Backfill);
        backfills.map(|run| run.edition.to_string()).collect()
    }

    #[test]
    fn the_paper_is_issued_from_february_to_april() {
        for month in 1..=12 {
            let runs = wanted_in(&format!("2001-{month:02}"));
            assert_eq!(runs[0].purpose, Purpose::Outlook);
            assert_eq!(runs[1].purpose == Purpose::Companion, (2..=4).contains(&month));
        }
    }

    #[test]
    fn the_backfill_has_the_other_months_and_the_papers_cells() {
        let runs = wanted_in("2001-07");
        assert_eq!(runs.len(), 12 + 4 * 3);
        let screened = runs.iter().filter(|run| run.plan.method == Method::SCREENED);
        assert_eq!(screened.map(|run| run.plan.targets.iter().count()).sum::<usize>(), 2 * 21);
    }

    #[test]
    fn editions_change_with_the_year_and_not_with_the_month() {
        let (june, july) = (editions("2001-06"), editions("2001-07"));
        assert_eq!(july.iter().filter(|edition| !june.contains(edition)).count(), 1, "June's own");
        assert!(editions("2002-01").iter().all(|edition| !editions("2001-12").contains(edition)));
    }
}
