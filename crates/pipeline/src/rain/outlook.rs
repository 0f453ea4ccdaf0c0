//! The outlooks of all places. They are made together, because a verdict must allow for how many
//! others were tried.

use std::collections::BTreeMap;

use climate::{CalendarTarget, Location, Name, Predictand};
use forecast::{Contribution, RainDriver, RainSeason};
use rayon::prelude::*;
use verify::{Bootstrap, Case, Phase, Skill};

use super::details::{Place, RainBasis, RainDetails};
use super::events::DipoleEvents;
use super::place::PlaceRun;
use super::run::{RainRun, forecast};
use crate::{Fitted, Forecast, ObservedIndex, Outlook, Plan, TargetOutlook, Verdict};

/// The expected share of verdicts of skill that are luck.
const FALSE_DISCOVERY_RATE: f64 = 0.05;

/// One season at one place, before its verdict.
struct Candidate<'a> {
    place: Name,
    season: RainSeason,
    issued: Option<&'a Forecast>,
    skill: Skill,
}

impl RainRun {
    /// Each place's outlook, unless it has no season within reach. `scored` says which inits give the
    /// skill, and `blank` makes an outlook without targets.
    pub fn outlooks(
        &self,
        plan: &Plan,
        issue: &Fitted,
        scored: &[&Fitted],
        blank: impl Fn(&ObservedIndex) -> Outlook,
    ) -> BTreeMap<Name, Outlook> {
        let candidates = self.candidates(plan, issue, scored);
        let verdicts = verdicts(&candidates);
        let events = DipoleEvents::new(self.dmi.as_ref().zip(plan.threshold(Predictand::DMI)));
        let reasons =
            issue.explanations.iter().map(|why| ((why.predictand, why.target), &why.drivers));
        let reasons = BTreeMap::from_iter(reasons);

        let mut outlooks = BTreeMap::new();
        for (Candidate { place: name, season, issued, skill }, verdict) in
            candidates.into_iter().zip(verdicts)
        {
            let (place, target) = (&self.places[&name], season.target);
            let climatology =
                forecast(plan, &plan.method, name, issue.init, &season, season.climatology);
            let (basis, given) = match issued {
                _ if season.is_dry => (RainBasis::DrySeason, &climatology),
                Some(issued) if verdict != Verdict::NoUsefulSkill => (RainBasis::Forecast, issued),
                _ => (RainBasis::NoSkill, &climatology),
            };
            let ocean =
                reasons.get(&(given.predictand, target)).filter(|_| basis == RainBasis::Forecast);
            let mut drivers: Vec<Contribution> = ocean.map(|own| own.to_vec()).unwrap_or_default();
            if season.observed_months() > 0 {
                drivers.push(RainDriver::Fallen.contributes(climatology.departure));
            }
            drivers.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
            let after =
                |phase| events.after(phase, target.calendar(), &place.record, &given.terciles());
            let details = RainDetails {
                basis,
                share_of_normal: (!season.is_dry)
                    .then(|| given.distribution.mean / given.reference),
                base: season.base,
                after_positive_dipole: after(Phase::Positive),
                after_negative_dipole: after(Phase::Negative),
            };
            let new = || Outlook { place: Some(describe(name, place)), ..blank(&place.observed) };
            outlooks.entry(name).or_insert_with(new).targets.push(TargetOutlook {
                observed_months: season.observed_months(),
                verdict,
                drivers,
                rain: Some(details),
                ..TargetOutlook::new(given, skill, None)
            });
        }
        outlooks
    }

    fn candidates<'a>(
        &self,
        plan: &Plan,
        issue: &'a Fitted,
        scored: &[&'a Fitted],
    ) -> Vec<Candidate<'a>> {
        let by_cell = |folds: &[&'a Fitted]| {
            let mut cells: BTreeMap<(Predictand, CalendarTarget), Vec<&Forecast>> = BTreeMap::new();
            let forecasts = folds.iter().flat_map(|fold| &fold.forecasts);
            for own in forecasts.filter(|own| own.method == plan.method) {
                cells.entry((own.predictand, own.target.calendar())).or_default().push(own);
            }
            cells
        };
        let (issued, hindcasts, init) = (by_cell(&[issue]), by_cell(scored), issue.init);
        let candidate = |place: Name, season: RainSeason| {
            let cell = (Predictand::Rain(place), season.target.calendar());
            let issued = issued.get(&cell).map(|own| own[0]);
            let past = hindcasts.get(&cell).filter(|_| issued.is_some()).into_iter().flatten();
            let cases: Vec<Case> = past.filter_map(|hindcast| hindcast.case()).collect();
            Candidate { place, season, issued, skill: verify::skill(&cases, &Bootstrap::default()) }
        };
        let of_place = |(name, place): (&Name, &PlaceRun)| {
            Vec::from_iter(place.seasons(plan, init).into_iter().map(|own| candidate(*name, own)))
        };
        self.places.par_iter().flat_map_iter(of_place).collect()
    }
}

/// Seasons that are partly observed nearly always pass, and would lower the bar for the others. So the
/// two kinds are tested apart.
fn verdicts(candidates: &[Candidate]) -> Vec<Verdict> {
    let mut verdicts = vec![Verdict::NoUsefulSkill; candidates.len()];
    for partly_observed in [false, true] {
        let tested = candidates.iter().enumerate().filter(|(_, own)| {
            own.issued.is_some() && (own.season.observed_months() > 0) == partly_observed
        });
        let (positions, skills): (Vec<usize>, Vec<&Skill>) =
            tested.map(|(at, own)| (at, &own.skill)).unzip();
        let found = verify::discoveries(&skills, FALSE_DISCOVERY_RATE);
        for (at, found) in positions.into_iter().zip(found) {
            verdicts[at] = Verdict::of_rain(&candidates[at].skill, found);
        }
    }
    verdicts
}

fn describe(name: Name, place: &PlaceRun) -> Place {
    let (location, (first, newest)) = (place.record.location.clone(), place.span);
    let (lat, lon) = location.as_ref().map(Location::centre).map(|at| (at.lat, at.lon)).unzip();
    Place { name: name.to_string(), lat, lon, location, first, newest }
}
