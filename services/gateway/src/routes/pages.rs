//! The pages. Links get tracking parameters on their way, so unknown ones are ignored here.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::http::{HeaderValue, header};
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::{MethodRouter, get};
use climate::{CalendarMonth, CalendarTarget, Target};
use pipeline::Method;
use report::Catalogue;
use report::page::{self, Page};
use report::reply::{Probability, Threshold};
use serde::Deserialize;
use serde_with::{As, DisplayFromStr};

use super::outlooks::{RevisionPath, Which};
use super::triggers::TriggerQuery;
use crate::app::App;
use crate::http::{Ask, Checked, Document, Effort, Located, Prepared, Problem};

const HTML: &str = "text/html; charset=utf-8";

pub fn router(description: &serde_json::Value) -> Router<Arc<App>> {
    Router::new()
        .route("/", get(newest_outlook))
        .route("/outlooks/{init}/{revision}", get(one_revision))
        .route("/why", get(why))
        .route("/skill", get(skill))
        .route("/triggers", get(triggers))
        .route("/archive", get(archive))
        .route("/status", get(status))
        .layer(map_response(show_problem))
        .route("/feed.atom", get(feed))
        .route("/docs", fixed(HTML, page::reference(description).html()))
        .route("/openapi.json", fixed("application/json", description.to_string()))
        .route("/style.css", fixed("text/css; charset=utf-8", page::STYLE))
        .route("/icon.svg", fixed("image/svg+xml", page::ICON))
}

/// What is the same for as long as the program runs.
fn fixed(media_type: &'static str, body: impl Into<Vec<u8>>) -> MethodRouter<Arc<App>> {
    let reply = Arc::new(Prepared::new(Document::for_browsers(media_type, body)));
    get(async move |headers: header::HeaderMap| reply.respond(&headers))
}

/// Readers get a problem as a page, which reloads itself if waiting will help.
async fn show_problem(mut response: Response) -> Response {
    let Some(problem) = response.extensions_mut().remove::<Problem>() else { return response };
    let wait = response.headers().get(header::RETRY_AFTER).cloned();
    let title = if wait.is_some() { "Not ready yet" } else { problem.title };
    *response.body_mut() = Body::from(page::notice(title, &problem.detail).html());
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(HTML));
    headers.extend(wait.map(|seconds| (header::REFRESH, seconds)));
    response
}

#[derive(Deserialize)]
struct FigureQuery {
    figure: Option<String>,
}

/// Answers with a page, or with the figure of it that the query names.
async fn show(
    ask: Ask,
    effort: Effort,
    Checked(query): Checked<FigureQuery>,
    render: impl FnOnce(&Ask, &Catalogue) -> Result<Page, Problem> + Send + 'static,
) -> Result<Response, Problem> {
    ask.answer(effort, move |ask, catalogue| {
        let page = render(ask, catalogue)?;
        let Some(file) = query.figure else { return Ok(Document::for_browsers(HTML, page.html())) };
        let absent = || {
            Problem::not_found(format!(
                "This page's figures are: {}.",
                page.figure_files().join(", ")
            ))
        };
        let (format, bytes) = page.figure_file(&file).ok_or_else(absent)?;
        let name = Some(format!("inline; filename=\"iod-{file}\""));
        Ok(Document::for_browsers(format.media_type(), bytes)
            .with_text(header::CONTENT_DISPOSITION, name))
    })
    .await
}

#[derive(Deserialize)]
struct MethodQuery {
    method: Option<Method>,
}

async fn outlook(
    which: Which,
    ask: Ask,
    figure: Checked<FigureQuery>,
    query: MethodQuery,
) -> Result<Response, Problem> {
    let render = move |ask: &Ask, catalogue: &Catalogue| {
        Ok(page::outlook(&which.find(ask, catalogue, query.method.as_ref())?))
    };
    show(ask, Effort::Light, figure, render).await
}

async fn newest_outlook(
    ask: Ask,
    figure: Checked<FigureQuery>,
    Checked(query): Checked<MethodQuery>,
) -> Result<Response, Problem> {
    outlook(Which::Newest, ask, figure, query).await
}

async fn one_revision(
    ask: Ask,
    Located(path): Located<RevisionPath>,
    figure: Checked<FigureQuery>,
    Checked(query): Checked<MethodQuery>,
) -> Result<Response, Problem> {
    outlook(Which::Revision(path), ask, figure, query).await
}

#[derive(Deserialize)]
struct WhyQuery {
    target: Option<Target>,
}

async fn why(
    ask: Ask,
    figure: Checked<FigureQuery>,
    Checked(query): Checked<WhyQuery>,
) -> Result<Response, Problem> {
    show(ask, Effort::Light, figure, move |ask, catalogue| {
        Ok(page::why(catalogue, &Which::Newest.find(ask, catalogue, None)?, query.target))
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
    probability: Option<Probability>,
    method: Option<Method>,
}

async fn skill(
    ask: Ask,
    figure: Checked<FigureQuery>,
    Checked(form): Checked<FormQuery>,
) -> Result<Response, Problem> {
    show(ask, Effort::Heavy, figure, move |ask, catalogue| {
        Ok(ask.app.scorers.install(|| page::skill(catalogue, form.init.zip(form.target))))
    })
    .await
}

async fn triggers(
    ask: Ask,
    figure: Checked<FigureQuery>,
    Checked(form): Checked<FormQuery>,
) -> Result<Response, Problem> {
    let FormQuery { init, target, threshold, probability, method } = form;
    let query = TriggerQuery { init, target, threshold, probability, method, format: None };
    show(ask, Effort::Light, figure, move |_, catalogue| {
        Ok(page::triggers(catalogue, query.rule(catalogue)))
    })
    .await
}

#[derive(Deserialize)]
struct ArchiveQuery {
    #[serde(default)]
    offset: usize,
}

async fn archive(
    ask: Ask,
    figure: Checked<FigureQuery>,
    Checked(query): Checked<ArchiveQuery>,
) -> Result<Response, Problem> {
    show(ask, Effort::Light, figure, move |_, catalogue| Ok(page::archive(catalogue, query.offset)))
        .await
}

async fn status(ask: Ask) -> Response {
    let operations = ask.app.operations.load();
    let page = page::status(ask.catalogue(), &operations.sources, &operations.runs);
    ask.answer_afresh(Document::for_browsers(HTML, page.html()))
}

async fn feed(ask: Ask) -> Result<Response, Problem> {
    ask.answer(Effort::Light, |_, catalogue| {
        Ok(Document::new("application/atom+xml", page::feed(catalogue)))
    })
    .await
}
