//! One service that forecasts several predictands.

use serde_json::Value;

use crate::site::{Site, month};
use crate::{get, iod, ocean};

const OWN_FILES: &str = "--sst sst --no-backfill --api-token secret";

fn names(reply: &Value) -> Vec<&str> {
    let listed = reply["predictands"].as_array().into_iter().flatten();
    listed.map(|predictand| predictand["name"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn a_predictand_comes_and_goes_and_the_dmi_stays_as_it_was() {
    let mut site = Site::new("2015-07");
    site.serve(OWN_FILES).await;
    let alone = site.outlook("2015-07", 1).await;

    site.serve(&format!("{OWN_FILES} --predictand nino34,series:absent")).await;
    let nino = site.wait_for("/v1/outlook?predictand=nino34", |now| now["revision"] == 1).await;
    let by_hand =
        "forecast --sst sst --predictand nino34 --method damped-persistence --format json";
    let by_hand: Value = serde_json::from_str(&iod(site.folder(), by_hand).unwrap()).unwrap();
    assert_eq!(nino["targets"], by_hand["targets"]);
    assert_ne!(nino["targets"][0]["mean"], alone["targets"][0]["mean"]);
    assert_eq!(site.json("/v1/outlook").await, alone, "not even a new revision");
    assert_eq!(names(&site.json("/v1/predictands").await), ["dmi", "nino34"]);
    let hindcasts = site.text("/v1/hindcasts?predictand=nino34&format=csv").await;
    assert!(hindcasts.contains(",nino34\n") && !hindcasts.contains(",dmi\n"), "{hindcasts}");
    let report = site.operate("recompute 2015-07 --predictand nino34").unwrap();
    assert!(report.ends_with("the largest difference is 0\n"), "{report}");

    site.settle().await;
    let (status, why) = get(&format!("{}/v1/outlook?predictand=series:absent", site.url)).await;
    assert!(status == 404 && why.contains("series:absent cannot be forecast"), "{why}");

    let run = site.post("/v1/runs", r#"{"predictand": "nino34", "init": "2014-07"}"#).await;
    let path = format!("/v1/runs/{}/outlook", run["id"]);
    let requested = site.wait_for(&path, |reply| reply["init"] == "2014-07").await;
    assert_eq!(requested["index"]["predictand"], "nino34");

    site.serve(OWN_FILES).await;
    site.wait_for("/v1/predictands", |reply| names(reply) == ["dmi"]).await;
    assert_eq!(
        site.json("/v1/outlooks/2015-07?predictand=nino34").await["targets"],
        nino["targets"]
    );
}

#[tokio::test]
async fn what_was_published_together_is_withdrawn_and_corrected_together() {
    let mut site = Site::new("2015-06");
    site.serve(&format!("{OWN_FILES} --predictand nino34")).await;
    site.outlook("2015-06", 1).await;
    let a_little_off = site.true_map("2015-07").into_iter().map(|value| value + 0.02);
    site.put("2015-07", a_little_off.collect());
    site.outlook("2015-07", 1).await;
    let nino = "/v1/outlook?predictand=nino34";
    assert_eq!(site.json(nino).await["init"], "2015-07");

    site.operate("withdraw 2015-07 --reason Spoilt").unwrap();
    site.wait_for(nino, |now| now["init"] == "2015-06").await;
    site.put_true("2015-07");
    site.outlook("2015-07", 2).await;
    assert_eq!(site.json(nino).await["revision"], 2);

    site.operate("withdraw 2015-07 --predictand nino34 --reason Spoilt").unwrap();
    site.wait_for(nino, |now| now["init"] == "2015-06").await;
    assert_eq!(site.json("/v1/outlook").await["init"], "2015-07");
}

#[tokio::test]
async fn places_are_forecast_and_their_names_stay_text() {
    let mut site = Site::new("2015-07");
    let rain = &ocean().rain()["West Coast"].months;
    let rows = rain.iter().filter(|(own, _)| *own <= month("2015-07"));
    let rows = String::from_iter(rows.map(|(own, mm)| format!("{own},{mm:.1},{mm:.0}\n")));
    site.write(&site.path("rain.csv"), format!("month,Coast,\"Côte \"\"Est\"\" 2\"\n{rows}"));
    site.serve(&format!("{OWN_FILES} --rain rain.csv --predictand rain")).await;
    site.outlook("2015-07", 1).await;
    assert_eq!(
        names(&site.json("/v1/predictands").await),
        ["dmi", "rain:Coast", "rain:Côte \"Est\" 2"]
    );

    let by_hand =
        "forecast --sst sst --rain rain.csv --predictand rain --method damped-persistence";
    let by_hand = iod(site.folder(), &format!("{by_hand} --format json")).unwrap();
    let by_hand: Value = serde_json::from_str(&by_hand).unwrap();
    let served = site.json("/v1/outlook?predictand=rain:Coast").await;
    assert_eq!(
        (&served["targets"], &served["place"]),
        (&by_hand[0]["targets"], &by_hand[0]["place"])
    );
    let report = site.operate("recompute 2015-07 --predictand rain:Coast").unwrap();
    assert!(report.ends_with("the largest difference is 0\n"), "{report}");

    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let file = format!("{}/v1/outlook?predictand=rain:Côte%20%22Est%22%202&format=csv", site.url);
    let file = client.get(file).send().await.unwrap();
    let attachment = r#"attachment; filename="iod-outlook-rain-C-te--Est--2.csv""#;
    assert_eq!(file.headers()["content-disposition"], attachment);
}
