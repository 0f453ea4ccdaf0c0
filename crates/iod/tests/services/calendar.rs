//! What the service does as days and months pass, under a clock that the test sets.

use std::fs;

use fixtures::{Fault, Server};

use crate::site::{Site, month};

#[tokio::test]
async fn a_provider_is_overdue_from_the_15th_and_its_old_files_are_checked_every_28_days() {
    let (mut site, mirror) = (Site::new("1989-12"), Server::start());
    let mut sst = site.truth.sst.field.clone();
    month("1995-01")
        .through(month("2013-05"))
        .for_each(|month| drop(mirror.put_ersst(&sst, month)));
    let abandoned = site.path("tmp/.iod-download-of-a-killed-process");
    fs::create_dir_all(&abandoned).unwrap();
    fs::File::open(&abandoned).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    site.set_date("2013-07-01");
    site.serve(&format!(
        "--feeds ersst-v6 --first-year 1995 --no-backfill --mirror {}",
        mirror.url
    ))
    .await;
    assert_eq!(site.outlook("2013-05", 1).await["status"], "current");
    site.source_error("ersst-v6", None).await;
    assert!(!abandoned.exists());

    let revised = site
        .true_map("2000-10")
        .iter()
        .enumerate()
        .map(|(at, v)| v + (at % 36) as f32 / 200.0)
        .collect();
    sst.insert(month("2000-10"), revised);
    let old_file = mirror.put_ersst(&sst, month("2000-10"));
    mirror.requests();
    site.set_date("2013-07-16");
    site.source_error("ersst-v6", Some("overdue: its data end with 2013-05")).await;
    site.wait_for("/v1/outlook", |outlook| outlook["status"] == "stale").await;
    site.settle().await;
    assert!(site.text("/metrics").await.contains("iod_outlook_stale 1"));
    let requests = mirror.requests();
    assert!(requests.iter().all(|request| request.path.contains(".2013") && request.status != 200));

    // A fault outlasts one pass's four tries, and the file is asked for again.
    mirror.fail("ersst-v6/ersst.v6.201306.nc", vec![Fault::Status(503); 6]);
    mirror.put_ersst(&sst, month("2013-06"));
    assert_eq!(site.outlook("2013-06", 1).await["status"], "current");
    site.source_error("ersst-v6", None).await;
    assert!(mirror.requests().iter().all(|request| request.path != old_file));

    site.set_date("2013-07-30");
    site.outlook("2013-06", 2).await;
}

#[tokio::test]
async fn months_that_a_wrong_clock_left_out_come_in_once_it_is_corrected() {
    let (mut site, mirror) = (Site::new("2013-06"), Server::start());
    for year in 1990..=2013 {
        let last = month(&format!("{year}-12")).min(month("2013-06"));
        let mut ssh = site.truth.fields["z850"].clone();
        ssh.retain(|month| month.year() == year);
        for (month, map) in ssh.clone().iter() {
            ssh.insert(month, map.iter().map(|height| (height - 1490.0) / 100.0).collect());
        }
        mirror.put_godas(&ssh, last);
    }
    site.set_date("2013-03-10");
    let feeds = format!("--feeds godas --first-year 1990 --mirror {}", mirror.url);
    site.serve(&format!("--sst sst --no-backfill {feeds}")).await;
    site.outlook("2013-02", 1).await;
    site.set_date("2013-07-10");
    site.outlook("2013-06", 1).await;
    site.wait_for("/v1/sources", |reply| reply["sources"][1]["newest"] == "2013-06").await;
}

#[tokio::test]
async fn a_cancelled_backfill_is_planned_again_and_old_requests_are_deleted() {
    let mut site = Site::new("2013-05");
    site.serve("--sst sst --threads 1 --members 300 --api-token secret").await;
    site.outlook("2013-05", 1).await;
    let runs = site.json("/v1/runs").await;
    let slowest = &runs["runs"][0];
    site.operate(&format!("cancel {}", slowest["id"])).unwrap();
    let request = site.post("/v1/runs", r#"{"init": "2010-07", "method": "persistence"}"#).await;
    let request = format!("/v1/runs/{}", request["id"]);
    site.wait_for(&request, |run| run["results"].as_array().is_some_and(|all| !all.is_empty()))
        .await;

    // The database has a clock of its own, so the run is made older there.
    site.run_sql(
        "update runs set finished_at = finished_at - interval '31 days' where purpose = 'request'",
    )
    .await;
    site.put_true("2013-06");
    site.wait_for(&request, |run| run["results"].as_array().is_some_and(Vec::is_empty)).await;
    let again = |run: &&serde_json::Value| {
        ["method", "protocol", "inits"].iter().all(|part| run[part] == slowest[part])
    };
    site.wait_for("/v1/runs", |now| {
        now["runs"].as_array().unwrap().iter().filter(again).count() == 2
    })
    .await;
}
