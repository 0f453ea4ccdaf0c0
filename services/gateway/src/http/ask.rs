//! What handlers take from a request, and how they answer it.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Query};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Uri, header};
use axum::response::Response;
use report::{Catalogue, Format, Reply};
use serde::de::DeserializeOwned;

use super::turns::Client;
use super::{Document, Effort, Prepared, Problem};
use crate::app::{App, Edition};

/// A request, with the edition that was current when it came.
pub struct Ask {
    pub app: Arc<App>,
    pub uri: Uri,
    client: Client,
    headers: HeaderMap,
    edition: Arc<Edition>,
}

impl FromRequestParts<Arc<App>> for Ask {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Infallible> {
        let (uri, headers) = (parts.uri.clone(), parts.headers.clone());
        let client = *parts.extensions.get().expect("the front names the client");
        Ok(Self { app: app.clone(), uri, client, headers, edition: app.edition.load_full() })
    }
}

impl Ask {
    /// Renders off the async threads, and keeps the reply for as long as the edition lasts.
    /// Requests for one address share one rendering.
    pub async fn answer(
        self,
        effort: Effort,
        render: impl FnOnce(&Self, &Catalogue) -> Result<Document, Problem> + Send + 'static,
    ) -> Result<Response, Problem> {
        let ask = Arc::new(self);
        let address = ask.uri.path_and_query().map_or("/", |address| address.as_str());
        let in_line = ask.app.turns.line_up(effort, ask.client).await?;
        let rendering = async {
            let turn = ask.app.turns.take(effort).await?;
            let (ask, span) = (ask.clone(), tracing::Span::current());
            let work = move || {
                let _request = span.enter();
                // Held to the end even if the caller hangs up, since the work goes on.
                let _turn = (in_line, turn);
                let document = render(&ask, ask.catalogue().ok_or_else(|| ask.not_ready())?)?;
                Ok(Prepared::new(document))
            };
            tokio::task::spawn_blocking(work).await.map_err(Problem::internal)?
        };
        Ok(ask.edition.replies.get_or_make(address, rendering).await?.respond(&ask.headers))
    }

    /// For what is small, and may differ at the next request.
    pub fn answer_afresh(&self, document: Document) -> Response {
        Prepared::new(document.always_revalidated()).respond(&self.headers)
    }

    pub fn catalogue(&self) -> Option<&Catalogue> {
        self.edition.catalogue.as_ref()
    }

    pub fn not_ready(&self) -> Problem {
        Problem::no_outlook_yet(&self.app.operations.load())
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

/// Declares an extractor that is axum's, but refuses with a [`Problem`].
macro_rules! refusing_with_a_problem {
    ($(#[$doc:meta])* $name:ident = $extractor:ident) => {
        $(#[$doc])*
        pub struct $name<T>(pub T);

        impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for $name<T> {
            type Rejection = Problem;

            async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
                let extracted = $extractor::from_request_parts(parts, state).await;
                extracted.map(|$extractor(value)| Self(value)).map_err(|error| {
                    let text = error.body_text();
                    Problem::bad_request(text.trim_start_matches("Failed to deserialize query string: "))
                })
            }
        }
    };
}

refusing_with_a_problem! {
    /// The parameters of the query.
    Checked = Query
}

refusing_with_a_problem! {
    /// The parameters of the path.
    Located = Path
}
