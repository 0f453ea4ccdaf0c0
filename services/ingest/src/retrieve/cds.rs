//! The Copernicus Climate Data Store: submit a job, wait for it, and download its result.

use std::path::Path;
use std::time::Duration;

use readers::Quantity;
use reqwest::header::HeaderValue;
use reqwest::{Method, StatusCode};
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::download::{Downloader, Transfer, Version, answered};
use crate::failure::Failure;
use crate::feed::{Feed, Item};

const LONGEST_POLL: Duration = Duration::from_secs(120);
const LONGEST_QUEUE: Duration = Duration::from_secs(3 * 3600);
const REPLY_BYTES: usize = 1_000_000;
const LONGEST_DETAIL: usize = 300;

struct Api<'a> {
    downloader: &'a Downloader,
    feed: &'a Feed,
    dataset: &'a str,
}

pub(crate) async fn verify_key(
    downloader: &Downloader,
    feed: &Feed,
    dataset: &str,
) -> Result<(), Failure> {
    let api = Api { downloader, feed, dataset };
    api.call(Method::POST, "profiles/v1/account/verification/pat", None).await.map(drop)
}

pub(super) async fn get(
    downloader: &Downloader,
    feed: &Feed,
    dataset: &str,
    item: &Item,
    to: &Path,
) -> Result<Version, Failure> {
    let api = Api { downloader, feed, dataset };
    let months = item.months.start().through(*item.months.end());
    let levels = feed.inputs.iter().filter_map(|input| Quantity::of(input).1);
    let request = json!({"inputs": {
        "product_type": ["monthly_averaged_reanalysis"],
        "variable": ["geopotential"],
        "pressure_level": levels.map(|hpa| hpa.to_string()).collect::<Vec<_>>(),
        "year": [item.months.start().year().to_string()],
        "month": months.map(|m| format!("{:02}", m.calendar().number())).collect::<Vec<_>>(),
        "time": ["00:00"],
        "grid": [2.5, 2.5],
        "data_format": "netcdf",
        "download_format": "unarchived",
    }});
    let submit = format!("retrieve/v1/processes/{dataset}/execution");
    let job = api.call(Method::POST, &submit, Some(&request)).await?;
    // The address is built here, not taken from the reply's links, so the key stays on this host.
    let is_id = |id: &&str| id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let id = job["jobID"].as_str().filter(is_id).ok_or_else(|| unexpected("a job"))?;
    let job = format!("retrieve/v1/jobs/{id}");
    let outcome = api.download_result(&job, to).await;
    if let Err(failure) = api.call(Method::DELETE, &job, None).await {
        tracing::debug!(%failure, "Could not delete a finished job");
    }
    outcome.map(|()| Version::default())
}

impl Api<'_> {
    async fn download_result(&self, job: &str, to: &Path) -> Result<(), Failure> {
        let (mut wait, deadline) =
            (self.downloader.retries.first_wait, Instant::now() + LONGEST_QUEUE);
        while let Some("accepted" | "running") =
            self.call(Method::GET, job, None).await?["status"].as_str()
        {
            if Instant::now() > deadline {
                return Err(Failure::Transient(
                    "its job is still queued after three hours".to_owned(),
                ));
            }
            tokio::time::sleep(wait).await;
            wait = wait.mul_f32(1.5).min(LONGEST_POLL);
        }
        // For a job that failed, this is refused with the reason.
        let results = format!("{job}/results");
        let asset = self.call(Method::GET, &results, None).await?["asset"]["value"].take();
        let url = asset["href"].as_str().and_then(|href| self.feed.url(&results).join(href).ok());
        self.downloader.get(&Transfer::of(url.ok_or_else(|| unexpected("a result"))?), to).await?;
        let received = tokio::fs::metadata(to).await?.len();
        match asset["file:size"].as_u64().filter(|size| *size != received) {
            Some(size) => Err(Failure::Transient(format!(
                "did not arrive whole: {received} bytes came of {size}"
            ))),
            None => Ok(()),
        }
    }

    async fn call(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
    ) -> Result<Value, Failure> {
        let key = &self.feed.key.as_ref().expect("the settings require a key").0;
        let mut token = HeaderValue::from_str(key).expect("the settings allow only visible ASCII");
        token.set_sensitive(true);
        let url = self.feed.url(path);
        let request = || {
            let request = self.downloader.keyed_client.request(method.clone(), url.clone());
            body.into_iter()
                .fold(request.header("PRIVATE-TOKEN", token.clone()), |r, body| r.json(body))
        };
        let mut response = self.downloader.send_with_retries(&url, request).await?;
        let (status, mut bytes) = (response.status(), Vec::new());
        while bytes.len() < REPLY_BYTES
            && let Some(chunk) = response.chunk().await?
        {
            bytes.extend(chunk);
        }
        let reply: Option<Value> = serde_json::from_slice(&bytes).ok();
        if status.is_success() {
            return reply.ok_or_else(|| unexpected("JSON"));
        }
        let reply = reply.unwrap_or_default();
        let words: Vec<&str> =
            ["title", "detail", "traceback"].iter().filter_map(|at| reply[at].as_str()).collect();
        // A server may quote the key that it refuses.
        let detail: String =
            words.join(": ").replace(key, "[hidden]").chars().take(LONGEST_DETAIL).collect();
        let message = format!("{} ({detail})", answered(status));
        Err(match status {
            StatusCode::FORBIDDEN if detail.contains("licence") => Failure::Denied(format!(
                "{message}; accept the licence at \
                 https://cds.climate.copernicus.eu/datasets/{}?tab=download#manage-licences",
                self.dataset
            )),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Failure::Denied(message),
            _ => Failure::Permanent(message),
        })
    }
}

fn unexpected(what: &str) -> Failure {
    Failure::Permanent(format!("the server's reply is not {what}"))
}
