//! Two years, month by month, against providers that misbehave in every way that has been seen.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use climate::{Baseline, Field, IndexSettings, Inputs, Month, Predictand};
use fixtures::Fault;
use iod_ingest::Ingest;
use runtime::Shutdown;
use store::RunState;

use crate::{Bench, assert_true_to, changed, day, month, ocean, parse};

const MODEL: &str = "CFSv2";
/// GRIB's packing keeps sixteenths of a metre.
const PACKED: f32 = 0.04;

struct Replay {
    bench: Bench,
    ingest: Ingest,
    truth: Inputs,
    ssh: Field,
    /// The truth as the provider has it now, revisions included.
    sst: Field,
}

impl Replay {
    fn put_heights(&self, month: Month) -> String {
        self.bench.server.put_core(&self.truth.fields["z850"], &self.truth.fields["z200"], month)
    }

    /// A start's folder, with the hindcasts of its calendar month.
    fn put_forecasts(&self, issue: Month) {
        for start in (2004..=issue.year()).map(|year| issue.calendar().of(year)) {
            let gradients: Vec<f64> = self.truth.coupled["Alpha"][&(start - 1)]
                .iter()
                .map(|(_, value)| value / 4.0)
                .collect();
            self.bench.server.put_nmme(MODEL, issue, start, &gradients);
        }
    }

    fn put_published_index(&self, last: Month) {
        let mut gradient = self.truth.sst.index(Predictand::DMI);
        gradient.retain(|month| month <= last);
        let baseline = Baseline::fit(&gradient, IndexSettings::default()).unwrap();
        self.bench.server.put_cpc_dmi(&baseline.anomalies(&gradient));
    }

    fn revise(&mut self, month: Month, by: f32) {
        let revised = changed(&self.truth.sst.field, |value| value + by * (value - 20.0));
        self.sst.insert(month, revised.get(month).unwrap().to_vec());
        self.bench.server.put_ersst(&self.sst, month);
    }

    /// Makes a pass, and waits for the outlook that it calls for.
    async fn pass(&self, now: DateTime<Utc>) {
        assert!(self.ingest.pass(now).await.unwrap().is_caught_up());
        let store = &self.bench.store;
        let snapshot = store.newest_snapshot().await.unwrap().unwrap().id;
        loop {
            match store.outlook_run().await.unwrap().filter(|run| run.snapshot == snapshot) {
                Some(run) if !run.state.is_unfinished() => {
                    return assert_eq!((run.state, run.error), (RunState::Done, None));
                }
                _ => tokio::time::sleep(Duration::from_millis(20)).await,
            }
        }
    }

    async fn newest_issue(&self) -> (Month, u32) {
        let issue = self.bench.store.newest_outlook(Predictand::DMI).await.unwrap().unwrap().issue;
        (issue.init, issue.revision)
    }

    async fn revisions_of(&self, month: &str) -> i64 {
        let query =
            sqlx::query_scalar("select count(*) from frames where input = 'sst' and month = $1");
        query.bind(month).fetch_one(self.bench.store.pool()).await.unwrap()
    }

    /// On the 4th the SST of the month before appears.
    async fn early_in(&mut self, this: Month) {
        let (server, init, now) = (&self.bench.server, this - 1, day(this, 4));
        server.set_time(now);
        let path = server.put_ersst(&self.sst, init);
        let faults = match init.to_string().as_str() {
            "2021-02" => vec![Fault::TooManyRequests("0".into())],
            "2021-03" => vec![Fault::Status(500); 4],
            "2021-04" => vec![Fault::Cut],
            "2021-05" => vec![Fault::Page],
            _ => vec![],
        };
        let outlasts_the_pass = faults.len() == 4 || faults == [Fault::Page];
        server.fail(&path, faults);
        self.pass(now).await;
        if outlasts_the_pass {
            self.bench
                .assert_failing(
                    "ersst-v6",
                    if init == month("2021-03") { "500" } else { "a web page" },
                )
                .await;
            assert_eq!(
                self.newest_issue().await.0,
                init - 1,
                "no older month passes for the new one"
            );
            self.pass(now + TimeDelta::hours(1)).await;
        }
        assert_eq!(self.newest_issue().await, (init, 1));
        assert_eq!(self.bench.source("ersst-v6").await.error, None);
    }

    /// By the 28th the optional feeds are due.
    async fn late_in(&mut self, this: Month) {
        let (init, now) = (this - 1, day(this, 28));
        self.bench.server.set_time(now);
        let frozen = (month("2021-09")..=month("2021-10")).contains(&init);
        if !frozen {
            self.put_published_index(init);
        }
        self.put_forecasts(this);
        let index = self.put_heights(init).replace(".grb", ".idx");
        let lost_index = (init == month("2022-03")).then(|| self.bench.server.remove(&index));
        if init != month("2022-01") {
            self.bench.server.put_godas(&self.ssh, init);
        }
        match init.to_string().as_str() {
            "2021-07" => self.revise(month("2021-06"), 0.05),
            "2021-08" => self.revise(month("2021-06"), 0.0),
            _ => {}
        }
        self.pass(now).await;
        assert_eq!(self.newest_issue().await, (init, 2), "late inputs revise the outlook");

        let states = self.bench.store.sources().await.unwrap();
        let failing: Vec<_> = states
            .iter()
            .filter_map(|state| Some(format!("{}: {}", state.name, state.error.as_ref()?)))
            .collect();
        let expected = match init.to_string().as_str() {
            _ if frozen => {
                vec![format!("cpc-dmi: overdue: its data end with 2021-08, and {init} is due")]
            }
            "2022-01" => {
                vec!["godas: overdue: its data end with 2021-12, and 2022-01 is due".to_owned()]
            }
            "2022-03" => vec!["core: pgb.202203.grb: its index: is not at the provider".to_owned()],
            _ => vec![],
        };
        assert_eq!(failing, expected, "in {this}");
        if let Some(bytes) = lost_index {
            self.bench.server.put(&index, bytes);
            self.pass(now + TimeDelta::hours(2)).await;
            assert_eq!(self.bench.source("core").await.newest, Some(init));
            assert_eq!(self.newest_issue().await, (init, 2), "revisions come at most daily");
        }
        if init == month("2021-07") {
            assert_true_to(&self.bench.inputs().await.sst.field, &self.sst, 0.0);
        }
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn two_years_give_an_outlook_a_month_and_every_fault_heals_unaided() {
    let (bench, truth, last_known) = (Bench::new().await, ocean(2022), month("2020-12"));
    let ingest =
        bench.ingest(&format!("--feeds ersst-v6,core,godas,nmme,cpc-dmi --nmme-models {MODEL}"));
    let ssh = changed(&truth.fields["z850"], |height| (height - 1490.0) / 100.0);
    let mut replay = Replay { bench, ingest, sst: truth.sst.field.clone(), truth, ssh };
    let (shutdown, store) = (Shutdown::new(), replay.bench.store.clone());
    let predictor = tokio::spawn(predictor::run(
        store.clone(),
        parse("--method persistence --predictand dmi --no-backfill"),
        shutdown.clone(),
    ));
    let trainer = tokio::spawn(trainer::run(store.clone(), parse(""), shutdown.clone()));

    replay.bench.server.set_time(day(last_known + 1, 20));
    replay.bench.put_history(&replay.sst, last_known);
    for month in month("2003-01").through(last_known) {
        replay.put_heights(month);
        if month.calendar().number() == 12 {
            replay.bench.server.put_godas(&replay.ssh, month);
        }
    }
    replay.put_forecasts(last_known + 1);
    replay.put_published_index(last_known);
    replay.pass(day(last_known + 1, 20)).await;
    for this in (last_known + 2).through(last_known + 25) {
        replay.early_in(this).await;
        replay.late_in(this).await;
    }
    shutdown.cancel();
    predictor.await.unwrap().unwrap();
    trainer.await.unwrap().unwrap();

    let issues =
        store.outlooks_after(0).await.unwrap().into_iter().map(|published| published.issue);
    let firsts: Vec<_> = issues
        .filter(|issue| issue.revision == 1)
        .map(|issue| (issue.init, issue.retrospective))
        .collect();
    assert_eq!(
        firsts,
        last_known.through(last_known + 24).map(|init| (init, false)).collect::<Vec<_>>()
    );
    let held = replay.bench.inputs().await;
    assert_true_to(&held.sst.field, &replay.truth.sst.field, 0.0);
    assert_true_to(&held.fields["ssh"], &replay.ssh, 0.0);
    assert_true_to(&held.fields["z850"], &replay.truth.fields["z850"], PACKED);
    assert_true_to(&held.fields["z200"], &replay.truth.fields["z200"], PACKED);
    // Four whole fields, and the one month that was revised and then reverted: nothing else, ever.
    assert!(held.predictor_fields().all(|(_, field)| field.months().count() == 240));
    assert_eq!(
        (replay.bench.counts().await.0, replay.revisions_of("2021-06").await),
        (4 * 240 + 2, 3)
    );
    for (init, forecast) in &held.coupled[MODEL] {
        let mut pairs = forecast.iter().zip(replay.truth.coupled["Alpha"][init].iter());
        assert!(
            pairs.all(|(held, truth)| held.0 == truth.0 && (held.1 - truth.1 / 4.0).abs() < 1e-3)
        );
    }
    assert_eq!(held.coupled[MODEL].len(), 19 * 12 + 1);
    assert!(
        replay.bench.source("cpc-dmi").await.note.unwrap().contains("correlates with it at 1.000")
    );
}
