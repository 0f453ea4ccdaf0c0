use serde_json::Value;
use simulation::Planted;

use crate::{Folder, number, rows};

const APRIL_TO_JUNE: &str = "regions --sst sst.nc --init 4 --targets 6";

#[test]
fn a_planted_region_is_found_in_nearly_every_fold() {
    let found: Value = serde_json::from_str(&Folder::new().iod(APRIL_TO_JUNE)).unwrap();
    assert_eq!(found["type"], "FeatureCollection");
    let features = found["features"].as_array().unwrap();
    let near = |latitude: f64, longitude: f64| {
        let close = |at: &Value, to: f64| (at.as_f64().unwrap() - to).abs() < 10.0;
        let centred =
            |p: &Value| close(&p["latitude"], latitude) && close(&p["longitude"], longitude);
        features.iter().find(|feature| centred(&feature["properties"])).unwrap()
    };

    // This one lies across 0°, and is still one polygon.
    let atlantic = near(-40.0, -5.0);
    let about = &atlantic["properties"];
    assert!(Planted::ATLANTIC.sign * about["correlation"].as_f64().unwrap() > 0.3);
    assert!(about["recurrence"].as_f64().unwrap() > 0.9);
    assert_eq!([&about["init"], &about["target"], &about["folds"]], [4, 6, 40]);
    assert_eq!(about["in_sample"], true);
    let polygons: Vec<Vec<Vec<[f64; 2]>>> =
        serde_json::from_value(atlantic["geometry"]["coordinates"].clone()).unwrap();
    assert_eq!(polygons.len(), 1);
    assert!([[-30.0, -50.0], [20.0, -30.0]].iter().all(|corner| polygons[0][0].contains(corner)));
}

#[test]
fn the_ending_picks_the_format() {
    let folder = Folder::new();
    for name in ["a.geojson", "a.csv", "a.SVG"] {
        assert_eq!(folder.iod(&format!("{APRIL_TO_JUNE} --out {name}")), "");
    }
    let found: Value = serde_json::from_str(&folder.read("a.geojson")).unwrap();
    let area = number(rows(&folder.read("a.csv"))[0]["area"]);
    assert_eq!(found["features"][0]["properties"]["area"], area);

    let map = folder.read("a.SVG");
    assert!(map.starts_with("<svg") && map.contains("April SST and the June index (in sample)"));
    assert!(map.contains("share of 40 folds"));
    assert!(folder.iod(&format!("{APRIL_TO_JUNE} --format table")).contains("IN SAMPLE"));
}

#[test]
fn what_cannot_be_given_is_refused() {
    let folder = Folder::new();
    folder.refuses(&format!("{APRIL_TO_JUNE} --out map.png"), "map.png: end its name in");
    folder.refuses(&format!("{APRIL_TO_JUNE} --out absent/map.svg"), "cannot write absent/map.svg");
    folder.refuses("regions --sst sst.nc --init 4 --targets 3", "leads run from 1 to 9");
}
