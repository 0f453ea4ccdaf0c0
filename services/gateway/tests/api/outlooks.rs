use climate::Predictand;
use iod_gateway::Settings;
use pipeline::{Method, Plan, Run};
use serde_json::{Value, json};

use crate::world::{World, assert_problem, last_month, ocean_until, settings};

#[tokio::test]
async fn the_outlook_is_awaited_with_its_progress_and_then_is_the_pipelines_own() {
    let (world, inputs) = (World::new(Settings::default()).await, ocean_until(last_month()));
    let response = world.get("/v1/outlook").await;
    assert!(response.headers().contains_key("retry-after"));
    assert_problem(response, 503, "the data are being read").await;
    world.plan(&inputs, Method::RIDGE, Vec::new()).await;
    let waiting = world.until("/v1/outlook", |reply| reply["progress"].is_object()).await;
    assert_eq!([&waiting["status"], &waiting["progress"]["fitted"]], [503, 0]);
    world.work().await;

    let served = world.json("/v1/outlook?threshold=0.4").await;
    let run = Run::new(&inputs, Plan::outlook(&inputs, settings(), Method::RIDGE, None).unwrap())
        .unwrap();
    let direct = json!(run.outlook(run.plan().main(), &run.execute(|| ()).unwrap()).unwrap());
    assert_eq!(served["status"], "current");
    assert_eq!(
        served["next_due"],
        format!("{}-15", served["init"].as_str().unwrap().parse::<climate::Month>().unwrap() + 2)
    );
    assert_eq!(served["index"], direct["index"]);
    for (served, direct) in
        served["targets"].as_array().unwrap().iter().zip(direct["targets"].as_array().unwrap())
    {
        assert!(direct.as_object().unwrap().iter().all(|(name, value)| served[name] == *value));
        assert_eq!(served["exceedance"]["probability"], direct["probabilities"]["positive"]);
    }
}

#[tokio::test]
async fn every_revision_keeps_its_address_and_issues_are_scored_as_observations_arrive() {
    let (world, init) = (World::new(Settings::default()).await, last_month() - 6);
    let first = ocean_until(init);
    let mut revised = first.clone();
    revised.sst.boxes.get_mut(&init).unwrap().get_mut("west").unwrap().mean += 0.5;
    for inputs in [&first, &revised] {
        world.plan(inputs, Method::PERSISTENCE, Vec::new()).await;
        world.work().await;
    }
    let second = world.json("/v1/outlook").await;
    assert_eq!((&second["status"], &second["superseded"]), (&json!("stale"), &json!(false)));
    assert_eq!([&second["targets"][0]["elapsed"], &second["targets"][8]["elapsed"]], [true, false]);
    world.plan(&ocean_until(init + 2), Method::PERSISTENCE, Vec::new()).await;
    world.work().await;

    let archive = world.json("/v1/outlooks").await;
    let entries = archive["outlooks"].as_array().unwrap();
    assert_eq!(entries.iter().map(|entry| &entry["revision"]).collect::<Vec<_>>(), [1, 2, 1]);
    let kept = world.json(entries[1]["address"].as_str().unwrap()).await;
    assert_eq!((&kept["targets"], &kept["alert"]), (&second["targets"], &second["alert"]));
    assert_eq!(kept["superseded"], true);
    assert_eq!(world.json(&format!("/v1/outlooks/{init}")).await, kept);
    assert_problem(world.get(&format!("/v1/outlooks/{init}/3")).await, 404, "/v1/outlooks").await;

    let original = world.json(&format!("/v1/outlooks/{init}/1")).await;
    let observed = world.json(&format!("/v1/index?years={}", (init + 1).year())).await;
    let observed = observed["months"][(init + 1).calendar().index()]["dmi"].as_f64().unwrap();
    let scores = world.json("/v1/verification/issued").await;
    for (which, outlook) in [("first_issue", &original), ("last_revision", &kept)] {
        let error = outlook["targets"][0]["mean"].as_f64().unwrap() - observed;
        let leads = scores[which]["leads"].as_array().unwrap();
        assert_eq!((leads.len(), &leads[0]["skill"]["n"]), (4, &json!(1)));
        assert!((leads[0]["skill"]["rmse"].as_f64().unwrap() - error.abs()).abs() < 1e-12);
    }
    assert_ne!(original["targets"][0]["mean"], kept["targets"][0]["mean"]);
}

#[tokio::test]
async fn an_outlook_that_waits_for_a_published_index_is_not_retrospective() {
    let (world, mut inputs) = (World::new(Settings::default()).await, ocean_until(last_month()));
    let mut values = inputs.sst.index(Predictand::DMI);
    values.retain(|month| month < last_month());
    inputs.observed = Some(climate::NamedSeries { product: "published".to_owned(), values });
    world.plan(&inputs, Method::PERSISTENCE, Vec::new()).await;
    world.work().await;
    let outlook = world.json("/v1/outlook").await;
    assert_eq!(outlook["init"], (last_month() - 1).to_string());
    assert_eq!(outlook["retrospective"], false);
    assert!(world.text("/v1/outlook?format=csv").await.contains(",retrospective,"));
}

#[tokio::test]
async fn a_slow_product_may_be_given_longer() {
    let world = World::new(Settings { grace_days: 100, ..Settings::default() }).await;
    world.plan(&ocean_until(last_month() - 2), Method::PERSISTENCE, Vec::new()).await;
    world.work().await;
    assert_eq!(world.json("/v1/outlook").await["status"], "current");
}

#[tokio::test]
async fn a_later_outlook_by_another_method_makes_the_earlier_one_stale() {
    let world = World::new(Settings { grace_days: 100, ..Settings::default() }).await;
    for (age, method) in [(1, Method::PERSISTENCE), (0, Method::CLIMATOLOGY)] {
        world.plan(&ocean_until(last_month() - age), method, Vec::new()).await;
        world.work().await;
    }
    let earlier = world.json("/v1/outlook?method=persistence").await;
    assert_eq!((&earlier["status"], &earlier["superseded"]), (&json!("stale"), &json!(true)));
    assert_eq!(world.json("/v1/outlook").await["status"], "current");
}

#[tokio::test]
async fn the_outlook_outlives_the_database() {
    let world = World::published(Settings::default()).await;
    let before: Value = world.json("/v1/outlook").await;
    let (server, name) = world.database_url.split_once("/test_").unwrap();
    let (number, options) = name.split_at(name.find('?').unwrap_or(name.len()));
    let admin = store::Store::connect(&format!("{server}/postgres{options}")).unwrap();
    let drop = sqlx::AssertSqlSafe(format!("drop database test_{number} with (force)"));
    sqlx::query(drop).execute(admin.pool()).await.unwrap();

    world.until("/v1/sources", |reply| reply["database_reachable"] == false).await;
    assert_eq!(world.json("/v1/outlook").await, before);
    for never_asked in ["/v1/outlook?format=csv", "/v1/verification?targets=1-12", "/v1/triggers"] {
        world.text(never_asked).await;
    }
    assert_problem(world.get("/v1/runs/1").await, 503, "database").await;
}
