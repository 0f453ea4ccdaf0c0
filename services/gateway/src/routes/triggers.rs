use api::reply::{Sweep, TriggerTest};
use axum::response::Response;
use climate::{CalendarMonth, CalendarTarget, Predictand};
use evaluation::{Probability, Rule, Threshold};
use pipeline::Method;
use serde::Deserialize;
use serde_with::{As, DisplayFromStr};
use utoipa::IntoParams;

use super::parameters;
use crate::catalogue::Catalogue;
use crate::limits::Cost;
use crate::request::{Query, RequestContext};
use crate::response::Problem;

const JULY: CalendarMonth = CalendarMonth::new(7).unwrap();

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct TriggerQuery {
    #[param(schema_with = parameters::predictand)]
    pub predictand: Option<Predictand>,
    #[serde(default, deserialize_with = "As::<Option<DisplayFromStr>>::deserialize")]
    #[param(schema_with = parameters::calendar_month)]
    pub init: Option<CalendarMonth>,
    #[param(schema_with = parameters::calendar_target)]
    pub target: Option<CalendarTarget>,
    #[param(schema_with = parameters::threshold)]
    pub threshold: Option<Threshold>,
    #[param(schema_with = parameters::probability)]
    pub probability: Option<Probability>,
    #[param(schema_with = parameters::method)]
    pub method: Option<Method>,
    #[param(schema_with = parameters::table_formats)]
    pub format: Option<String>,
}

impl TriggerQuery {
    /// By default the rule for East Africa's short rains.
    pub fn rule(&self, catalogue: &Catalogue) -> Rule {
        Rule {
            method: self.method.clone().unwrap_or_else(|| catalogue.method.clone()),
            init: self.init.unwrap_or(JULY),
            target: self.target.unwrap_or(CalendarTarget::Season(JULY + 3)),
            threshold: self.threshold.unwrap_or(Threshold(catalogue.predictand().phases.threshold)),
            probability: self.probability.map_or(0.6, |probability| probability.0),
        }
    }
}

/// Back-test a trigger
///
/// How a rule such as "act when the outlook from July gives OND more than a 60% chance of reaching
/// the threshold" would have done in the nested hindcasts, and whether it fires now. By default the
/// threshold is where the predictand's positive phase starts. The intervals are exact. The CSV has
/// a row per year.
#[utoipa::path(get, path = "/v1/triggers", tag = "Triggers", params(TriggerQuery),
    responses((status = 200, description = "The rule's record", body = TriggerTest)))]
pub async fn test_trigger(
    request: RequestContext,
    Query(query): Query<TriggerQuery>,
) -> Result<Response, Problem> {
    let format = parameters::format::<TriggerTest>(query.format.as_deref())?;
    request
        .about(query.predictand)
        .respond(Cost::Light, move |request, catalogue| {
            request.encode(&catalogue.test_trigger(query.rule(catalogue))?, format)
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
    let format = parameters::format::<Sweep>(query.format.as_deref())?;
    request
        .about(query.predictand)
        .respond(Cost::Light, move |request, catalogue| {
            request.encode(&Sweep::from(catalogue.test_trigger(query.rule(catalogue))?), format)
        })
        .await
}
