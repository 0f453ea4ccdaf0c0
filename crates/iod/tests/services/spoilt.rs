//! Wrong data are held back, and a wrong outlook can be taken back.

use std::fs;
use std::process::Command;

use serde_json::Value;
use simulation::Ocean;

use crate::site::{Site, month};
use crate::{IOD, iod};

const OWN_FILES: &str = "--sst sst --no-backfill";

fn warmer(map: &[f32], by: f32) -> Vec<f32> {
    map.iter().map(|value| value + by).collect()
}

fn direct(site: &Site, options: &str) -> Value {
    let forecast =
        format!("forecast --sst sst --method damped-persistence --format json {options}");
    serde_json::from_str(&iod(site.folder(), &forecast).unwrap()).unwrap()
}

#[tokio::test]
async fn a_spoilt_month_is_held_back_until_it_is_corrected_or_accepted() {
    let mut site = Site::new("2013-05");
    site.serve(OWN_FILES).await;
    let may = site.outlook("2013-05", 1).await;
    let (june, columns) = (site.true_map("2013-06"), site.truth.sst.field.grid().lons().len());
    let shifted = |row: &[f32]| [&row[3..], &row[..3]].concat();
    for (map, words) in [
        (warmer(&june, 1.0), "sst of 2013-06 is held back: it jumps by +"),
        (site.true_map("2012-12"), "repeats the map of 2012-12"),
        (june.rchunks(columns).flatten().copied().collect(), "flipped or shifted"),
        (site.true_map("2013-05"), "repeats the map of 2013-05"),
        (june.chunks(columns).flat_map(shifted).collect(), "flipped or shifted"),
    ] {
        site.put("2013-06", map);
        site.source_error("sst", Some(words)).await;
    }
    site.settle().await;
    assert_eq!(site.json("/v1/outlook").await, may);
    assert_eq!(direct(&site, "")["targets"], may["targets"]);
    assert!(
        site.operate("status").unwrap().contains("Awaits a correction or `iod accept`, 2013-06")
    );

    site.put_true("2013-06");
    let corrected = site.outlook("2013-06", 1).await;
    site.source_error("sst", None).await;

    // A spoilt revision of a month that was good changes nothing either.
    site.put("2013-06", warmer(&june, 1.0));
    site.source_error("sst", Some("jumps")).await;
    site.settle().await;
    assert_eq!(site.json("/v1/outlook").await, corrected);

    assert!(
        site.operate("accept 2013-05").unwrap_err().contains("nothing of 2013-05 is held back")
    );
    site.operate("accept 2013-06").unwrap();
    let accepted = site.outlook("2013-06", 2).await;
    assert_eq!(accepted["targets"], direct(&site, "--accept 2013-06")["targets"]);
    site.put_true("2013-07");
    site.outlook("2013-07", 1).await;
    site.source_error("sst", None).await;
}

#[tokio::test]
async fn a_source_that_loses_months_changes_nothing_until_that_is_accepted() {
    let mut site = Site::new("2013-06");
    let wwv = |last: &str| {
        let values = site.truth.series["wwv"].values.iter().filter(|(own, _)| *own <= month(last));
        values.fold("month,wwv\n".to_owned(), |table, (month, value)| {
            format!("{table}{month},{value}\n")
        })
    };
    let (whole_series, cut_series) = (wwv("2013-06"), wwv("2011-01"));
    site.write(&site.path("wwv.csv"), &whole_series);
    let options = format!("{OWN_FILES} --series wwv=wwv.csv");
    site.serve(&options).await;
    let before = site.outlook("2013-06", 1).await;

    site.write(&site.path("wwv.csv"), cut_series);
    site.source_error("wwv", Some("has lost 29 months from 2011-02 to 2013-06")).await;
    fs::remove_file(site.file_of("2001-03")).unwrap();
    site.source_error("sst", Some("has lost 2001-03")).await;
    site.stop();
    let half_copied: Vec<_> =
        month("2009-01").through(month("2013-06")).map(|m| m.to_string()).collect();
    half_copied.iter().for_each(|month| fs::remove_file(site.file_of(month)).unwrap());
    site.serve(&options).await;
    site.source_error("sst", Some("has lost 55 months")).await;
    site.settle().await;
    assert_eq!(site.json("/v1/outlook").await, before);

    // Nor does a shorter record on another grid.
    fs::rename(site.path("sst"), site.path("set aside")).unwrap();
    let mut finer = Ocean { spacing: 5.0, ..crate::ocean() }.sst_only().sst.field;
    finer.retain(|month| month.year() <= 2011);
    fixtures::write_ersst_folder(site.path("other"), "v5", &finer);
    fs::rename(site.path("other"), site.path("sst")).unwrap();
    site.source_error("sst", Some("has lost 18 months from 2012-01")).await;
    site.settle().await;
    assert_eq!(site.json("/v1/outlook").await, before);
    fs::rename(site.path("sst"), site.path("other")).unwrap();
    fs::rename(site.path("set aside"), site.path("sst")).unwrap();

    site.write(&site.path("wwv.csv"), whole_series);
    half_copied.iter().for_each(|month| site.put_true(month));
    site.source_error("sst", Some("has lost 2001-03")).await;
    site.operate("accept 2001-03").unwrap();
    let without = site.outlook("2013-06", 2).await;
    assert_eq!(without["targets"], direct(&site, "")["targets"]);
    site.source_error("sst", None).await;
}

#[tokio::test]
async fn a_withdrawn_outlook_says_so_everywhere_and_a_correction_replaces_it_at_once() {
    let mut site = Site::new("2013-05");
    site.serve(OWN_FILES).await;
    let may = site.outlook("2013-05", 1).await;
    // Too small a fault for the gate.
    let tilted = site
        .true_map("2013-06")
        .iter()
        .enumerate()
        .map(|(at, v)| v + (at % 36) as f32 / 200.0)
        .collect();
    site.put("2013-06", tilted);
    let wrong = site.outlook("2013-06", 1).await;

    let reason = "The <b>buoys</b> were \"off\" & drifting";
    let mut withdraw = Command::new(IOD);
    withdraw.current_dir(site.folder()).args([
        "withdraw",
        "2013-06",
        "--data-dir",
        ".",
        "--reason",
        reason,
    ]);
    assert!(withdraw.status().unwrap().success());
    let served = site.outlook("2013-05", 1).await;
    assert_eq!(served["targets"], may["targets"]);
    assert!(
        served["summary"].as_str().unwrap().contains("(from June 2013, revision 1) was withdrawn")
    );

    let address = wrong["address"].as_str().unwrap();
    let marked = site.json(address).await;
    assert_eq!(
        (&marked["status"], &marked["withdrawal"]["reason"]),
        (&"withdrawn".into(), &reason.into())
    );
    assert_eq!(marked["targets"], wrong["targets"]);
    assert_eq!(site.json("/v1/outlooks").await["outlooks"][0]["status"], "withdrawn");
    for format in ["csv", "table", "svg", "cpt", "netcdf"] {
        let file = site.text(&format!("{address}&format={format}")).await;
        assert!(file.to_lowercase().contains("withdrawn"), "{format}");
    }
    for page in ["/feed.atom", "/", "/archive", &address.replace("/v1", "")] {
        let markup = site.text(page).await;
        assert!(markup.contains("&lt;b&gt;buoys") && !markup.contains("<b>buoys"), "{page}");
    }
    let record = site.json("/v1/verification/issued").await;
    assert_eq!((&record["withdrawn"], &record["first_issue"]["outlooks"]), (&1.into(), &1.into()));
    assert!(site.operate("withdraw 2013-06 --reason again").unwrap_err().contains("already"));

    // Neither a restart nor a further input brings it back.
    fixtures::write_field(site.path("z.nc"), "hgt", &site.truth.fields["z200"]);
    site.serve(&format!("{OWN_FILES} --field z200=z.nc")).await;
    site.settle().await;
    assert_eq!(site.json("/v1/outlook").await["init"], "2013-05");

    // Nor does a routine revision of another month.
    site.put("2013-04", warmer(&site.true_map("2013-04"), 0.01));
    site.settle().await;
    assert_eq!(site.json("/v1/outlook").await["init"], "2013-05");

    site.operate("reject 2013-06").unwrap();
    let last_month =
        |index: &Value| index["months"].as_array().unwrap().last().unwrap()["month"].clone();
    site.wait_for("/v1/index", |index| last_month(index) == "2013-05").await;
    site.source_error("sst", None).await;
    assert!(site.operate("reject 2013-06").unwrap_err().contains("no sst of 2013-06 is in use"));

    site.put_true("2013-06");
    let corrected = site.outlook("2013-06", 2).await;
    assert_eq!(corrected["targets"], direct(&site, "")["targets"]);
    assert_ne!(corrected["targets"], wrong["targets"]);
    assert_eq!(site.json(address).await["status"], "withdrawn");
}

#[tokio::test]
async fn a_published_index_must_be_the_index_and_may_lag() {
    let mut site = Site::new("2013-06");
    let table = |last: &str, convert: fn(f64) -> f64| {
        let index = site.truth.sst_index();
        let values = index.iter().filter(|(own, _)| *own <= month(last));
        values.fold("month,dmi\n".to_owned(), |table, (month, value)| {
            format!("{table}{month},{}\n", convert(value))
        })
    };
    let (true_index, longer) = (table("2013-03", |value| value), table("2013-04", |value| value));
    let (standardised, unrelated) =
        (table("2013-04", |v| 2.5 * v), table("2013-04", |v| (1e4 * v).sin()));
    let options = format!("{OWN_FILES} --observed dmi.csv");
    site.write(&site.path("dmi.csv"), &unrelated);
    for command in [
        "forecast --sst sst --observed dmi.csv",
        &format!("serve --listen 127.0.0.1:0 --data-dir . {options}"),
    ] {
        let error = iod(site.folder(), command).unwrap_err();
        assert!(
            error.contains("is not the index that is forecast: it correlates at only"),
            "{error}"
        );
    }

    site.write(&site.path("dmi.csv"), true_index);
    site.serve(&options).await;
    let lagging = site.outlook("2013-03", 1).await;
    assert_eq!(lagging["retrospective"], false);
    site.write(&site.path("dmi.csv"), standardised);
    site.source_error("observed", Some("varies 2.50 times as much")).await;
    site.write(&site.path("dmi.csv"), format!("{longer}2013-05,4.5\n"));
    site.source_error("observed", Some("observed of 2013-05 is held back")).await;
    assert_eq!(site.outlook("2013-04", 1).await["retrospective"], false);

    // A wrong value that comes before the SST is judged when that comes.
    site.write(&site.path("dmi.csv"), format!("{longer}2013-07,4.5\n"));
    site.source_error("observed", None).await;
    site.settle().await;
    site.put_true("2013-07");
    site.source_error("observed", Some("observed of 2013-07 is held back")).await;
    site.settle().await;
    assert_eq!(site.json("/v1/outlook").await["init"], "2013-04");
}
