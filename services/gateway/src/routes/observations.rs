use api::reply::{IndexReply, Predictands, Sources};
use axum::response::Response;
use climate::{Predictand, Years};

use super::parameters::{self, FormatQuery, Paging, query};
use crate::limits::Cost;
use crate::request::{Query, RequestContext};
use crate::response::Problem;

query!(IndexQuery {
    predictand: Predictand = predictand,
    years: Years = years,
    limit: usize = limit,
    offset: u32 = offset,
    format: String = table_formats,
});

/// The observed index
///
/// Its monthly values, and the anomaly of each box that it is made of.
#[utoipa::path(get, path = "/v1/index", tag = "Data", params(IndexQuery),
    responses((status = 200, description = "The index", body = IndexReply)))]
pub async fn observed_index(
    request: RequestContext,
    Query(query): Query<IndexQuery>,
) -> Result<Response, Problem> {
    let IndexQuery { years, limit, offset, .. } = query;
    request
        .respond(Cost::Light, move |request, catalogue| {
            let mut months = catalogue.index.months.clone();
            months.retain(|value| years.is_none_or(|years| years.contains(value.month)));
            let page = Paging { limit, offset, format: request.format::<IndexReply>()? }
                .cut(&request.uri, &mut months)?;
            let reply = IndexReply { provenance: catalogue.provenance(), page, months };
            Ok(parameters::link_next(request.encode(&reply)?, &reply.page))
        })
        .await
}

/// What this service forecasts
#[utoipa::path(get, path = "/v1/predictands", tag = "Data", params(FormatQuery),
    responses((status = 200, description = "The predictands", body = Predictands)))]
pub async fn list_predictands(
    request: RequestContext,
    _: Query<FormatQuery>,
) -> Result<Response, Problem> {
    request
        .respond(Cost::Light, move |request, _| {
            request.encode(&Predictands::from_iter(request.predictands()))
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
    _: Query<FormatQuery>,
) -> Result<Response, Problem> {
    Ok(request.respond_uncached(request.encode(&request.app.operations.load().sources)?))
}
