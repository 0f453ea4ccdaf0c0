use api::Provenance;
use api::reply::Verification;
use evaluation::Filter;
use iod_gateway::Settings;
use pipeline::{Method, Plan, Protocol};
use serde_json::{Value, json};

use crate::world::{World, assert_problem, last_month, ocean_until, settings};

/// Hindcasts from July for October and OND.
fn july(method: Method, protocol: Protocol) -> Plan {
    let (inits, targets) = ("7".parse().unwrap(), "10,OND".parse().unwrap());
    Plan { protocol, inits, targets, ..Plan::hindcast(settings(), method) }
}

/// A world whose outlook is from a June, so that July's hindcasts come from the `backfills`.
async fn with_backfills(backfills: Vec<Plan>) -> World {
    let world = World::new(Settings::default()).await;
    let june = climate::Month::new(last_month().year() - 1, 6).unwrap();
    world.plan(&ocean_until(june), Method::RIDGE, backfills).await;
    world
}

fn systems(verification: &Value) -> Vec<String> {
    let name = |s: &Value| {
        format!("{} {} {}", s["method"], s["protocol"], s["in_sample"]).replace('"', "")
    };
    verification["systems"].as_array().unwrap().iter().map(name).collect()
}

#[tokio::test]
async fn lists_say_when_they_are_incomplete_and_nothing_in_sample_comes_unasked() {
    let screened =
        [Protocol::Nested, Protocol::Paper].map(|protocol| july(Method::SCREENED, protocol));
    let world = with_backfills(
        [&[july(Method::RIDGE, Protocol::Nested).with_baselines()], &screened[..]].concat(),
    )
    .await;
    world.work_once().await;
    for (path, complete) in [
        ("hindcasts?limit=1", false),
        ("hindcasts?init=6", true),
        ("verification?init=7", false),
        ("triggers", false),
        ("triggers/sweep", false),
    ] {
        assert_eq!(world.json(&format!("/v1/{path}")).await["complete"], complete, "{path}");
    }
    for path in ["/v1/hindcasts?limit=1&format=csv", "/v1/triggers/sweep?format=csv"] {
        assert!(world.text(path).await.contains(",complete\n"), "{path}");
    }
    world.work().await;

    let default = world.json("/v1/verification?init=7").await;
    assert_eq!(default["complete"], true);
    let baselines = ["persistence nested false", "climatology nested false"];
    assert_eq!(systems(&default), [&["ridge nested false"], &baselines[..]].concat());
    assert_eq!(systems(&world.json("/v1/verification?method=screened").await).len(), 3);
    let both = world.json("/v1/verification?method=screened&protocol=nested,paper").await;
    assert_eq!(
        systems(&both),
        [["screened nested false", "screened paper true"], baselines].concat()
    );
    assert_eq!(both["comparisons"][0]["in_sample"], true);

    let regions = world.get("/v1/predictors?init=7&targets=10").await;
    assert_eq!(regions.headers()["content-type"], "application/geo+json");
    let regions: Value = regions.json().await.unwrap();
    assert_eq!(regions["type"], "FeatureCollection");
    assert!(regions["features"][0]["properties"]["recurrence"].as_f64() > Some(0.5));
    assert_eq!(world.json("/v1/predictors?init=1").await["features"], json!([]));
}

#[tokio::test]
async fn the_hindcast_csv_gives_exactly_the_services_scores() {
    let world = World::published(Settings::default()).await;
    let file = tempfile::NamedTempFile::new().unwrap();
    let csv = world.text("/v1/hindcasts?method=ridge,persistence,climatology&format=csv").await;
    std::fs::write(&file, csv).unwrap();
    let inputs::HindcastSet { forecasts, index, sample } =
        inputs::read_hindcasts(&[file.path().to_owned()], Default::default()).unwrap().remove(0);
    let provenance = Provenance { index, sample };
    let from_file = json!(Verification::new(&forecasts, &Filter::default(), provenance, true));
    let served = world.json("/v1/verification").await;
    assert_eq!(served["systems"][0]["cells"].as_array().unwrap().len(), 18);
    assert_eq!(
        (&served["systems"], &served["comparisons"]),
        (&from_file["systems"], &from_file["comparisons"])
    );
}

#[tokio::test]
async fn pages_join_into_the_whole_list() {
    let world = World::published(Settings::default()).await;
    let whole = world.json("/v1/hindcasts").await;
    let (mut next, mut joined) = (json!("/v1/hindcasts?offset=0&limit=200"), Vec::new());
    while let Some(address) = next.as_str() {
        let page = world.json(address).await;
        joined.extend(page["hindcasts"].as_array().unwrap().clone());
        next = page["next"].clone();
    }
    assert_eq!(
        (json!(joined.len()), json!(joined)),
        (whole["total"].clone(), whole["hindcasts"].clone())
    );
    let part = world.get("/v1/hindcasts?format=csv&limit=5").await;
    assert_eq!(part.headers()["link"], "</v1/hindcasts?format=csv&limit=5&offset=5>; rel=\"next\"");
    assert_eq!(world.json("/v1/index?offset=4294967295").await["months"], json!([]));
    assert_problem(world.get("/v1/hindcasts?years=1900&format=netcdf").await, 404, "No forecast")
        .await;
}

#[tokio::test]
async fn a_trigger_is_counted_from_the_hindcasts_and_tried_on_the_newest_outlook() {
    let world = World::published(Settings::default()).await;
    let outlook = world.json("/v1/outlook").await;
    let init: climate::Month = outlook["init"].as_str().unwrap().parse().unwrap();
    let (month, target) = (init.calendar().number(), (init + 2).calendar().number());
    let hindcasts = world.json(&format!("/v1/hindcasts?targets={target}")).await;
    for (threshold, phase) in [(0.4, "positive"), (-0.4, "negative")] {
        let rule = format!("/v1/triggers?init={month}&target={target}&threshold={threshold}");
        let mut counts = [[0; 2]; 2];
        for row in hindcasts["hindcasts"].as_array().unwrap() {
            if let Some(observed) = row["observed"].as_f64() {
                let fired = row["probabilities"][phase].as_f64() > Some(0.3);
                counts[usize::from(fired)][usize::from(observed / threshold >= 1.0)] += 1;
            }
        }
        let test = world.json(&format!("{rule}&probability=0.3")).await;
        let record = &test["record"];
        assert_eq!(
            json!([
                [record["correct_negatives"], record["misses"]],
                [record["false_alarms"], record["hits"]]
            ]),
            json!(counts)
        );
        assert_eq!(test["fired"].as_array().unwrap().len(), counts[1][0] + counts[1][1]);
        assert_eq!(
            (&test["sweep"][5]["probability"], &test["sweep"][5]["hits"]),
            (&json!(0.3), &record["hits"])
        );
        assert_eq!(test["latest"]["probability"], outlook["targets"][1]["probabilities"][phase]);
        assert_eq!(test["latest"]["address"], outlook["address"]);
        assert_eq!(world.json(&format!("{rule}&probability=0")).await["fires_now"], true);
        let never = world.json(&format!("{rule}&probability=1")).await;
        assert_eq!([&never["fires_now"], &never["too_short"]], [false, true]);
        assert!(never["summary"].as_str().unwrap().contains("too short to judge"));
    }
    assert_problem(world.get("/v1/triggers?init=7&target=6").await, 400, "1 to 9 months").await;
}

#[tokio::test]
async fn a_trigger_does_not_fire_for_a_target_that_has_ended() {
    let world = with_backfills(Vec::new()).await;
    world.work().await;
    let test = world.json("/v1/triggers?init=june&target=JAS&probability=0").await;
    assert_eq!(
        [&test["latest"]["fired"], &test["latest"]["elapsed"], &test["fires_now"]],
        [true, true, false]
    );
}
