use crate::{Folder, number, rows};

const QUICK: &str = "forecast --sst sst.nc --method persistence";

#[test]
fn an_outlook_has_nine_months_and_nine_seasons_with_their_skill() {
    let outlook = Folder::new().json("forecast --sst sst.nc --members 4 --exceedance -0.4");
    assert_eq!(
        [&outlook["init"], &outlook["method"], &outlook["status"]],
        ["2020-12", "blend", "stale"]
    );
    assert_eq!(outlook["retrospective"], false);
    let targets = outlook["targets"].as_array().unwrap();
    assert_eq!(targets.len(), 18);
    assert_eq!([&targets[0]["target"], &targets[9]["target"]], ["2021-01", "2020-NDJ"]);
    for target in targets {
        assert_eq!(target["exceedance"]["probability"], target["probabilities"]["negative"]);
        assert_eq!(target["elapsed"], true);
        assert!(target["skill"]["n"].as_u64() >= Some(35));
    }
    assert!(targets[0]["skill"]["acc"].as_f64() > Some(0.5));
    assert!(targets[0]["networks"]["trained"].as_u64() > Some(0));
}

#[test]
fn every_format_holds_the_same_numbers() {
    let (folder, quick) = (Folder::new(), format!("{QUICK} --init 2018-10"));
    let json = folder.json(&quick);
    assert_eq!(json["retrospective"], true);
    let winter = &json["targets"][12];
    let mean = winter["mean"].as_f64().unwrap();
    assert_eq!(winter["target"], "2018-DJF");
    assert_eq!(number(rows(&folder.iod(&format!("{quick} --format csv")))[12]["mean"]), mean);
    assert!(
        folder.iod(&format!("{quick} --format cpt")).contains(&format!("\n2018-10\t{mean:.6}\n"))
    );
    let text = folder.iod(&quick);
    assert!(
        text.lines()
            .any(|line| line.starts_with("2018-DJF") && line.contains(&format!("{mean:.2}")))
    );
    folder.iod(&format!("{quick} --out outlook.nc"));
    assert!(std::fs::read(folder.path("outlook.nc")).unwrap().starts_with(b"\x89HDF"));
}

#[test]
fn a_forecast_without_skill_says_so_and_raises_no_watch() {
    let outlook = Folder::new().json("forecast --sst sst.nc --method climatology --threshold 3");
    assert_eq!(outlook["headline"], "The forecast for January–March 2021 has no useful skill.");
    let summary = outlook["summary"].as_str().unwrap();
    assert!(summary.contains("no useful skill for January–September 2021"), "{summary}");
    assert_eq!(outlook["alert"]["level"], "neutral");
}

#[test]
fn the_sample_is_named_in_every_format() {
    let (folder, sample) = (Folder::new(), "forecast --sample --method persistence");
    assert_eq!(folder.json(sample)["status"], "sample");
    assert!(folder.iod(sample).contains("SAMPLE"));
    assert_eq!(rows(&folder.iod(&format!("{sample} --format csv")))[0]["status"], "sample");
    assert!(folder.iod(&format!("{sample} --format cpt")).contains("cpt:field=sample_"));
}

#[test]
fn bad_requests_say_what_is_allowed() {
    let folder = Folder::new();
    folder.refuses(&format!("{QUICK} --init 2021-01"), "1981-01 to 2020-12");
    folder.refuses(&format!("{QUICK} --exceedance 9"), "from -5 to 5");
    folder.refuses("forecast --sst sst.nc --method magic", "persistence");
}
