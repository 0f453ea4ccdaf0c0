//! What a release has stored opens, whole. `released/make.py` made the files that are read here.

use std::fs::File;
use std::io::read_to_string;
use std::path::Path;

use flate2::read::GzDecoder;
use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use store::testing::TestDatabase;

use crate::process::{Process, until};
use crate::{IOD, command, get, iod};

/// What follows the clock, or is put into words anew for each reply.
const NOT_STORED: [&str; 5] = ["status", "summary", "headline", "superseded", "elapsed"];

fn unpacked(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/services/released");
    read_to_string(GzDecoder::new(File::open(folder.join(name)).unwrap())).unwrap()
}

async fn released_database() -> String {
    let url = TestDatabase::unmigrated().await.url;
    let mut connection = PgConnection::connect(&url).await.unwrap();
    let dump = AssertSqlSafe(unpacked("0.1.0.database.sql.gz"));
    sqlx::raw_sql(dump).execute(&mut connection).await.unwrap();
    url
}

fn start(service: &str, url: &str, options: &str) -> Process {
    let binary = Path::new(IOD).with_file_name(format!("iod-{service}"));
    Process::start(command(binary, Path::new("."), options).env("DATABASE_URL", url))
}

async fn json(site: &str, path: &str) -> Value {
    serde_json::from_str(&get(&format!("{site}{path}")).await.1).unwrap()
}

/// A reply may have gained fields. Numbers that are worked out anew may differ by rounding.
#[track_caller]
fn assert_contains(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (_, Value::Object(fields)) => {
            for (name, then) in
                fields.iter().filter(|(name, _)| !NOT_STORED.contains(&name.as_str()))
            {
                assert_contains(&now[name], then, &format!("{place}/{name}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            for (at, (now, then)) in now.iter().zip(then).enumerate() {
                assert_contains(now, then, &format!("{place}/{at}"));
            }
        }
        (Value::Number(now), Value::Number(then)) => {
            assert!(
                (now.as_f64().unwrap() - then.as_f64().unwrap()).abs() < 1e-12,
                "{place}: {now}, {then}"
            );
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

#[tokio::test]
async fn the_first_releases_database_serves_the_same_numbers_and_goes_on() {
    let url = released_database().await;
    let mut gateway = start("gateway", &url, "--listen 127.0.0.1:0");
    let site = gateway.site().await;
    let replies: serde_json::Map<String, Value> =
        serde_json::from_str(&unpacked("0.1.0.replies.json.gz")).unwrap();
    assert_eq!(replies.len(), 13);
    for (path, then) in &replies {
        assert_contains(&json(&site, path).await, then, path);
    }
    let sources = json(&site, "/v1/sources").await;
    assert_eq!(
        (&sources["sources"][0]["name"], &sources["unreadable_rows"]),
        (&"ersst-v6".into(), &Value::Array(vec![]))
    );

    let empty = fixtures::Server::start();
    let _ingest = start(
        "ingest",
        &url,
        &format!("--feeds ersst-v6 --first-year 1998 --mirror {}", empty.url),
    );
    // Its inputs give a new outlook with no download, and the earlier ones stay as they were.
    let _workers = [
        start("predictor", &url, "--members 4 --no-backfill --seed 2"),
        start("trainer", &url, ""),
    ];
    let new =
        until(async || Some(json(&site, "/v1/outlook").await).filter(|now| now["seed"] == 2)).await;
    assert_eq!((&new["init"], &new["revision"]), (&"2018-07".into(), &3.into()));
    assert_contains(
        &new["recent"],
        &replies["/v1/outlooks/2018-07/1?method=blend&threshold=0.8"]["recent"],
        "recent",
    );
    let gained = json(&site, "/v1/outlook?predictand=east").await;
    assert_eq!((&gained["init"], &gained["revision"]), (&"2018-07".into(), &1.into()));
    for (path, then) in replies.iter().filter(|(path, _)| path.starts_with("/v1/outlooks/")) {
        assert_contains(&json(&site, path).await, then, path);
    }
    let status = iod(Path::new("."), &format!("status --database-url {url}")).unwrap();
    assert!(!status.contains("Unreadable") && !status.contains("failing"), "{status}");
}
