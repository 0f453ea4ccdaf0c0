use api::reply::{Sweep, TriggerTest};
use axum::response::Response;
use climate::{CalendarMonth, CalendarTarget, Predictand};
use evaluation::{Probability, Rule, Side, Threshold};
use pipeline::Method;
use serde_with::{As, DisplayFromStr};

use super::parameters::query;
use crate::catalogue::Catalogue;
use crate::limits::Cost;
use crate::request::{Query, RequestContext};
use crate::response::Problem;

const JULY: CalendarMonth = CalendarMonth::new(7).unwrap();

query!(TriggerQuery {
    predictand: Predictand = predictand,
    #[serde(default, deserialize_with = "As::<Option<DisplayFromStr>>::deserialize")]
    init: CalendarMonth = calendar_month,
    target: CalendarTarget = calendar_target,
    threshold: Threshold = threshold,
    side: Side = side,
    probability: Probability = probability,
    method: Method = method,
    format: String = table_formats,
});

impl TriggerQuery {
    /// By default the rule for East Africa's short rains.
    pub fn rule(&self, catalogue: &Catalogue) -> Result<Rule, evaluation::Error> {
        let target = self.target.unwrap_or(CalendarTarget::Season(JULY + 3));
        let threshold = self.threshold.unwrap_or_else(|| {
            usual_threshold(catalogue, target, self.side.unwrap_or(Side::Above))
                .unwrap_or(0.0)
                .into()
        });
        let side = self.side.or(self.threshold.is_none().then_some(Side::Above));
        Ok(Rule {
            method: self.method.clone().unwrap_or_else(|| catalogue.method.clone()),
            init: self.init.unwrap_or(JULY),
            target,
            threshold: threshold.of(catalogue.predictand(), side)?,
            probability: self.probability.map_or(0.6, |probability| probability.0),
        })
    }
}

/// Where a phase starts, or without phases the newest hindcast's tercile, to two decimals.
fn usual_threshold(catalogue: &Catalogue, target: CalendarTarget, side: Side) -> Option<f64> {
    let [lower, upper] = match catalogue.predictand().phases() {
        Some(phases) => [-phases.threshold, phases.threshold],
        None => {
            let alike = catalogue.hindcasts.iter().filter(|own| own.target.calendar() == target);
            let terciles = alike.max_by_key(|own| own.init)?.terciles();
            [terciles.lower, terciles.upper].map(|bound| (100.0 * bound).round() / 100.0)
        }
    };
    Some(if side == Side::Below { lower } else { upper })
}

/// Back-test a trigger
///
/// How a rule such as "act when the outlook from July gives OND more than a 60% chance of reaching
/// the threshold" would have done in the nested hindcasts, and whether it fires now. By default the
/// threshold is where the predictand's positive phase starts, or else its upper tercile; with
/// `side=below`, the negative phase or the lower tercile. The intervals are exact. The CSV has
/// a row per year.
#[utoipa::path(get, path = "/v1/triggers", tag = "Triggers", params(TriggerQuery),
    responses((status = 200, description = "The rule's record", body = TriggerTest)))]
pub async fn test_trigger(
    request: RequestContext,
    Query(query): Query<TriggerQuery>,
) -> Result<Response, Problem> {
    request
        .respond(Cost::Light, move |request, catalogue| {
            request.encode(&catalogue.test_trigger(query.rule(catalogue)?)?)
        })
        .await
}

/// Sweep a trigger's probability
///
/// The `sweep` of `/v1/triggers` alone, so that it too can be had as CSV.
#[utoipa::path(get, path = "/v1/triggers/sweep", tag = "Triggers", params(TriggerQuery),
    responses((status = 200, description = "The record at each probability", body = Sweep)))]
pub async fn sweep_trigger(
    request: RequestContext,
    Query(query): Query<TriggerQuery>,
) -> Result<Response, Problem> {
    request
        .respond(Cost::Light, move |request, catalogue| {
            request.encode(&Sweep::from(catalogue.test_trigger(query.rule(catalogue)?)?))
        })
        .await
}
