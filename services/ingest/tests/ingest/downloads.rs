//! The downloader's manners, seen from the server.

use std::path::Path;
use std::time::Duration;

use fixtures::{Fault, Request, Server, Style};
use iod_ingest::{Fetched, RetryPolicy};

use crate::{day, impatient, month, ocean, parse};

const PATH: &str = "cobe-sst2/sst.mon.mean.nc";

fn server() -> (Server, Vec<u8>) {
    let (server, bytes) =
        (Server::start(), Style::default().file("sst", &ocean(2003).sst.field).bytes());
    server.put(PATH, bytes.clone());
    (server, bytes)
}

async fn fetch(server: &Server, out: &Path, retries: RetryPolicy) -> Fetched {
    let options = parse(&format!(
        "--feeds cobe-sst2 --mirror {}",
        server.url.replace("//", "//user:secret@")
    ));
    iod_ingest::fetch(&options, out, day(month("2004-01"), 5), retries, |_, _, _| ())
        .await
        .unwrap()
        .remove(0)
}

fn statuses(requests: &[Request]) -> Vec<u16> {
    requests.iter().map(|request| request.status).collect()
}

#[tokio::test]
async fn a_cut_download_is_resumed_for_as_long_as_it_advances() {
    let ((server, bytes), out) = (server(), tempfile::tempdir().unwrap());
    server.fail(PATH, vec![Fault::Cut; 6]);
    assert_eq!(fetch(&server, out.path(), impatient()).await.downloaded, 1);
    assert_eq!(std::fs::read(out.path().join(PATH)).unwrap(), bytes);
    let requests = server.requests();
    assert_eq!(statuses(&requests), [200, 206, 206, 206, 206, 206, 206]);
    assert_eq!(requests[1].headers["range"], format!("bytes={}-", bytes.len() / 2));
    assert!(requests[1].headers.contains_key("if-range"));
    assert!(requests[0].headers["user-agent"].to_str().unwrap().starts_with("iod/"));

    assert_eq!(fetch(&server, out.path(), impatient()).await.unchanged, 1);
    assert_eq!(statuses(&server.requests()), [304]);
    assert_eq!(std::fs::read_dir(out.path().join("cobe-sst2")).unwrap().count(), 1);
}

#[tokio::test]
async fn passing_faults_are_tried_again_and_lasting_ones_are_not() {
    let ((server, _), out) = (server(), tempfile::tempdir().unwrap());
    let hasty = RetryPolicy { silence: Duration::from_secs(1), ..impatient() };
    for (faults, asked, words) in [
        (vec![Fault::Status(403)], vec![403], "403 Forbidden"),
        (vec![Fault::Status(503); 4], vec![503; 4], "503 Service Unavailable"),
        (vec![Fault::Page], vec![200], "is a web page"),
        (vec![Fault::TooManyRequests("3600".into())], vec![429], "a pause of 60 minutes"),
        (
            vec![Fault::TooManyRequests("Fri, 01 Jan 2100 00:00:00 GMT".into())],
            vec![429],
            "a pause of 1440 minutes",
        ),
    ] {
        server.fail(PATH, faults);
        let failure = fetch(&server, out.path(), impatient()).await.failures.remove(0);
        assert!(failure.contains(words) && !failure.contains("secret"), "{failure}");
        assert_eq!(statuses(&server.requests()), asked);
        assert!(!out.path().join(PATH).exists());
    }
    server.fail(PATH, [Fault::Silence, Fault::TooManyRequests("1".into())]);
    assert_eq!(fetch(&server, out.path(), hasty).await.downloaded, 1);
    assert_eq!(statuses(&server.requests())[..2], [0, 429]);
}

#[tokio::test]
async fn only_two_records_of_a_gaussian_grib_file_are_fetched() {
    let (server, out) = (Server::start(), tempfile::tempdir().unwrap());
    for ending in ["grb", "idx"] {
        let Some(path) = simulation::shared_data(&format!("formats/core-like-pgb.202201.{ending}"))
        else {
            return;
        };
        server.put(&format!("core/2022/pgb.202201.{ending}"), std::fs::read(path).unwrap());
    }
    let options = parse(&format!("--feeds core --first-year 2022 --mirror {}", server.url));
    let fetched = iod_ingest::fetch(
        &options,
        out.path(),
        day(month("2022-02"), 5),
        impatient(),
        |_, _, _| (),
    )
    .await;
    assert_eq!(fetched.unwrap()[0].downloaded, 1);
    let requests = server.requests();
    assert_eq!(requests[2].headers["range"], "bytes=126745-229473");
    assert_eq!(requests[3].headers["range"], "bytes=336071-");
    assert!(requests[2..].iter().all(|request| request.headers.contains_key("if-match")));
}

#[tokio::test]
async fn too_many_requests_pause_the_host_even_if_it_names_no_time() {
    let ((server, _), out) = (server(), tempfile::tempdir().unwrap());
    server.fail(PATH, [Fault::Status(429)]);
    let retries = RetryPolicy { longest_wait: Duration::ZERO, ..RetryPolicy::default() };
    let failures = fetch(&server, out.path(), retries).await.failures;
    assert!(failures[0].contains("a pause of 1 minutes"), "{failures:?}");
    assert_eq!(statuses(&server.requests()), [429]);
}
