//! Rainfall's outlooks, hindcasts and scores.

use std::fmt::Write;

use simulation::Ocean;

use crate::{Folder, number, rows};

const DATA: &str = "--sst sst.nc --rain rain.csv --method damped-persistence";

/// The simulated places are in `rain.csv`, in whole millimetres and without spaces in their names.
fn folder() -> Folder {
    let (folder, places) = (Folder::new(), Ocean::default().rain());
    let names = Vec::from_iter(places.keys().map(|name| name.replace(' ', "")));
    let mut table = format!("month,{}\n", names.join(","));
    for month in places["Islands"].months.months() {
        let totals = places.values().map(|own| format!("{:.0}", own.months.get(month).unwrap()));
        writeln!(table, "{month},{}", Vec::from_iter(totals).join(",")).unwrap();
    }
    folder.write("rain.csv", &table);
    folder
}

#[test]
fn an_outlook_gives_millimetres_and_chances_or_says_why_not() {
    let folder = folder();
    let forecast =
        format!("forecast {DATA} --predictand rain --init 2010-05 --exceedance 100 --side below");
    let text = folder.iod(&forecast);
    for sentence in [
        "mm from the dipole",
        "The forecast for FarNorth in June–August 2010 has no useful skill, so climatology is given",
        "It is normally dry in MJJ, JJA and JAS",
        "National meteorological services issue the official forecasts",
        "100 mm or less",
    ] {
        assert!(text.contains(sentence), "{sentence} in {text}");
    }
    let csv = folder.iod(&format!("{forecast} --format csv"));
    assert_eq!(rows(&csv).len(), 4 * 9);
    for row in rows(&csv) {
        let [low, median, chance] =
            ["q05", "q50", "exceedance_probability"].map(|own| number(row[own]));
        assert!(low >= 0.0 && (chance > 0.5) == (median < 100.0), "{row:?}");
    }
    assert!(folder.iod(&format!("{forecast} --format svg")).contains("Rainfall (mm)"));
    let dry = format!("hindcast {DATA} --predictand rain:Savanna --init 5 --targets JJA");
    folder.refuses(&dry, "normally dry: Savanna in JJA");
}

#[test]
fn a_hindcast_file_gives_the_skill_that_the_outlook_claims() {
    let folder = folder();
    let years = Ocean::default().years;
    let init = format!("--init {}-12", years.last);
    let outlook = folder.json(&format!("forecast {DATA} --predictand rain:Islands {init}"));
    folder.iod(&format!(
        "hindcast {DATA} --predictand dmi,rain --init 12 --exceedance 700 --out all.csv"
    ));
    let scored = folder.json("verify all.csv --predictand rain:Islands");
    let cells = scored["systems"][0]["cells"].as_array().unwrap();
    assert_eq!(cells.len(), 9);
    for (cell, target) in cells.iter().zip(outlook["targets"].as_array().unwrap()) {
        for score in ["rank_correlation", "tercile_rpss", "crpss"] {
            assert_eq!(cell[score]["value"], target["skill"][score], "{score}");
        }
    }
    let file = folder.read("all.csv");
    for row in rows(&file).iter().filter(|row| row["predictand"] == "rain:Islands") {
        assert_eq!(number(row["p_exceedance"]) > 0.5, number(row["q50"]) > 700.0);
    }
    let overview = folder.iod("verify all.csv");
    assert!(["dmi", "rain:Islands", "rain:Savanna"].iter().all(|name| overview.contains(name)));
    folder.write("cut.csv", &file.replace("score_spread", "other"));
    folder.refuses("verify cut.csv", "score_spread");
}

#[test]
fn rain_changes_nothing_of_the_dmi_and_a_missing_place_holds_up_no_other() {
    let folder = folder();
    let targets = |outlook: &serde_json::Value| outlook["targets"].clone();
    let both = folder.json(&format!("forecast {DATA} --predictand dmi,rain:Atlantis,rain:Islands"));
    assert_eq!(both.as_array().unwrap().len(), 2);
    assert_eq!(targets(&both[0]), targets(&folder.json(&format!("forecast {DATA}"))));
}

#[test]
fn what_cannot_be_forecast_is_refused_with_its_cause() {
    let folder = folder();
    for (options, cause) in [
        ("--predictand rain:Atlantis", "the places are: FarNorth, Islands"),
        ("--predictand rain --targets 10", "only for three-month seasons"),
        ("--predictand rain --exceedance -100", "rain is never negative"),
        ("--predictand dmi,rain --init 7 --verify 2000 --format cpt", "either rainfall or other"),
    ] {
        folder.refuses(&format!("hindcast {DATA} {options}"), cause);
    }
    let short = Vec::from_iter(folder.read("rain.csv").lines().take(12 * 12).map(str::to_owned));
    folder.write("rain.csv", &short.join("\n"));
    folder.refuses(&format!("forecast {DATA} --predictand rain:Islands"), "too few years");
}
