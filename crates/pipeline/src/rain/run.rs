//! Every place's forecasts in one fold.

use std::collections::BTreeMap;

use climate::{Inputs, Month, Name, Predictand};
use forecast::{Fit, Method, OceanFits, RainModel, RainSeason};
use rayon::prelude::*;
use verify::{Distribution, RainTotal};

use super::place::PlaceRun;
use crate::{Error, Explanation, Fitted, Forecast, ObservedIndex, Plan};

/// A warning names this many places.
const PLACES_NAMED: usize = 5;

#[derive(Debug, Clone)]
pub(crate) struct RainRun {
    pub(super) places: BTreeMap<Name, PlaceRun>,
    /// The published index, by which past events are told.
    pub(super) dmi: Option<ObservedIndex>,
}

impl RainRun {
    /// With the reason of each place that cannot be forecast.
    pub fn new(inputs: &Inputs, plan: &Plan) -> (Self, Vec<(Predictand, Error)>) {
        let names = plan.predictands.par_iter().filter_map(|predictand| predictand.place());
        let tried: Vec<_> = names.map(|name| (name, PlaceRun::new(inputs, plan, name))).collect();
        let (mut places, mut failures) = (BTreeMap::new(), Vec::new());
        for (name, outcome) in tried {
            match outcome {
                Ok(place) => places.extend([(name, place)]),
                Err(error) => failures.push((Predictand::Rain(name), error)),
            }
        }
        let dmi = plan.issue.filter(|_| !places.is_empty()).and_then(|issue| {
            let known = inputs.only(|month| month <= issue);
            ObservedIndex::new(&known, Predictand::DMI, plan.settings.index).ok()
        });
        (Self { places, dmi }, failures)
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub fn observed(&self, place: Name) -> Option<&ObservedIndex> {
        Some(&self.places.get(&place)?.observed)
    }

    /// The first few places that have dry seasons, each with those seasons.
    pub fn dry_seasons(&self) -> Option<String> {
        let describe = |(name, place): (&Name, &PlaceRun)| {
            let seasons = Vec::from_iter(place.dry_seasons.iter().map(ToString::to_string));
            (!seasons.is_empty()).then(|| format!("{name} in {}", seasons.join(", ")))
        };
        let mut dry = Vec::from_iter(self.places.iter().filter_map(describe));
        if dry.len() > PLACES_NAMED + 1 {
            let others = dry.drain(PLACES_NAMED..).count();
            dry.push(format!("{others} more places"));
        }
        (!dry.is_empty()).then(|| dry.join("; "))
    }

    /// Adds the forecasts of the main method, and climatology's if that is asked for too. `fits` are
    /// those of the fold's indices.
    pub fn add_forecasts(
        &self,
        plan: &Plan,
        fits: &BTreeMap<Predictand, Fit>,
        fitted: &mut Fitted,
    ) {
        if self.is_empty() {
            return;
        }
        let ocean =
            [Predictand::WEST, Predictand::EAST, Predictand::NINO34].map(|own| fits.get(&own));
        let [Some(west), Some(east), Some(nino34)] = ocean else { return };
        let mut model = RainModel::new(OceanFits { west, east, nino34 }, &plan.method)
            .filter(|_| plan.method != Method::CLIMATOLOGY);
        let (init, with_climatology) = (fitted.init, plan.methods().contains(&Method::CLIMATOLOGY));
        for (&name, place) in &self.places {
            let predictand = Predictand::Rain(name);
            for season in place.seasons(plan, init).iter().filter(|season| !season.is_dry) {
                let own = model.as_mut().and_then(|model| model.predict(season));
                let climatology = with_climatology.then_some(season.climatology);
                for (method, total) in [(&plan.method, own), (&Method::CLIMATOLOGY, climatology)] {
                    let made = total.map(|total| forecast(plan, method, name, init, season, total));
                    let observed = place.record.total(season.target);
                    fitted.forecasts.extend(made.map(|made| Forecast { observed, ..made }));
                }
                let explaining = model.as_mut().filter(|_| plan.issue == Some(init));
                if let Some(drivers) = explaining.and_then(|model| model.explain(season)) {
                    let (target, shares) = (season.target, Vec::new());
                    fitted.explanations.push(Explanation { predictand, target, shares, drivers });
                }
            }
        }
    }
}

/// A forecast of `total`, with no observation yet.
pub(super) fn forecast(
    plan: &Plan,
    method: &Method,
    place: Name,
    init: Month,
    season: &RainSeason,
    total: RainTotal,
) -> Forecast {
    let [distribution, usual] = [total, total.climate.forecast()].map(Distribution::from);
    Forecast {
        predictand: Predictand::Rain(place),
        method: method.clone(),
        protocol: plan.protocol,
        in_sample: method.in_sample(plan.protocol, init),
        init,
        target: season.target,
        distribution,
        observed: None,
        reference: usual.mean,
        departure: distribution.mean - usual.mean,
        climate_spread: usual.spread,
        threshold: None,
        networks: Default::default(),
    }
}
