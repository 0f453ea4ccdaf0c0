//! The predictor and the trainer together, on a real Postgres.

mod workers;

use climate::{Inputs, Predictand, Years};
use pipeline::{Method, Plan, Protocol, Run};
use simulation::Ocean;
use store::testing::TestDatabase;
use store::{Purpose, RunState};
use workers::{Workers, ingest, settings, until};

fn ocean(first_year: i32) -> Ocean {
    Ocean { years: Years::new(first_year, 2015), spacing: 10.0, ..Ocean::default() }
}

fn up_to(inputs: &Inputs, last: &str) -> Inputs {
    inputs.only(|month| month <= last.parse().unwrap())
}

#[tokio::test(flavor = "multi_thread")]
async fn the_outlook_has_the_bits_of_a_direct_run_and_a_restart_trains_nothing() {
    let database = TestDatabase::new().await;
    let (store, inputs) = (&database.store, ocean(1990).everything());
    let settings = settings(Method::default());
    let workers = Workers::start(&database, &settings, 2);
    ingest(store, &inputs).await;
    let published = until(async || store.newest_outlook(Predictand::DMI).await.unwrap()).await;
    workers.stop().await;

    let plan =
        Plan::outlook(&inputs, settings.forecast.settings(), Method::default(), None).unwrap();
    let run = Run::new(&inputs, plan).unwrap();
    assert_eq!(
        published.outlook,
        run.outlook(run.plan().main(), &run.execute(|| ()).unwrap()).unwrap()
    );
    assert!(!published.issue.retrospective && !published.issue.sample);
    assert_eq!(store.survey_list().await.unwrap().len(), climate::LEADS);
    let (init, target, id) = store.survey_list().await.unwrap()[0];
    assert_eq!(store.survey(id, init, target).await.unwrap().unwrap().fields[0].name, "sst");

    let (runs, counter) =
        (store.recent_runs(9).await.unwrap(), store.change_counter().await.unwrap());
    let workers = Workers::start(&database, &settings, 1);
    ingest(store, &inputs).await;
    until(async || (store.change_counter().await.unwrap() > counter).then_some(())).await;
    workers.stop().await;
    assert_eq!(store.recent_runs(9).await.unwrap(), runs);

    let mut other = settings.clone();
    other.forecast.index.detrend = true;
    let refusal = predictor::run(store.clone(), other, Default::default()).await.unwrap_err();
    assert!(refusal.to_string().contains("cannot also hold that of --detrend"), "{refusal}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_newer_snapshot_supersedes_an_unfinished_outlook() {
    let database = TestDatabase::new().await;
    let (store, inputs) = (&database.store, ocean(1995).sst_only());
    let settings = settings(Method::PERSISTENCE);
    let predictor = Workers::start(&database, &settings, 0);
    ingest(store, &up_to(&inputs, "2015-06")).await;
    let old =
        until(async || store.outlook_run().await.unwrap().filter(|run| run.screened > 0)).await;
    ingest(store, &up_to(&inputs, "2015-07")).await;
    until(async || store.outlook_run().await.unwrap().filter(|run| run.id > old.id)).await;
    predictor.stop().await;

    let workers = Workers::start(&database, &settings, 1);
    until(async || store.newest_outlook(Predictand::DMI).await.unwrap()).await;
    workers.stop().await;
    assert_eq!(store.run(old.id).await.unwrap().unwrap().state, RunState::Superseded);
    let archive = store.outlooks_after(0).await.unwrap();
    assert_eq!(Vec::from_iter(archive.iter().map(|p| p.issue.init.to_string())), ["2015-07"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn too_few_years_are_reported_and_more_data_put_it_right() {
    let database = TestDatabase::new().await;
    let store = &database.store;
    let workers = Workers::start(&database, &settings(Method::PERSISTENCE), 1);
    ingest(store, &ocean(2008).sst_only()).await;
    let error = until(async || store.outlook_run().await.unwrap()?.error).await;
    assert!(error.starts_with("too few years"), "{error}");
    ingest(store, &ocean(1995).sst_only()).await;
    until(async || store.newest_outlook(Predictand::DMI).await.unwrap()).await;
    workers.stop().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_backfill_follows_the_outlook_resumes_and_is_not_repeated() {
    let database = TestDatabase::new().await;
    let (store, inputs) = (&database.store, ocean(1997).sst_only());
    let mut settings = settings(Method::PERSISTENCE);
    (settings.no_backfill, settings.forecast.members) = (false, 2);
    let workers = Workers::start(&database, &settings, 1);
    ingest(store, &up_to(&inputs, "2015-03")).await;
    until(async || store.run(4).await.unwrap().filter(|run| run.fitted > 0)).await;
    workers.stop().await;

    let workers = Workers::start(&database, &settings, 1);
    let idle = async || store.unfinished_runs().await.unwrap().is_empty().then_some(());
    until(idle).await;
    let mut runs = store.recent_runs(99).await.unwrap();
    let outlook = runs.pop().unwrap();
    assert_eq!(runs.len(), 1 + 11 + 4 * 3);
    for run in &runs {
        assert_eq!((run.state, &run.error), (RunState::Done, &None));
        assert!(run.started_at >= outlook.finished_at);
    }
    let sets = store.hindcast_sets().await.unwrap();
    let months = |method: Method, protocol| {
        sets.iter().filter(|set| set.method == method && set.protocol == protocol).count()
    };
    assert_eq!(months(Method::PERSISTENCE, Protocol::Nested), 12);
    for protocol in [Protocol::Nested, Protocol::Paper] {
        assert_eq!((months(Method::PAPER, protocol), months(Method::SCREENED, protocol)), (3, 3));
    }
    let march = "2015-03".parse().unwrap();
    assert!(
        store.outlook(Predictand::DMI, Some(&Method::PAPER), march, None).await.unwrap().is_some()
    );
    assert_eq!(
        store.newest_outlook(Predictand::DMI).await.unwrap().unwrap().issue.method,
        Method::PERSISTENCE
    );

    for month in ["2015-05", "2015-06"] {
        ingest(store, &up_to(&inputs, month)).await;
        until(async || {
            store.outlook(Predictand::DMI, None, month.parse().unwrap(), None).await.unwrap()
        })
        .await;
    }
    workers.stop().await;
    let later = store.recent_runs(99).await.unwrap().into_iter().filter(|run| run.id > runs[0].id);
    // Only the month of the outlook before is computed again, with every input.
    let purposes = Vec::from_iter(later.map(|run| run.purpose));
    assert_eq!(purposes, [Purpose::Backfill, Purpose::Outlook].repeat(2));
}
