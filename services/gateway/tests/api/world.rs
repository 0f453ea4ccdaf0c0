//! A gateway on a database whose runs the test takes through their steps, so that it can look at
//! every state in between.

use std::time::Duration;

use chrono::{Datelike, Utc};
use climate::{Inputs, Month, Predictand, Years};
use iod_gateway::Settings;
use pipeline::{Method, ObservedIndex, Plan, Run};
use reqwest::{Client, RequestBuilder, Response};
use runtime::Shutdown;
use serde_json::{Value, json};
use simulation::Ocean;
use store::testing::TestDatabase;
use store::{Cycle, CyclePlans, PlannedRun, Purpose, RunState, Store};
use tokio::net::TcpListener;

pub fn last_month() -> Month {
    let today = Utc::now();
    Month::new(today.year(), today.month()).unwrap() - 1
}

/// The simulated ocean from thirty years ago.
pub fn ocean_until(newest: Month) -> Inputs {
    let years = Years::new(last_month().year() - 30, last_month().year());
    Ocean { years, ..Ocean::default() }.sst_only().only(|month| month <= newest)
}

pub fn settings() -> pipeline::Settings {
    pipeline::Settings { members: 2, ..Default::default() }
}

pub struct World {
    pub store: Store,
    pub url: String,
    pub database_url: String,
    client: Client,
}

impl World {
    /// It is served until the test's runtime ends.
    pub async fn new(settings: Settings) -> Self {
        let TestDatabase { store, url: database_url } = TestDatabase::new().await;
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let own = Store::connect(&database_url).unwrap();
        tokio::spawn(iod_gateway::serve(listener, own, settings, Shutdown::new()));
        Self { store, url, database_url, client: Client::builder().no_proxy().build().unwrap() }
    }

    /// With an outlook by `ridge` from last month.
    pub async fn published(settings: Settings) -> Self {
        let world = Self::new(settings).await;
        world.plan(&ocean_until(last_month()), Method::RIDGE, Vec::new()).await;
        world.work().await;
        world
    }

    /// Stores the data, and plans their outlook and the `backfills`.
    pub async fn plan(&self, inputs: &Inputs, method: Method, backfills: Vec<Plan>) {
        let manifest = self.store.put_inputs(inputs).await.unwrap();
        let snapshot = self.store.start_cycle(&manifest, false).await.unwrap();
        let outlook =
            Plan::outlook(inputs, settings(), method.clone(), None).unwrap().with_baselines();
        let plans = [(Purpose::Outlook, outlook)]
            .into_iter()
            .chain(backfills.into_iter().map(|p| (Purpose::Backfill, p)));
        let runs = plans
            .map(|(purpose, plan)| PlannedRun { purpose, edition: json!(plan), plan })
            .collect();
        let observed = vec![ObservedIndex::new(inputs, Predictand::DMI, settings().index).unwrap()];
        let cycle =
            Cycle { snapshot, predictands: vec![Predictand::DMI], method, settings: settings() };
        self.store.plan_cycle(&CyclePlans { cycle, observed, runs }).await.unwrap();
    }

    /// Finishes the run whose turn it is, if any, and waits until the gateway has seen that.
    pub async fn work_once(&self) -> Option<()> {
        let store = &self.store;
        let record = store
            .unfinished_runs()
            .await
            .unwrap()
            .into_iter()
            .find(|run| run.state == RunState::Running)?;
        let run =
            Run::new(&store.load_snapshot(record.snapshot).await.unwrap(), record.plan).unwrap();
        store.save_folds(record.id, run.folds()).await.unwrap();
        for init in run.folds() {
            let screened = run.screen(*init).unwrap();
            store.save_screened(record.id, &screened).await.unwrap();
            store.save_fitted(record.id, &run.fit(&screened).unwrap()).await.unwrap();
        }
        let (screened, fitted) = store.fitted_folds(record.id).await.unwrap();
        let (publication, surveys) =
            (run.publish(&fitted).unwrap_or_default(), run.survey(&screened).unwrap());
        store.publish(record.id, &publication, &fitted, &surveys).await.unwrap();
        let is_done = |run: &Value| run["id"] == record.id && run["state"] == "done";
        self.until("/v1/runs", |list| {
            list["runs"].as_array().is_some_and(|runs| runs.iter().any(is_done))
        })
        .await;
        Some(())
    }

    pub async fn work(&self) {
        while self.work_once().await.is_some() {}
    }

    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        self.client.request(method.parse().unwrap(), format!("{}{path}", self.url))
    }

    pub async fn get(&self, path: &str) -> Response {
        self.request("GET", path).send().await.unwrap()
    }

    pub async fn text(&self, path: &str) -> String {
        let response = self.get(path).await;
        let (status, text) = (response.status(), response.text().await.unwrap());
        assert_eq!(status, 200, "{path}: {text}");
        text
    }

    pub async fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.text(path).await).unwrap()
    }

    /// The limit only keeps a broken test from hanging.
    pub async fn until(&self, path: &str, holds: impl Fn(&Value) -> bool) -> Value {
        for _ in 0..3000 {
            let reply = self.get(path).await.json().await.unwrap();
            if holds(&reply) {
                return reply;
            }
            tokio::time::sleep(Duration::from_millis(40)).await;
        }
        panic!("{path} never became what was expected");
    }
}

pub async fn assert_problem(response: Response, status: u16, mentions: &str) {
    let (url, given) = (response.url().clone(), response.status());
    assert_eq!(response.headers()["content-type"], "application/problem+json", "{url}");
    let problem: Value = response.json().await.unwrap();
    assert_eq!((given.as_u16(), &problem["status"]), (status, &json!(status)), "{url}: {problem}");
    assert!(problem["detail"].as_str().unwrap().contains(mentions), "{url}: {problem}");
}
