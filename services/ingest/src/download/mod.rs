//! The one way that anything is asked of a provider.

mod hosts;
mod transfer;

use std::time::Duration;

use chrono::{DateTime, Utc};
use reqwest::header::{HeaderMap, HeaderName, RETRY_AFTER};
use reqwest::{Client, RequestBuilder, Response, StatusCode, Url, redirect};

use self::hosts::Hosts;
pub(crate) use self::hosts::REQUESTS_PER_HOST;
pub(crate) use self::transfer::{Transfer, Version};
use crate::failure::Failure;

const USER_AGENT: &str =
    concat!("iod/", env!("CARGO_PKG_VERSION"), " (Indian Ocean Dipole forecast service)");

/// How long to wait for providers.
#[derive(Debug, Clone, Copy)]
pub struct RetryPolicy {
    /// Of one request, in a row and without progress.
    pub attempts: u32,
    /// Each later wait is four times as long.
    pub first_wait: Duration,
    /// A host that asks for a longer pause is left for a later pass.
    pub longest_wait: Duration,
    /// For a connection, or for its next bytes.
    pub silence: Duration,
    /// How long new SST waits for the optional feeds before it is published without them.
    pub for_optional_feeds: Duration,
}

impl Default for RetryPolicy {
    fn default() -> Self {
        Self {
            attempts: 4,
            first_wait: Duration::from_secs(2),
            longest_wait: Duration::from_secs(300),
            silence: Duration::from_secs(60),
            for_optional_feeds: Duration::from_secs(600),
        }
    }
}

impl RetryPolicy {
    /// The default, with waits that are short beside the interval between passes.
    pub(crate) fn within(interval: Duration) -> Self {
        let usual = Self::default();
        Self { first_wait: usual.first_wait.min(interval / 20), ..usual }
    }
}

pub(crate) struct Downloader {
    client: Client,
    /// Follows no redirect, because a key in a header of its own would go along to another host.
    pub keyed_client: Client,
    hosts: Hosts,
    pub retries: RetryPolicy,
}

impl Downloader {
    pub fn new(retries: RetryPolicy) -> reqwest::Result<Self> {
        let builder = || {
            let builder = Client::builder().user_agent(USER_AGENT).referer(false);
            builder.connect_timeout(retries.silence).read_timeout(retries.silence)
        };
        Ok(Self {
            client: builder().build()?,
            keyed_client: builder().redirect(redirect::Policy::none()).build()?,
            hosts: Hosts::default(),
            retries,
        })
    }

    /// Sends a request until it gets an answer that is not a temporary failure.
    pub async fn send_with_retries(
        &self,
        url: &Url,
        request: impl Fn() -> RequestBuilder,
    ) -> Result<Response, Failure> {
        let mut failures = 0;
        loop {
            let _turn = self.hosts.turn(url, self.retries.longest_wait).await?;
            match self.send(url, request()).await {
                Err(failure) => self.back_off(failure, &mut failures).await?,
                response => return response,
            }
        }
    }

    /// Sends a request once. An overloaded or faulty server is a passing failure.
    async fn send(&self, url: &Url, request: RequestBuilder) -> Result<Response, Failure> {
        let response = request.send().await?;
        let status = response.status();
        metrics::counter!("iod_provider_requests_total", "status" => status.as_str().to_owned())
            .increment(1);
        let busy = [StatusCode::TOO_MANY_REQUESTS, StatusCode::REQUEST_TIMEOUT].contains(&status);
        if !busy && !status.is_server_error() {
            return Ok(response);
        }
        // PSL's limit needs about a minute's rest, and may not say so.
        let rest = (status == StatusCode::TOO_MANY_REQUESTS).then(|| self.retries.first_wait * 30);
        if let Some(pause) = retry_after(response.headers()).or(rest) {
            self.hosts.pause(url, pause);
        }
        Err(Failure::Transient(answered(status)))
    }

    /// Waits before another attempt, or gives the failure back if there is to be none.
    async fn back_off(&self, failure: Failure, failures: &mut u32) -> Result<(), Failure> {
        *failures += 1;
        if !matches!(failure, Failure::Transient(_)) || *failures >= self.retries.attempts {
            return Err(failure);
        }
        tokio::time::sleep(self.retries.first_wait * 4u32.pow(*failures - 1)).await;
        Ok(())
    }
}

pub(crate) fn answered(status: StatusCode) -> String {
    format!("the server answered {status}")
}

fn header(headers: &HeaderMap, name: HeaderName) -> Option<String> {
    Some(headers.get(name)?.to_str().ok()?.to_owned())
}

pub(crate) fn http_date(text: &str) -> Option<DateTime<Utc>> {
    Some(DateTime::parse_from_rfc2822(text).ok()?.to_utc())
}

/// In seconds or as a date (RFC 9110, section 10.2.3).
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = header(headers, RETRY_AFTER)?;
    text.parse()
        .map(Duration::from_secs)
        .ok()
        .or_else(|| (http_date(&text)? - Utc::now()).to_std().ok())
}
