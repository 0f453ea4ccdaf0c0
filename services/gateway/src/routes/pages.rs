//! The pages. Newsletters add tracking parameters to links, so unknown parameters are ignored here.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::http::{HeaderValue, header};
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::{MethodRouter, get};
use climate::{CalendarMonth, CalendarTarget, Target};
use evaluation::{Probability, Side, Threshold};
use pipeline::Method;
use serde::Deserialize;
use serde_with::{As, DisplayFromStr};

use super::outlooks::{OutlookChoice, RevisionPath};
use super::triggers::TriggerQuery;
use crate::app::App;
use crate::catalogue::Catalogue;
use crate::limits::Cost;
use crate::pages::{self, Page, RainQuery};
use crate::request::{Path, Query, RequestContext};
use crate::response::{Document, Prepared, Problem};

const HTML: &str = "text/html; charset=utf-8";

pub fn router(description: &serde_json::Value) -> Router<Arc<App>> {
    Router::new()
        .route("/", get(newest_outlook))
        .route("/outlooks/{init}/{revision}", get(one_revision))
        .route("/rain", get(rain))
        .route("/why", get(why))
        .route("/skill", get(skill))
        .route("/triggers", get(triggers))
        .route("/archive", get(archive))
        .route("/status", get(status))
        .layer(map_response(show_problem))
        .route("/feed.atom", get(feed))
        .route("/openapi.json", fixed("application/json", description.to_string()))
        .route("/style.css", fixed("text/css; charset=utf-8", pages::STYLE))
        .route("/icon.svg", fixed("image/svg+xml", pages::ICON))
}

/// A static file.
fn fixed(media_type: &'static str, body: impl Into<Vec<u8>>) -> MethodRouter<Arc<App>> {
    let reply = Arc::new(Prepared::new(Document::for_browsers(media_type, body)));
    get(async move |headers: header::HeaderMap| reply.respond(&headers))
}

/// Readers get a problem as a page, which reloads itself if waiting will help.
async fn show_problem(mut response: Response) -> Response {
    let Some(problem) = response.extensions_mut().remove::<Problem>() else { return response };
    let wait = response.headers().get(header::RETRY_AFTER).cloned();
    let title = if wait.is_some() { "Not ready yet" } else { problem.title };
    *response.body_mut() = Body::from(pages::notice(title, &problem.detail).html(&[]));
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(HTML));
    headers.extend(wait.map(|seconds| (header::REFRESH, seconds)));
    response
}

/// Answers with a page, or with the figure of it that the query names.
async fn show(
    request: RequestContext,
    cost: Cost,
    render: impl FnOnce(&RequestContext, &Catalogue) -> Result<Page, Problem> + Send + 'static,
) -> Result<Response, Problem> {
    let document = move |request: &RequestContext, catalogue: &Catalogue| {
        let page = render(request, catalogue)?;
        let Some(file) = &request.figure else { return Ok(html(request, &page)) };
        let files = || format!("This page's figures are: {}.", page.figure_files().join(", "));
        let (format, bytes) = page.figure_file(file).ok_or_else(|| Problem::not_found(files()))?;
        let name = Some(format!("inline; filename=\"iod-{file}\""));
        Ok(Document::for_browsers(format.media_type(), bytes)
            .with_text(header::CONTENT_DISPOSITION, name))
    };
    request.respond(cost, document).await
}

fn html(request: &RequestContext, page: &Page) -> Document {
    Document::for_browsers(HTML, page.html(&request.predictands()))
}

#[derive(Deserialize)]
struct MethodQuery {
    method: Option<Method>,
}

async fn outlook(
    choice: OutlookChoice,
    request: RequestContext,
    query: MethodQuery,
) -> Result<Response, Problem> {
    let render = move |request: &RequestContext, catalogue: &Catalogue| {
        Ok(pages::outlook(&choice.find(request, catalogue, query.method.as_ref())?))
    };
    show(request, Cost::Light, render).await
}

async fn newest_outlook(
    request: RequestContext,
    Query(query): Query<MethodQuery>,
) -> Result<Response, Problem> {
    outlook(OutlookChoice::Newest, request, query).await
}

async fn one_revision(
    request: RequestContext,
    Path(path): Path<RevisionPath>,
    Query(query): Query<MethodQuery>,
) -> Result<Response, Problem> {
    outlook(OutlookChoice::Revision(path), request, query).await
}

async fn rain(
    request: RequestContext,
    Query(query): Query<RainQuery>,
) -> Result<Response, Problem> {
    show(request, Cost::Light, move |request, catalogue| {
        Ok(pages::rain(catalogue, request.catalogues(), &query))
    })
    .await
}

#[derive(Deserialize)]
struct WhyQuery {
    target: Option<Target>,
}

async fn why(request: RequestContext, Query(query): Query<WhyQuery>) -> Result<Response, Problem> {
    show(request, Cost::Light, move |request, catalogue| {
        Ok(pages::why(
            catalogue,
            &OutlookChoice::Newest.find(request, catalogue, None)?,
            query.target,
        ))
    })
    .await
}

/// What the forms send.
#[derive(Deserialize)]
struct FormQuery {
    #[serde(default, deserialize_with = "As::<Option<DisplayFromStr>>::deserialize")]
    init: Option<CalendarMonth>,
    target: Option<CalendarTarget>,
    threshold: Option<Threshold>,
    side: Option<Side>,
    probability: Option<Probability>,
    method: Option<Method>,
}

async fn skill(
    request: RequestContext,
    Query(form): Query<FormQuery>,
) -> Result<Response, Problem> {
    show(request, Cost::Heavy, move |request, catalogue| {
        Ok(request.app.scorers.install(|| pages::skill(catalogue, form.init.zip(form.target))))
    })
    .await
}

async fn triggers(
    request: RequestContext,
    Query(form): Query<FormQuery>,
) -> Result<Response, Problem> {
    let FormQuery { init, target, threshold, side, probability, method } = form;
    let query = TriggerQuery {
        init,
        target,
        threshold,
        side,
        probability,
        method,
        predictand: None,
        format: None,
    };
    show(request, Cost::Light, move |_, catalogue| {
        Ok(pages::triggers(catalogue, query.rule(catalogue)?))
    })
    .await
}

#[derive(Deserialize)]
struct ArchiveQuery {
    #[serde(default)]
    offset: usize,
}

async fn archive(
    request: RequestContext,
    Query(query): Query<ArchiveQuery>,
) -> Result<Response, Problem> {
    show(request, Cost::Light, move |_, catalogue| Ok(pages::archive(catalogue, query.offset)))
        .await
}

async fn status(request: RequestContext) -> Response {
    let operations = request.app.operations.load();
    let page = pages::status(request.catalogue(), &operations.sources, &operations.runs);
    request.respond_uncached(html(&request, &page))
}

async fn feed(request: RequestContext) -> Result<Response, Problem> {
    let document = |_: &_, catalogue: &_| {
        Ok(Document::new("application/atom+xml", charts::legal_xml(&pages::feed(catalogue))))
    };
    request.respond(Cost::Light, document).await
}
