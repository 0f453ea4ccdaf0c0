//! The one shape of every error: RFC 9457 problem details.

use std::fmt::Display;

use api::reply::RunReply;
use api::write;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Problem {
    /// Always `about:blank`: the status says what kind of problem it is.
    #[schema(example = "about:blank")]
    r#type: &'static str,
    #[schema(example = "Bad Request")]
    pub title: &'static str,
    #[schema(example = 400)]
    status: u16,
    /// What was wrong, and what is allowed.
    pub detail: String,
    /// Before the first outlook, the run that is making it.
    #[serde(skip_serializing_if = "Option::is_none")]
    progress: Option<Box<RunReply>>,
    #[serde(skip)]
    retry_after: Option<u16>,
}

impl Problem {
    pub const MEDIA_TYPE: &str = "application/problem+json";

    pub fn new(status: StatusCode, detail: impl Display) -> Self {
        Self {
            r#type: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            detail: detail.to_string(),
            progress: None,
            retry_after: None,
        }
    }

    pub fn bad_request(detail: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub fn not_found(detail: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, detail)
    }

    pub fn unavailable(detail: impl Display) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, detail).retry_after(5)
    }

    /// The cause goes to the log alone.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!(%cause, "A request failed");
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "The request failed; the service's log says why.",
        )
    }

    pub fn with_progress(self, run: Option<RunReply>) -> Self {
        Self { progress: run.map(Box::new), ..self }
    }

    pub fn retry_after(self, seconds: u16) -> Self {
        Self { retry_after: Some(seconds), ..self }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).expect("it was made from a status");
        let headers =
            [(header::CONTENT_TYPE, Self::MEDIA_TYPE), (header::CACHE_CONTROL, "no-store")];
        let mut response = (status, headers, axum::Json(&self)).into_response();
        let retry = self.retry_after.map(|seconds| (header::RETRY_AFTER, seconds.into()));
        let challenge = (header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        let challenge = (status == StatusCode::UNAUTHORIZED).then_some(challenge);
        response.headers_mut().extend(retry.into_iter().chain(challenge));
        // For the pages, which turn it into HTML.
        response.extensions_mut().insert(self);
        response
    }
}

impl From<api::Error> for Problem {
    fn from(error: api::Error) -> Self {
        match error {
            api::Error::Write(write::Error::Empty) => {
                Self::not_found("No forecast passes the filters.")
            }
            api::Error::Write(_) | api::Error::Json(_) => Self::internal(error),
            _ => Self::bad_request(error),
        }
    }
}

impl From<evaluation::Error> for Problem {
    fn from(error: evaluation::Error) -> Self {
        Self::bad_request(error)
    }
}

impl From<store::Error> for Problem {
    fn from(error: store::Error) -> Self {
        match error {
            store::Error::TooManyRuns(_) => {
                Self::new(StatusCode::TOO_MANY_REQUESTS, error).retry_after(60)
            }
            store::Error::NoSnapshot => Self::unavailable(error),
            store::Error::Database(_) => {
                tracing::warn!(%error, "A request needed the database");
                Self::unavailable("The database cannot be used at the moment.")
            }
            _ => Self::internal(error),
        }
    }
}
