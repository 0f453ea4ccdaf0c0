//! `iod sources check` and `iod fetch`, against a local server that is as current as today.

use chrono::{Datelike, Utc};
use climate::{Inputs, Month, Predictand, Years};
use fixtures::{Fault, Server, Style};
use simulation::Ocean;

use crate::{Folder, rows};

/// The server, the options that point every feed at it, and its newest month.
fn providers() -> (Server, String, Month, Inputs) {
    let (server, today) = (Server::start(), Utc::now());
    let last = Month::new(today.year(), today.month()).unwrap() - 1;
    let years = Years::new(last.year() - 17, last.year());
    let ocean = Ocean { years, ..Ocean::default() };
    server.put_precl(&ocean.rain_maps(), last);
    let truth = ocean.everything().only(|month| month <= last);
    for month in truth.sst.field.months() {
        server.put_ersst(&truth.sst.field, month);
        server.put_core(&truth.fields["z850"], &truth.fields["z200"], month);
    }
    server.put_nmme("CFSv2", last + 1, last + 1, &[0.1, 0.2, 0.3]);
    server.put_cpc_dmi(&truth.sst.index(Predictand::DMI));
    let options =
        format!("--mirror {} --first-year {} --nmme-models CFSv2", server.url, years.first);
    (server, options, last, truth)
}

#[test]
fn check_says_what_it_found_with_a_few_small_requests() {
    let ((server, options, last, truth), folder) = (providers(), Folder::new());
    let output = folder.command(&format!("sources check {options}")).output().unwrap();
    let found = String::from_utf8(output.stdout).unwrap();
    for words in [
        format!("sst to {last}, on 18 × 36 cells"),
        format!("z850 and z200 to {last}"),
        format!("3 months of forecast from init {last}"),
        format!("rain in 14 regions to {last}"),
        "godas      FAILING  no file from".to_owned(),
        format!("{}/cpc-dmi/", server.url),
    ] {
        assert!(found.contains(&words), "{found}\nlacks {words}");
    }
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("1 of 6 feeds are failing"));
    assert_eq!(server.requests().iter().filter(|request| request.status != 404).count(), 8);

    server.put("cobe-sst2/sst.mon.mean.nc", Style::default().file("sst", &truth.sst.field).bytes());
    assert!(
        folder.iod(&format!("sources check --feeds cobe-sst2 {options}")).contains("NetCDF, 1 MB")
    );
    assert_eq!(server.requests()[0].headers["range"], "bytes=0-15");
}

#[test]
fn fetched_files_give_a_forecast() {
    let ((server, options, last, _), folder) = (providers(), Folder::new());
    let fetch = format!("fetch --out data {options}");
    server.fail(&format!("ersst-v6/ersst.v6.{}01.nc", last.year() - 5), [Fault::Page]);
    folder.refuses(&fetch, "01.nc: is a web page");
    server.requests();

    let data = folder.iod(&fetch);
    assert_eq!(
        data,
        "--sst data/ersst-v6 --field z850=data/core --field z200=data/core --external data/nmme \
         --rain data/precl/precip.mon.mean.2.5x2.5.nc\n"
    );
    assert_eq!(server.requests().iter().filter(|request| request.status == 200).count(), 1);
    let forecast = folder.iod(&format!("forecast {data} --method persistence --format csv"));
    assert_eq!(rows(&forecast)[0]["init"], last.to_string());
    let rain = folder.iod(&format!("index {data} --predictand rain:Java --format csv"));
    assert_eq!(rows(&rain).last().unwrap()["month"], last.to_string());
}

#[test]
fn check_tries_every_model_and_allows_a_month_to_lack_a_few_analyses() {
    let ((server, options, last, truth), folder) = (providers(), Folder::new());
    let findings = |options: &str| {
        let output = folder.command(&format!("sources check {options}")).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let found = findings(&format!("--feeds ersst-v6,nmme {options},CanESM5"));
    assert!(found.contains("FAILING  no file from CanESM5"), "{found}");

    let index =
        server.put_core(&truth.fields["z850"], &truth.fields["z200"], last).replace(".grb", ".idx");
    let complete = String::from_utf8(server.remove(&index)).unwrap();
    let check = format!("--feeds ersst-v6,core {options}");
    server.put(&index, complete.replace("missing=0", "missing=1").into_bytes());
    assert!(findings(&check).contains(&format!("z850 and z200 to {last}")));
    server.put(&index, complete.replace("missing=0", "missing=120").into_bytes());
    assert!(findings(&check).contains("lacks 120 of the month's analyses"));
}
