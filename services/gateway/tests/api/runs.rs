use iod_gateway::Settings;
use pipeline::Method;
use reqwest::Response;
use serde_json::{Value, json};

use crate::world::{World, assert_problem, last_month, ocean_until};

fn with_token(token: &str) -> Settings {
    Settings { api_token: Some(token.to_owned()), ..Settings::default() }
}

async fn post(world: &World, token: &str, body: impl ToString) -> Response {
    world
        .request("POST", "/v1/runs")
        .bearer_auth(token)
        .body(body.to_string())
        .send()
        .await
        .unwrap()
}

#[tokio::test]
async fn writes_need_the_token_and_are_off_without_one() {
    let off = World::new(with_token("")).await;
    assert_problem(post(&off, "", "").await, 403, "IOD_API_TOKEN").await;
    let world = World::new(with_token("secret")).await;
    assert_problem(post(&world, "secre", "").await, 401, "Bearer").await;
    assert_problem(world.request("POST", "/v1/runs").send().await.unwrap(), 401, "Bearer").await;
    assert_problem(post(&world, "secret", "").await, 503, "no data").await;
}

#[tokio::test]
async fn a_requested_run_can_be_followed_to_its_results_and_displaces_nothing() {
    let (world, inputs) = (World::new(with_token("secret")).await, ocean_until(last_month()));
    world.plan(&inputs, Method::RIDGE, Vec::new()).await;
    world.work().await;
    let monthly = world.json("/v1/outlook").await;
    let request = json!({"init": last_month() - 14});
    let accepted = post(&world, "secret", &request).await;
    assert_eq!(accepted.status(), 202);
    let location = accepted.headers()["location"].to_str().unwrap().to_owned();
    assert_eq!(post(&world, "secret", &request).await.headers()["location"], location);
    assert_problem(world.get(&format!("{location}/outlook")).await, 404, "waiting").await;

    world.plan(&inputs, Method::RIDGE, Vec::new()).await;
    world.work().await;
    let run = world.json(&location).await;
    assert_eq!((&run["state"], &run["fitted"]), (&json!("done"), &run["folds"]));
    let mut results: Vec<Value> = Vec::new();
    for address in run["results"].as_array().unwrap() {
        results.push(world.json(address.as_str().unwrap()).await);
    }
    assert_eq!(
        (&results[0]["init"], &results[0]["retrospective"]),
        (&request["init"], &json!(true))
    );
    assert_eq!(
        results[1]["hindcasts"].as_array().unwrap().last().unwrap()["init"],
        request["init"]
    );
    assert_eq!(
        results[2]["systems"][0]["cells"][0]["acc"]["value"],
        results[0]["targets"][0]["skill"]["acc"]
    );
    assert_eq!(world.json("/v1/outlook").await, monthly);
    assert_eq!(world.json("/v1/outlooks").await["total"], 2);
    assert_eq!(world.json("/v1/verification/issued").await["first_issue"]["outlooks"], 1);
}

#[tokio::test]
async fn runs_have_limits_and_can_name_no_file() {
    let world = World::published(with_token("secret")).await;
    for (body, status, mentions) in [
        (json!({"sst": "sst.nc"}), 400, "unknown field"),
        (json!({"inits": 7}), 400, "inits: invalid type"),
        (json!([]), 400, "JSON object"),
        (json!({"members": 1001}), 422, "from 1 to 1000"),
        (json!({"init": "1900-01"}), 422, "is not from"),
        (json!({"init": last_month(), "inits": "4"}), 422, "for a hindcast"),
        (json!({"method": "x".repeat(5000)}), 413, "4096 bytes"),
    ] {
        assert_problem(post(&world, "secret", body).await, status, mentions).await;
    }
    for seed in 0..8 {
        assert_eq!(post(&world, "secret", json!({"seed": seed, "inits": "4"})).await.status(), 202);
    }
    assert_problem(post(&world, "secret", json!({"seed": 8})).await, 429, "limit").await;
    assert_problem(world.get("/v1/runs/99").await, 404, "no run 99").await;
}
