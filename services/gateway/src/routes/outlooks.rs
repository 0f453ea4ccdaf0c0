use api::Format;
use api::reply::{ArchivePage, OutlookReply};
use axum::response::Response;
use climate::{Month, Predictand};
use evaluation::{IssuedOutlook, Side, Threshold};
use pipeline::Method;
use serde::Deserialize;
use utoipa::IntoParams;

use super::parameters::{self, ARCHIVE_PAGE, Paging, query};
use crate::catalogue::Catalogue;
use crate::limits::Cost;
use crate::request::{Path, Query, RequestContext};
use crate::response::Problem;

query!(OutlookQuery {
    predictand: Predictand = predictand,
    method: Method = method,
    threshold: Threshold = threshold,
    side: Side = side,
    format: String = outlook_formats,
});

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct InitPath {
    #[param(schema_with = parameters::month)]
    init: Month,
}

#[derive(Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct RevisionPath {
    #[param(schema_with = parameters::month)]
    init: Month,
    /// From 1.
    #[param(example = 1)]
    revision: u32,
}

/// Which outlook of a method is meant.
#[derive(Clone, Copy)]
pub enum OutlookChoice {
    Newest,
    LastOf(Month),
    Revision(RevisionPath),
}

impl OutlookChoice {
    pub fn find<'a>(
        self,
        request: &RequestContext,
        catalogue: &'a Catalogue,
        method: Option<&Method>,
    ) -> Result<OutlookReply<'a>, Problem> {
        let (archive, method) = (&catalogue.archive, method.unwrap_or(&catalogue.method));
        let found = match self {
            Self::Newest if archive.current().is_none() => return Err(request.not_ready()),
            Self::Newest => archive.newest(method),
            Self::LastOf(init) => archive.find(method, init, None),
            Self::Revision(path) => archive.find(method, path.init, Some(path.revision)),
        };
        let absent = || {
            format!(
                "There is no such outlook by method {method}; /v1/outlooks lists all that there are."
            )
        };
        Ok(catalogue.reply(found.ok_or_else(|| Problem::not_found(absent()))?))
    }

    async fn respond(
        self,
        request: RequestContext,
        query: OutlookQuery,
    ) -> Result<Response, Problem> {
        request
            .respond(Cost::Light, move |request, catalogue| {
                let reply = self.find(request, catalogue, query.method.as_ref())?;
                let event = query.threshold.map(|own| own.of(catalogue.predictand(), query.side));
                request.encode(&reply.with_threshold(event.transpose()?))
            })
            .await
    }
}

/// The newest outlook
///
/// Nine months and nine seasons, each with its distribution and its skill. Check `status` before
/// you act on it. Before the first outlook exists the answer is 503, with the progress so far.
/// `method=paper` gives the forecast of Ratnam et al. (2020), which starts from February to April.
#[utoipa::path(get, path = "/v1/outlook", tag = "Outlooks", params(OutlookQuery),
    responses((status = 200, description = "The outlook", body = OutlookReply)))]
pub async fn newest_outlook(
    request: RequestContext,
    Query(query): Query<OutlookQuery>,
) -> Result<Response, Problem> {
    OutlookChoice::Newest.respond(request, query).await
}

/// The last revision from one init
///
/// Earlier revisions have the lower numbers. A withdrawn one is given only if all are.
#[utoipa::path(get, path = "/v1/outlooks/{init}", tag = "Outlooks", params(InitPath, OutlookQuery),
    responses((status = 200, description = "The outlook", body = OutlookReply)))]
pub async fn last_revision(
    request: RequestContext,
    Path(path): Path<InitPath>,
    Query(query): Query<OutlookQuery>,
) -> Result<Response, Problem> {
    OutlookChoice::LastOf(path.init).respond(request, query).await
}

/// One revision, for good
///
/// Its numbers never change. Only `status`, `withdrawal`, `superseded`, `elapsed` and the cautions
/// in the summary can.
#[utoipa::path(get, path = "/v1/outlooks/{init}/{revision}", tag = "Outlooks",
    params(RevisionPath, OutlookQuery),
    responses((status = 200, description = "The outlook", body = OutlookReply)))]
pub async fn one_revision(
    request: RequestContext,
    Path(path): Path<RevisionPath>,
    Query(query): Query<OutlookQuery>,
) -> Result<Response, Problem> {
    OutlookChoice::Revision(path).respond(request, query).await
}

query!(ArchiveQuery {
    predictand: Predictand = predictand,
    method: Method = method,
    years: climate::Years = years,
    limit: usize = limit,
    offset: u32 = offset,
    format: String = table_formats,
});

/// The archive
///
/// Every revision of every outlook by one method, newest first. `/feed.atom` announces new ones.
#[utoipa::path(get, path = "/v1/outlooks", tag = "Outlooks", params(ArchiveQuery),
    responses((status = 200, description = "A page of the archive", body = ArchivePage)))]
pub async fn list_outlooks(
    request: RequestContext,
    Query(query): Query<ArchiveQuery>,
) -> Result<Response, Problem> {
    let ArchiveQuery { method, years, limit, offset, .. } = query;
    request
        .respond(Cost::Light, move |request, catalogue| {
            let mut issues: Vec<&IssuedOutlook> =
                catalogue.archive.of(method.as_ref().unwrap_or(&catalogue.method)).collect();
            issues.retain(|issue| years.is_none_or(|years| years.contains(issue.outlook.init)));
            let format = request.format::<ArchivePage>()?;
            let limit = limit.or((format == Format::Json).then_some(ARCHIVE_PAGE));
            let page = Paging { limit, offset, format }.cut(&request.uri, &mut issues)?;
            let outlooks = issues.into_iter().map(|issue| catalogue.reply(issue).into()).collect();
            let reply = ArchivePage { page, outlooks };
            Ok(parameters::link_next(request.encode(&reply)?, &reply.page))
        })
        .await
}
