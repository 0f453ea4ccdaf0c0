//! What handlers take from a request, and how they answer it.

use std::convert::Infallible;
use std::sync::Arc;

use api::{Format, Reply};
use axum::extract::{self, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Uri, header};
use axum::response::Response;
use serde::de::DeserializeOwned;

use crate::app::{App, PublishedState};
use crate::catalogue::Catalogue;
use crate::limits::{Client, Cost};
use crate::response::{Document, Prepared, Problem};

/// A request, with what was published when it came.
pub struct RequestContext {
    pub app: Arc<App>,
    pub uri: Uri,
    client: Client,
    headers: HeaderMap,
    published: Arc<PublishedState>,
}

impl FromRequestParts<Arc<App>> for RequestContext {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Infallible> {
        let (uri, headers) = (parts.uri.clone(), parts.headers.clone());
        let client = *parts.extensions.get().expect("the server names the client");
        Ok(Self { app: app.clone(), uri, client, headers, published: app.published.load_full() })
    }
}

impl RequestContext {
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
            let permit = limiter.permit(cost).await?;
            let (request, span) = (request.clone(), tracing::Span::current());
            let work = move || {
                let _entered = span.enter();
                // Held to the end even if the caller hangs up, since the work goes on.
                let _permits = (client_permit, permit);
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

    pub fn catalogue(&self) -> Option<&Catalogue> {
        self.published.catalogue.as_ref()
    }

    pub fn not_ready(&self) -> Problem {
        self.app.operations.load().no_outlook_yet()
    }

    /// A reply in a format. Those that are files are named after the path.
    pub fn encode(&self, reply: &impl Reply, format: Format) -> Result<Document, Problem> {
        let name = self
            .uri
            .path()
            .replace("/v1", "iod")
            .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let sample = if self.catalogue().is_some_and(|c| c.sample) { "-sample" } else { "" };
        let attachment = format!("attachment; filename=\"{name}{sample}.{}\"", format.ending());
        let is_file = !matches!(format, Format::Json | Format::Table);
        Ok(Document::of(reply, format)?
            .with_text(header::CONTENT_DISPOSITION, is_file.then_some(attachment)))
    }
}

/// Declares an extractor that is axum's of the same name, but refuses with a [`Problem`].
macro_rules! extractor {
    ($name:ident) => {
        pub struct $name<T>(pub T);

        impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for $name<T> {
            type Rejection = Problem;

            async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
                let extracted = extract::$name::from_request_parts(parts, state).await;
                extracted.map(|extract::$name(value)| Self(value)).map_err(|error| {
                    let text = error.body_text();
                    Problem::bad_request(
                        text.trim_start_matches("Failed to deserialize query string: "),
                    )
                })
            }
        }
    };
}

extractor!(Query);
extractor!(Path);
