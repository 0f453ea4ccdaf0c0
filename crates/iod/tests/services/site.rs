//! `iod serve` on a folder of monthly files that a test changes while it runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use chrono::{NaiveDate, Utc};
use climate::{Field, Inputs, Month};
use fixtures::Style;
use local_postgres::Cluster;
use nix::sys::signal::Signal;
use serde_json::Value;
use store::Store;
use tempfile::TempDir;

use crate::process::{Process, until};
use crate::{IOD, command, get, iod, ocean};

pub fn month(text: &str) -> Month {
    text.parse().unwrap()
}

pub struct Site {
    server: Option<Process>,
    pub url: String,
    pub truth: Inputs,
    folder: TempDir,
}

impl Site {
    /// With the SST up to `last` in `sst/`, and no server yet.
    pub fn new(last: &str) -> Self {
        let folder = tempfile::tempdir_in("/tmp").unwrap();
        let site = Self { server: None, url: String::new(), truth: ocean().everything(), folder };
        ["sst", "tmp"].iter().for_each(|name| fs::create_dir(site.path(name)).unwrap());
        let months = site.truth.sst.field.months().filter(|own| *own <= month(last));
        months.for_each(|month| site.put_true(&month.to_string()));
        site
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub fn file_of(&self, month: &str) -> PathBuf {
        self.path(&format!("sst/ersst.v5.{}.nc", month.replace('-', "")))
    }

    /// Replaces a file in one step, as a careful copy does.
    pub fn write(&self, path: &Path, bytes: impl AsRef<[u8]>) {
        fs::write(self.path("draft"), bytes).unwrap();
        fs::rename(self.path("draft"), path).unwrap();
    }

    pub fn true_map(&self, of: &str) -> Vec<f32> {
        self.truth.sst.field.get(month(of)).unwrap().to_vec()
    }

    pub fn put_true(&self, month: &str) {
        self.put(month, self.true_map(month));
    }

    pub fn put(&self, of: &str, map: Vec<f32>) {
        let mut field = Field::new("", self.truth.sst.field.grid().clone());
        field.insert(month(of), map);
        self.write(&self.file_of(of), Style::ersst("v5", &field, month(of)).bytes());
    }

    /// Stops any server that is running, and starts one that looks at its sources each second.
    pub async fn serve(&mut self, options: &str) {
        self.stop();
        let serve = format!("serve --listen 127.0.0.1:0 --data-dir . --poll-every 1s {options}");
        let mut command = command(IOD, self.folder(), &serve);
        command
            .env("IOD_METHOD", "damped-persistence")
            .env("IOD_PREDICTAND", "dmi")
            .env("IOD_MEMBERS", "4")
            .env("TMPDIR", self.path("tmp"));
        if self.path("date").exists() {
            let library =
                Command::new("faketime").args(["-m", "now", "printenv", "LD_PRELOAD"]).output();
            let library =
                String::from_utf8(library.expect("faketime is installed").stdout).unwrap();
            command
                .env("LD_PRELOAD", library.trim())
                .env("FAKETIME_TIMESTAMP_FILE", self.path("date"));
            command.envs([
                ("FAKETIME_CACHE_DURATION", "1"),
                ("FAKETIME_DONT_FAKE_MONOTONIC", "1"),
                ("NO_FAKE_STAT", "1"),
            ]);
        }
        self.url = self.server.insert(Process::start(&mut command)).site().await;
    }

    /// Sets the clock of the server, which then runs on. Call it once before the server starts.
    pub fn set_date(&self, date: &str) {
        let days = date.parse::<NaiveDate>().unwrap() - Utc::now().date_naive();
        self.write(&self.path("date"), format!("{:+}d", days.num_days()));
    }

    /// For a fault that only the database can have.
    pub async fn run_sql(&self, statements: &'static str) {
        let store = Store::connect(&Cluster::running_in(self.folder()).unwrap()).unwrap();
        sqlx::raw_sql(statements).execute(store.pool()).await.unwrap();
    }

    pub async fn post(&self, path: &str, json: &'static str) -> Value {
        let request = reqwest::Client::builder()
            .no_proxy()
            .build()
            .unwrap()
            .post(format!("{}{path}", self.url));
        let request = request.bearer_auth("secret").header("content-type", "application/json");
        request.body(json).send().await.unwrap().json().await.unwrap()
    }

    pub fn stop(&mut self) {
        if let Some(mut server) = self.server.take() {
            assert!(server.stop(Signal::SIGTERM).success());
        }
    }

    /// An operator's command.
    pub fn operate(&self, arguments: &str) -> Result<String, String> {
        iod(self.folder(), &format!("{arguments} --data-dir ."))
    }

    pub async fn text(&self, path: &str) -> String {
        get(&format!("{}{path}", self.url)).await.1
    }

    pub async fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.text(path).await).unwrap()
    }

    /// The reply, once it is as wanted.
    pub async fn wait_for(&self, path: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        until(async || Some(self.json(path).await).filter(&wanted)).await
    }

    pub async fn outlook(&self, init: &str, revision: u32) -> Value {
        self.wait_for("/v1/outlook", |now| now["init"] == init && now["revision"] == revision).await
    }

    /// Waits until a source's error has these words, or with none until it has no error.
    pub async fn source_error(&self, name: &str, words: Option<&str>) {
        let as_wanted = |reply: &Value| {
            let error = named(&reply["sources"], name).map(|source| source["last_error"].as_str());
            match (error, words) {
                (Some(Some(error)), Some(words)) => error.contains(words),
                (Some(None), None) => true,
                _ => false,
            }
        };
        self.wait_for("/v1/sources", as_wanted).await;
    }

    /// Waits until whatever the files now call for has been computed and is served.
    pub async fn settle(&self) {
        for _pass in 0..3 {
            let last_pass = |reply: &Value| reply["sources"][0]["last_attempt"].clone();
            let before = last_pass(&self.json("/v1/sources").await);
            self.wait_for("/v1/sources", |reply| last_pass(reply) != before).await;
        }
        let ended = |run: &Value| !run["finished_at"].is_null();
        self.wait_for("/v1/runs", |reply| reply["runs"].as_array().unwrap().iter().all(ended))
            .await;
    }
}

pub fn named<'a>(list: &'a Value, name: &str) -> Option<&'a Value> {
    list.as_array()?.iter().find(|entry| entry["name"] == name)
}
