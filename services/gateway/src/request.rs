//! What handlers take from a request, and how they answer it.

use std::sync::Arc;

use api::{Format, Reply};
use axum::extract::{self, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Uri, header};
use axum::response::Response;
use climate::Predictand;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::app::{App, PublishedState};
use crate::catalogue::Catalogue;
use crate::limits::{Client, Cost};
use crate::response::{Document, Prepared, Problem};

/// A request, with what was published when it came.
pub struct RequestContext {
    pub app: Arc<App>,
    pub uri: Uri,
    /// The `figure` of a page that is wanted in place of the page.
    pub figure: Option<String>,
    /// Whose catalogue the reply is made from.
    pub predictand: Predictand,
    format: Option<String>,
    client: Client,
    headers: HeaderMap,
    published: Arc<PublishedState>,
}

/// The parameters that mean the same in every request.
#[derive(Deserialize)]
struct CommonQuery {
    #[serde(default)]
    predictand: Predictand,
    format: Option<String>,
    figure: Option<String>,
}

impl FromRequestParts<Arc<App>> for RequestContext {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        let (uri, headers) = (parts.uri.clone(), parts.headers.clone());
        let client = *parts.extensions.get().expect("the server names the client");
        let Query(CommonQuery { predictand, format, figure }) = Query::of(&uri)?;
        let (app, published) = (app.clone(), app.published.load_full());
        Ok(Self { app, uri, figure, predictand, format, client, headers, published })
    }
}

impl RequestContext {
    /// The one asked for, if the reply has it.
    pub fn format<R: Reply>(&self) -> Result<Format, Problem> {
        Ok(self.format.as_ref().map_or(Ok(Format::Json), |name| Format::among(name, R::FORMATS))?)
    }

    /// Those that are forecast and have data.
    pub fn predictands(&self) -> Vec<Predictand> {
        self.published
            .catalogues
            .iter()
            .filter(|own| own.planned)
            .map(Catalogue::predictand)
            .collect()
    }

    /// Answers from the cache, or renders off the async threads and caches the reply.
    pub async fn respond(
        self,
        cost: Cost,
        render: impl FnOnce(&Self, &Catalogue) -> Result<Document, Problem> + Send + 'static,
    ) -> Result<Response, Problem> {
        let request = Arc::new(self);
        let (cache, limiter) = (&request.published.replies, &request.app.render_limiter);
        let address = request.uri.path_and_query().map_or("/", |address| address.as_str());
        if let Some(reply) = cache.get(address).await {
            metrics::counter!("iod_http_cached_total").increment(1);
            return Ok(reply.respond(&request.headers));
        }
        // Taken before the rendering is shared, or other clients would wait in this one's queue.
        let client_permit = limiter.client_permit(cost, request.client).await?;
        let rendering = async {
            let permits = limiter.permits(cost).await?;
            let (request, span) = (request.clone(), tracing::Span::current());
            let work = move || {
                let _entered = span.enter();
                // Held to the end even if the caller hangs up, since the work goes on.
                let _permits = (client_permit, permits);
                let catalogue = request.catalogue().ok_or_else(|| request.not_ready())?;
                Ok(Arc::new(Prepared::new(render(&request, catalogue)?)))
            };
            tokio::task::spawn_blocking(work).await.map_err(Problem::internal)?
        };
        Ok(cache.get_or_render(address, rendering).await?.respond(&request.headers))
    }

    /// For small replies that may change at any moment, such as the state of a run.
    pub fn respond_uncached(&self, document: Document) -> Response {
        Prepared::new(document.always_revalidated()).respond(&self.headers)
    }

    pub fn catalogues(&self) -> &[Catalogue] {
        &self.published.catalogues
    }

    pub fn catalogue(&self) -> Option<&Catalogue> {
        self.published.catalogue(self.predictand)
    }

    pub fn not_ready(&self) -> Problem {
        let operations = self.app.operations.load();
        let left_out = operations.outlook_run.iter().flat_map(|run| &run.left_out);
        if let Some((_, reason)) = left_out.into_iter().find(|(own, _)| **own == self.predictand) {
            return Problem::not_found(format!(
                "{} cannot be forecast: {reason}.",
                self.predictand
            ));
        }
        if self.catalogue().is_none() && !self.published.catalogues.is_empty() {
            let detail =
                "This service has no data for that predictand; /v1/predictands lists its own.";
            return Problem::not_found(detail);
        }
        operations.no_outlook_yet()
    }

    /// A reply in the format asked for. Those that are files are named after the path.
    pub fn encode<R: Reply>(&self, reply: &R) -> Result<Document, Problem> {
        let format = self.format::<R>()?;
        let mut name = self.uri.path().replace("/v1", "iod");
        if self.predictand != Predictand::default() {
            name += &format!("-{}", self.predictand);
        }
        // A place's name is a user's text, and this goes into a header.
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let sample = if self.catalogue().is_some_and(|c| c.sample) { "-sample" } else { "" };
        let attachment = format!("attachment; filename=\"{name}{sample}.{}\"", format.ending());
        let is_file = !matches!(format, Format::Json | Format::Table);
        Ok(Document::of(reply, format)?
            .with_text(header::CONTENT_DISPOSITION, is_file.then_some(attachment)))
    }
}

/// axum's `Query`, but it refuses with a [`Problem`].
pub struct Query<T>(pub T);

impl<T: DeserializeOwned> Query<T> {
    fn of(uri: &Uri) -> Result<Self, Problem> {
        extract::Query::try_from_uri(uri).map(|query| Self(query.0)).map_err(|error| {
            let text = error.body_text();
            Problem::bad_request(text.trim_start_matches("Failed to deserialize query string: "))
        })
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        Self::of(&parts.uri)
    }
}

/// axum's `Path`, but it refuses with a [`Problem`].
pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let path = extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(|error| Problem::bad_request(error.body_text()))
    }
}
