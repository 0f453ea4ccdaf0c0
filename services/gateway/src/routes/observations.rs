use api::reply::{IndexReply, Predictands, Sources};
use axum::response::Response;
use climate::{Predictand, Years};
use serde::Deserialize;
use utoipa::IntoParams;

use super::parameters::{self, FormatQuery, Paging};
use crate::limits::Cost;
use crate::request::{Query, RequestContext};
use crate::response::Problem;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct IndexQuery {
    #[param(schema_with = parameters::predictand)]
    predictand: Option<Predictand>,
    #[param(schema_with = parameters::years)]
    years: Option<Years>,
    #[param(schema_with = parameters::limit)]
    limit: Option<usize>,
    #[param(schema_with = parameters::offset)]
    offset: Option<u32>,
    #[param(schema_with = parameters::table_formats)]
    format: Option<String>,
}

/// The observed index
///
/// Its monthly values, and the anomaly of each box that it is made of.
#[utoipa::path(get, path = "/v1/index", tag = "Data", params(IndexQuery),
    responses((status = 200, description = "The index", body = IndexReply)))]
pub async fn observed_index(
    request: RequestContext,
    Query(query): Query<IndexQuery>,
) -> Result<Response, Problem> {
    let IndexQuery { years, limit, offset, format, .. } = query;
    let format = parameters::format::<IndexReply>(format.as_deref())?;
    request
        .about(query.predictand)
        .respond(Cost::Light, move |request, catalogue| {
            let mut months = catalogue.index.months.clone();
            months.retain(|value| years.is_none_or(|years| years.contains(value.month)));
            let page = Paging { limit, offset, format }.cut(&request.uri, &mut months)?;
            let reply = IndexReply { provenance: catalogue.provenance(), page, months };
            Ok(parameters::link_next(request.encode(&reply, format)?, &reply.page))
        })
        .await
}

/// What this service forecasts
#[utoipa::path(get, path = "/v1/predictands", tag = "Data", params(FormatQuery),
    responses((status = 200, description = "The predictands", body = Predictands)))]
pub async fn list_predictands(
    request: RequestContext,
    Query(query): Query<FormatQuery>,
) -> Result<Response, Problem> {
    let format = parameters::format::<Predictands>(query.format.as_deref())?;
    request
        .respond(Cost::Light, move |request, _| {
            request.encode(&Predictands::from_iter(request.predictands()), format)
        })
        .await
}

/// The state of the sources
///
/// Each source's newest month, last attempt and last error.
#[utoipa::path(get, path = "/v1/sources", tag = "Data", params(FormatQuery),
    responses((status = 200, description = "The sources", body = Sources)))]
pub async fn list_sources(
    request: RequestContext,
    Query(query): Query<FormatQuery>,
) -> Result<Response, Problem> {
    let format = parameters::format::<Sources>(query.format.as_deref())?;
    Ok(request.respond_uncached(request.encode(&request.app.operations.load().sources, format)?))
}
