//! Replies that are encoded, compressed and tagged once, and then sent any number of times.

use std::io::Write;

use api::{Format, Reply};
use axum::body::Body;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::response::Response;
use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use super::Problem;

/// Pages run no script and load nothing from elsewhere.
const CONTENT_POLICY: &str =
    "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'";

pub struct Document {
    body: Vec<u8>,
    headers: HeaderMap,
}

impl Document {
    pub fn new(media_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        let document = Self { body: body.into(), headers: HeaderMap::new() };
        document
            .with(header::CONTENT_TYPE, media_type)
            .with(header::CACHE_CONTROL, "public, max-age=60")
    }

    pub fn of(reply: &impl Reply, format: Format) -> Result<Self, Problem> {
        Ok(Self::new(format.media_type(), reply.encode(format)?))
    }

    /// A page, or a part of one.
    pub fn for_browsers(media_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self::new(media_type, body)
            .with(header::CONTENT_SECURITY_POLICY, CONTENT_POLICY)
            .always_revalidated()
    }

    pub fn always_revalidated(self) -> Self {
        self.with(header::CACHE_CONTROL, "no-cache")
    }

    pub fn with(mut self, name: HeaderName, value: &'static str) -> Self {
        self.headers.insert(name, HeaderValue::from_static(value));
        self
    }

    /// A value that no header can hold is left out.
    pub fn with_text(mut self, name: HeaderName, value: Option<String>) -> Self {
        self.headers.extend(value.and_then(|value| Some((name, value.parse().ok()?))));
        self
    }
}

pub struct Prepared {
    /// In quotes, without the `W/` that marks it as the same for both encodings.
    tag: String,
    plain: (HeaderMap, Bytes),
    gzipped: (HeaderMap, Bytes),
}

impl Prepared {
    pub fn new(document: Document) -> Self {
        let hash = Sha256::digest(&document.body);
        let tag = format!(
            "\"{}\"",
            hash[..12].iter().map(|byte| format!("{byte:02x}")).collect::<String>()
        );
        let document = document.with_text(header::ETAG, Some(format!("W/{tag}")));
        let Document { body, headers } = document.with(header::VARY, "accept-encoding");

        let mut encoder =
            GzEncoder::new(Vec::with_capacity(body.len() / 2), Compression::default());
        let gzipped = encoder
            .write_all(&body)
            .and_then(|()| encoder.finish())
            .expect("memory takes any write");
        let mut gzip_headers = headers.clone();
        gzip_headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        Self { tag, plain: (headers, body.into()), gzipped: (gzip_headers, gzipped.into()) }
    }

    pub fn size(&self) -> usize {
        self.plain.1.len() + self.gzipped.1.len()
    }

    pub fn respond(&self, request: &HeaderMap) -> Response {
        let mut known = items(request, header::IF_NONE_MATCH);
        let unchanged = known.any(|tag| tag == "*" || tag.trim_start_matches("W/") == self.tag);
        let gzip = !unchanged && items(request, header::ACCEPT_ENCODING).any(is_gzip);
        let (headers, body) = if gzip { &self.gzipped } else { &self.plain };
        let mut response =
            Response::new(if unchanged { Body::empty() } else { body.clone().into() });
        *response.headers_mut() = headers.clone();
        if unchanged {
            *response.status_mut() = StatusCode::NOT_MODIFIED;
        }
        response
    }
}

/// The parts of a header that is a list.
fn items(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lists = headers.get_all(name).into_iter().filter_map(|list| list.to_str().ok());
    lists.flat_map(|list| list.split(',')).map(str::trim)
}

/// A weight of zero refuses the encoding.
fn is_gzip(encoding: &str) -> bool {
    let (name, weight) = encoding.split_once(';').unwrap_or((encoding, "q=1"));
    let weight = weight.split_once('=').and_then(|(_, weight)| weight.trim().parse().ok());
    name.trim().eq_ignore_ascii_case("gzip") && weight.is_some_and(|weight: f32| weight > 0.0)
}
