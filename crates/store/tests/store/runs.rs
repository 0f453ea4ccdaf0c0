//! Runs taken through their steps by hand, as the workers would.

use climate::{Inputs, Predictand};
use iod_store::testing::TestDatabase;
use iod_store::{Cycle, CyclePlans, Error, Job, PlannedRun, Purpose, RunId, RunState, Step, Store};
use pipeline::{Method, Outlook, Plan, Run, Settings};

use crate::ocean;

fn outlook_plan(inputs: &Inputs) -> Plan {
    Plan::outlook(inputs, Settings::default(), Method::PERSISTENCE, None).unwrap()
}

/// Plans an outlook and one backfill from `inputs`, and gives the outlook's run.
async fn cycle(store: &Store, inputs: &Inputs) -> RunId {
    let snapshot =
        store.start_cycle(&store.put_inputs(inputs).await.unwrap(), false).await.unwrap();
    let plan = outlook_plan(inputs);
    let (method, settings) = (plan.method.clone(), plan.settings);
    let backfill = Plan { inits: "6".parse().unwrap(), issue: None, ..plan.clone() };
    let runs = vec![
        PlannedRun { purpose: Purpose::Outlook, plan, edition: "December".into() },
        PlannedRun { purpose: Purpose::Backfill, plan: backfill, edition: "June".into() },
    ];
    let cycle = Cycle { snapshot, predictands: vec![Predictand::DMI], method, settings };
    store.plan_cycle(&CyclePlans { cycle, observed: Vec::new(), runs }).await.unwrap();
    store.outlook_run().await.unwrap().unwrap().id
}

/// Stores the result of every step twice.
async fn work(store: &Store, id: RunId) -> Option<Outlook> {
    let record = store.run(id).await.unwrap().unwrap();
    let run = Run::new(&store.load_snapshot(record.snapshot).await.unwrap(), record.plan).unwrap();
    for _ in 0..2 {
        store.save_folds(id, run.folds()).await.unwrap();
        for init in run.folds() {
            let screened = run.screen(*init).unwrap();
            store.save_screened(id, &screened).await.unwrap();
            store.save_fitted(id, &run.fit(&screened).unwrap()).await.unwrap();
        }
    }
    let (_, fitted) = store.fitted_folds(id).await.unwrap();
    let mut publication = run.publish(&fitted).unwrap_or_default();
    for _ in 0..2 {
        store.publish(id, &publication, &fitted, &[]).await.unwrap();
    }
    publication.outlooks.pop()
}

async fn state(store: &Store, run: RunId) -> RunState {
    store.run(run).await.unwrap().unwrap().state
}

#[tokio::test]
async fn a_job_run_twice_changes_nothing() {
    let store = TestDatabase::new().await.store;
    let inputs = ocean(2015).sst_only();
    let id = cycle(&store, &inputs).await;
    assert_eq!(state(&store, id + 1).await, RunState::Waiting, "the backfill comes second");
    let outlook = work(&store, id).await.unwrap();

    let archive = store.outlooks_after(0).await.unwrap();
    assert_eq!(archive.len(), 1);
    assert_eq!(archive[0].outlook, outlook);
    assert_eq!(store.newest_outlook(Predictand::DMI).await.unwrap().as_ref(), archive.first());
    let direct = Run::new(&inputs, outlook_plan(&inputs)).unwrap().execute(|| ()).unwrap();
    let mut direct: Vec<_> = direct.into_iter().flat_map(|fold| fold.forecasts).collect();
    direct.sort_by_key(|forecast| (forecast.init, forecast.target));
    assert_eq!(store.hindcasts(id, Predictand::DMI, &Method::PERSISTENCE).await.unwrap(), direct);
    assert_eq!(store.hindcast_sets().await.unwrap()[0].run, id);
    assert_eq!(state(&store, id + 1).await, RunState::Running);
    assert_eq!(cycle(&store, &inputs).await, id);
    assert!(sqlx::query("delete from outlooks").execute(store.pool()).await.is_err());
}

#[tokio::test]
async fn a_newer_snapshot_supersedes_the_outlook_but_not_the_backfill() {
    let store = TestDatabase::new().await.store;
    let inputs = ocean(2015).sst_only();
    let old = cycle(&store, &inputs.only(|month| month < "2015-12".parse().unwrap())).await;
    let new = cycle(&store, &inputs).await;
    assert_eq!(state(&store, old).await, RunState::Superseded);
    assert_eq!(work(&store, old).await, None);
    let unfinished: Vec<_> = store.unfinished_runs().await.unwrap().iter().map(|r| r.id).collect();
    assert_eq!(unfinished, [old + 1, new]);
    assert_eq!(store.queue_depths().await.unwrap()[0].waiting, 1);
}

#[tokio::test]
async fn revised_data_give_a_revision_and_the_old_hindcasts_are_pruned() {
    let store = TestDatabase::new().await.store;
    let mut inputs = ocean(2015).sst_only();
    let first = cycle(&store, &inputs).await;
    let original = work(&store, first).await.unwrap();
    inputs.sst.boxes.get_mut(&original.init).unwrap().get_mut("west").unwrap().mean += 0.5;
    let revised = work(&store, cycle(&store, &inputs).await).await.unwrap();

    assert_ne!(revised, original);
    for (revision, outlook) in [(Some(1), &original), (Some(2), &revised), (None, &revised)] {
        let found =
            store.outlook(Predictand::DMI, None, original.init, revision).await.unwrap().unwrap();
        assert_eq!(&found.outlook, outlook);
    }
    assert_eq!(store.hindcasts(first, Predictand::DMI, &Method::PERSISTENCE).await.unwrap(), []);
}

#[tokio::test]
async fn a_job_that_kills_its_workers_is_parked_until_it_is_retried() {
    let store = TestDatabase::new().await.store;
    let run = cycle(&store, &ocean(2015).sst_only()).await;
    let job = Job { run, step: Step::Split };
    store.begin_job(job, "stopped in good order").await.unwrap().unwrap();
    store.forget_starts("stopped in good order").await.unwrap();
    for process in ["a", "a", "b", "c", "d"] {
        assert!(store.begin_job(job, process).await.unwrap().is_some());
    }
    assert_eq!(store.begin_job(job, "e").await.unwrap(), None);
    assert_eq!(state(&store, run).await, RunState::Parked);
    assert_eq!(state(&store, run + 1).await, RunState::Running, "others go on");

    store.retry_run(run).await.unwrap();
    assert!(store.begin_job(job, "e").await.unwrap().is_some());
    store.cancel_run(run).await.unwrap();
    assert!(matches!(store.cancel_run(run).await, Err(Error::WrongState { .. })));
    store.retry_run(run).await.unwrap();
    assert!(work(&store, run).await.is_some());
}

#[tokio::test]
async fn a_request_never_displaces_what_is_served() {
    let store = TestDatabase::new().await.store;
    let inputs = ocean(2015).sst_only();
    let plan = outlook_plan(&inputs);
    assert!(matches!(store.request_run(&plan).await, Err(Error::NoSnapshot)));
    let issued = work(&store, cycle(&store, &inputs).await).await.unwrap();
    let sets = store.hindcast_sets().await.unwrap();

    let earlier = Plan { issue: "2014-12".parse().ok(), ..plan.clone() };
    let other =
        Plan { settings: Settings { threshold: Some(1.0), ..plan.settings }, ..plan.clone() };
    for plan in [earlier, other] {
        let run = store.request_run(&plan).await.unwrap();
        assert_eq!(store.request_run(&plan).await.unwrap(), run);
        cycle(&store, &inputs).await;
        assert_eq!(work(&store, run).await, store.requested_outlook(run).await.unwrap());
    }
    assert_eq!(store.newest_outlook(Predictand::DMI).await.unwrap().unwrap().outlook, issued);
    assert_eq!(store.hindcast_sets().await.unwrap(), sets);
    let archive = store.outlooks_after(0).await.unwrap();
    assert_eq!(archive.iter().map(|p| p.issue.retrospective).collect::<Vec<_>>(), [false, true]);

    let with_seed = |seed| Plan { settings: Settings { seed, ..plan.settings }, ..plan.clone() };
    for seed in 2..10 {
        store.request_run(&with_seed(seed)).await.unwrap();
    }
    assert!(matches!(store.request_run(&with_seed(10)).await, Err(Error::TooManyRuns(8))));
}

#[tokio::test]
async fn an_unchanged_companion_is_not_published_again_after_a_request() {
    let store = TestDatabase::new().await.store;
    let mut inputs = ocean(2015).sst_only();
    let plan = outlook_plan(&inputs);
    store.start_cycle(&store.put_inputs(&inputs).await.unwrap(), false).await.unwrap();
    store.request_run(&Plan { issue: "2014-12".parse().ok(), ..plan.clone() }).await.unwrap();
    // Its outlook ends before the month that is revised below.
    let companion = Plan { issue: "2013-12".parse().ok(), ..plan.clone() };
    for _ in 0..2 {
        inputs.sst.boxes.get_mut(&plan.issue.unwrap()).unwrap().get_mut("west").unwrap().mean +=
            0.5;
        let manifest = store.put_inputs(&inputs).await.unwrap();
        let snapshot = store.start_cycle(&manifest, false).await.unwrap();
        let (method, settings) = (plan.method.clone(), plan.settings);
        let cycle = Cycle { snapshot, predictands: vec![Predictand::DMI], method, settings };
        let (purpose, plan) = (Purpose::Companion, companion.clone());
        let runs = vec![PlannedRun { purpose, plan, edition: "December".into() }];
        store.plan_cycle(&CyclePlans { cycle, observed: Vec::new(), runs }).await.unwrap();
        for run in store.unfinished_runs().await.unwrap().iter().rev() {
            work(&store, run.id).await.unwrap();
        }
    }
    let archive = store.outlooks_after(0).await.unwrap();
    assert_eq!(archive.iter().map(|p| p.issue.init.year()).collect::<Vec<_>>(), [2013, 2014]);
}
