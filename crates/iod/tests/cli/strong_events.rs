//! The tails, the alert, and what must not move a forecast.

use std::fmt::Write;

use climate::{Month, Years};
use serde_json::Value;
use simulation::{Ocean, shared_data};

use crate::{Folder, number, rows};

fn value(estimate: &Value) -> f64 {
    estimate["value"].as_f64().unwrap()
}

#[test]
fn a_csv_is_scored_with_its_own_skew_and_an_older_one_as_normal() {
    let folder = Folder::new();
    folder.iod("hindcast --sst sst.nc --method ridge --init 7 --targets 8-12 --out new.csv");
    let csv = folder.read("new.csv");
    let mut observed = rows(&csv);
    observed.retain(|row| !row["observed"].is_empty());
    assert!(observed.iter().all(|row| number(row["skew"]) > 0.0));
    assert!(observed.iter().all(|row| number(row["q50"]) < number(row["forecast"])));
    let tail_score = |quantile: &dyn Fn(usize, &str, f64) -> f64| {
        let levels = [("q01", 0.01, -2.326347874), ("q05", 0.05, -1.644853627)].into_iter();
        let levels = levels.chain([("q95", 0.95, 1.644853627), ("q99", 0.99, 2.326347874)]);
        let pinball = |(name, level, z): (&str, f64, f64)| {
            let misses = observed
                .iter()
                .enumerate()
                .map(|(at, row)| number(row["observed"]) - quantile(at, name, z));
            misses.map(|miss| (level * miss).max((level - 1.0) * miss)).sum::<f64>()
        };
        levels.map(pinball).sum::<f64>() / (4 * observed.len()) as f64
    };
    let scored = |file| {
        value(
            &folder.json(&format!("verify {file}"))["systems"][0]["months"]["pooled"]["tail_score"],
        )
    };
    let as_written = tail_score(&|at, name, _| number(observed[at][name]));
    assert!((scored("new.csv") - as_written).abs() < 1e-9);

    folder.write("old.csv", &csv.replacen(",skew,", ",unknown,", 1));
    let normal = tail_score(&|at, _, z| {
        number(observed[at]["forecast"]) + z * number(observed[at]["spread"])
    });
    assert!((scored("old.csv") - normal).abs() < 1e-9 && (normal - as_written).abs() > 1e-5);

    folder.write("bad.csv", &csv.replacen(&format!(",{},", observed[0]["skew"]), ",1.5,", 1));
    folder.refuses("verify bad.csv", "skew is 1.5, and must be between -1 and 1");
    assert!(folder.iod("verify new.csv").contains("above_q95"));
}

#[test]
fn a_warming_of_the_whole_ocean_does_not_move_the_forecast() {
    let folder = Folder::new();
    let mut warmer = Ocean::default().sst_only().sst.field;
    let start: Month = "2014-07".parse().unwrap();
    for step in 1..=12 {
        let map = warmer.get(start + step).unwrap().iter().map(|sst| sst + 0.04 * step as f32);
        warmer.insert(start + step, map.collect());
    }
    fixtures::write_field(folder.path("warmer.nc"), "sst", &warmer);
    let means = |file: &str, method: &str| -> Vec<f64> {
        let outlook =
            folder.json(&format!("forecast --sst {file} --init 2015-07 --method {method}"));
        outlook["targets"].as_array().unwrap().iter().map(|t| t["mean"].as_f64().unwrap()).collect()
    };
    // The networks' regions are screened on plain anomalies, so a cell on the margin may come or go.
    for (method, tolerance) in [("oscillator", 1e-4), ("ridge", 1e-4), ("blend --members 60", 0.04)]
    {
        for (before, after) in means("sst.nc", method).into_iter().zip(means("warmer.nc", method)) {
            assert!((before - after).abs() < tolerance, "{method}: {before} became {after}");
        }
    }
}

#[test]
fn an_input_gets_the_weight_that_it_earns() {
    let folder = Folder::new();
    let index = Ocean::default().sst_only().sst_index();
    let write_series = |name: &str, value: &dyn Fn(Month) -> Option<f64>| {
        let mut table = "month,value\n".to_owned();
        for (month, value) in index.months().filter_map(|month| Some((month, value(month)?))) {
            writeln!(table, "{month},{value}").unwrap();
        }
        folder.write(name, &table);
    };
    write_series("answer.csv", &|month| index.get(month + 6));
    let noise = |month: Month| (f64::from(month.ordinal()) * 12.9898).sin() * 43758.5 % 1.0;
    write_series("noise.csv", &|month| Some(noise(month)));
    let mut field = Ocean { seed: 2, ..Ocean::default() }.everything().fields["z850"].clone();
    fixtures::write_field(folder.path("noise.nc"), "x", &field);
    for month in index.months() {
        let mut map = field.get(month).unwrap().to_vec();
        // One cell knows the answer, and a far larger area has only a hint of it.
        let answer = index.get(month + 6).unwrap_or(0.0);
        map[100..160].fill((1500.0 + 20.0 * (answer + 2.0 * noise(month))) as f32);
        map[300] = (1500.0 + 20.0 * answer) as f32;
        field.insert(month, map);
    }
    fixtures::write_field(folder.path("answer.nc"), "x", &field);

    let acc = |input: &str| {
        folder.iod(&format!(
            "hindcast --sst sst.nc --init 4 --targets 10 --members 8 --out h.csv {input}"
        ));
        value(&folder.json("verify h.csv")["systems"][0]["cells"][0]["acc"])
    };
    let without = acc("");
    assert!(without < 0.7, "{without}");
    for (option, ending) in [("--series", "csv"), ("--field", "nc")] {
        let [answer, noise] =
            ["answer", "noise"].map(|name| acc(&format!("{option} x={name}.{ending}")));
        assert!(answer > 0.95, "{option}: {answer}");
        assert!(noise > without - 0.01, "{option}: {noise} for {without}");
    }
}

#[test]
fn two_coupled_systems_have_to_earn_their_weight() {
    let folder = Folder::new();
    let (index, mut table) =
        (Ocean::default().sst_only().sst_index(), "init,target,value\n".to_owned());
    for init in (1995..=2020).map(|year| Month::new(year, 7).unwrap()) {
        let error = 1.5 * (f64::from(init.year()) * 12.9898).sin();
        writeln!(table, "{init},{},{}", init + 1, index.get(init + 1).unwrap() + error).unwrap();
    }
    folder.write("weak.csv", &table);
    let mean = |names: &str| {
        let systems: String =
            names.chars().map(|name| format!(" --external {name}=weak.csv")).collect();
        let outlook =
            folder.json(&format!("forecast --sst sst.nc --init 2020-07 --members 8{systems}"));
        outlook["targets"][0]["mean"].as_f64().unwrap()
    };
    let [one, two, three] = ["a", "ab", "abc"].map(mean);
    assert!((one - two).abs() < 1e-9 && (one - three).abs() > 1e-4, "{one} {two} {three}");
}

#[test]
fn a_season_with_one_month_to_come_has_a_third_of_its_spread() {
    let outlook = Folder::new().json("forecast --sst sst.nc --method ridge --init 2015-09");
    let shape = |name: &str| {
        let target = outlook["targets"].as_array().unwrap().iter().find(|t| t["target"] == name);
        ["spread", "skew"].map(|key| target.unwrap()["distribution"][key].as_f64().unwrap())
    };
    let ([month, month_skew], [season, season_skew]) = (shape("2015-10"), shape("2015-ASO"));
    assert!((month - 3.0 * season).abs() < 1e-9 && month_skew == season_skew, "{month} {season}");
}

#[test]
fn an_alerts_record_names_its_years_and_owns_up_to_few_cases() {
    let text =
        Folder::new().iod("forecast --sst sst.nc --method oscillator --init 2020-09 --threshold 3");
    let record = "In 39 past years, watches from this month caught 0 of 0 events, with 0 false alarms: \
        too few cases to judge by.";
    assert!(text.split_whitespace().collect::<Vec<_>>().join(" ").contains(record), "{text}");
}

#[test]
fn years_before_1900_are_trained_on_only_if_asked_for() {
    let folder = Folder::new();
    let ocean = Ocean { years: Years::new(1880, 1935), ..Ocean::default() };
    fixtures::write_field(folder.path("long.nc"), "sst", &ocean.sst_only().sst.field);
    let hindcast = |options: &str| {
        let common =
            "hindcast --sst long.nc --base 1901-1930 --method oscillator --init 4 --targets 6";
        let output = folder.command(&format!("{common} --format csv {options}")).output().unwrap();
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap())
    };
    let [by_default, warning] = hindcast("");
    assert!(warning.contains("nothing before 1900 is trained on"), "{warning}");
    assert_eq!(rows(&by_default).len(), 36);
    assert_eq!(by_default, hindcast("--years 1900-1935")[0]);
    for options in ["--years 1880-1935", "--verify 1880-1935"] {
        let [all, warning] = hindcast(options);
        assert_eq!((rows(&all).len(), &*warning), (56, ""));
    }
}

/// The options that give ERSST and sea level.
fn real_inputs() -> Option<String> {
    let (sst, sea_level) = (shared_data("ersst-v5")?, shared_data("godas/ssh-2deg.nc")?);
    Some(format!("--sst {} --field ssh={} --members 8", sst.display(), sea_level.display()))
}

#[test]
fn the_tails_hold_in_real_autumns() {
    let (folder, Some(inputs)) = (Folder::new(), real_inputs()) else { return };
    folder.iod(&format!("hindcast {inputs} --init 4-8 --targets ASO,SON,OND --out h.csv"));
    let scores = &folder.json("verify h.csv")["systems"][0]["seasons"]["pooled"];
    assert!(value(&scores["leaning_positive"]["above_q95"]) < 0.09);
    assert!(value(&scores["leaning_negative"]["below_q05"]) < 0.09);
    let strong = |name: &str| scores["positive"][name].as_f64().unwrap();
    assert!((0.75..1.25).contains(&(strong("strong_events_expected") / strong("strong_events"))));
}

#[test]
fn the_event_of_1997_has_its_analogues_its_strength_and_its_record() {
    let (folder, Some(inputs)) = (Folder::new(), real_inputs()) else { return };
    let outlook = |init| folder.json(&format!("forecast {inputs} --init {init}"));
    let july = outlook("1997-07");
    let analogues = july["context"]["analogues"].as_array().unwrap();
    let years: Vec<&str> =
        analogues.iter().map(|year| &year["init"].as_str().unwrap()[..4]).collect();
    let among = |some: &[&str]| some.iter().any(|year| years.contains(year));
    assert!(among(&["1961", "1972", "1994"]), "{years:?}");
    assert!(!among(&["1983"]), "its El Niño had faded: {years:?}");

    for (init, strength) in [("1997-10", "moderate"), ("1997-11", "strong")] {
        let peak = outlook(init);
        let alert = &peak["alert"];
        assert_eq!(
            [&alert["level"], &alert["phase"], &alert["strength"], &alert["target"]],
            ["event", "positive", strength, "1997-OND"]
        );
        let headline = peak["headline"].as_str().unwrap();
        let under_way = format!("A {strength} positive dipole is under way. A positive dipole is");
        assert!(headline.starts_with(&under_way), "{headline}");
        assert!(headline.contains("likely in October–December 1997"), "{headline}");
        assert_eq!(
            peak["summary"].as_str().unwrap().contains("expected to fade"),
            init == "1997-10"
        );
        assert!(
            alert["record"].as_array().unwrap().iter().any(|record| record["level"] == "event")
        );
    }
}
