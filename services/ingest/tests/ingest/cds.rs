//! ERA5, against a stand-in for the Climate Data Store's API.

use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Json, Router};
use fixtures::{Server, Style, Time, Variable};
use iod_ingest::Fetched;
use readers::MapSource;
use serde_json::{Value, json};

use crate::{assert_true_to, changed, day, impatient, month, ocean, parse};

const KEY: &str = "abcd-1234";

#[derive(Clone, Copy, PartialEq)]
enum Mood {
    Willing,
    WantsLicence,
    /// Sends every request on to the download host.
    Redirecting,
}

struct Api {
    mood: Mood,
    /// Where results are downloaded from, and their size.
    result: (String, usize),
    calls: Mutex<Vec<(Method, String, String)>>,
}

async fn answer(
    State(api): State<Arc<Api>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> Response {
    let mut calls = api.calls.lock().unwrap();
    calls.push((method.clone(), uri.path().to_owned(), body));
    let refuse = |status, title, detail: String| {
        (status, Json(json!({"title": title, "detail": detail}))).into_response()
    };
    let reply = match (api.mood, uri.path()) {
        _ if headers["private-token"] != KEY => {
            return refuse(
                StatusCode::UNAUTHORIZED,
                "permission denied",
                format!("{:?} is unknown", headers["private-token"]),
            );
        }
        (Mood::Redirecting, _) => return Redirect::temporary(&api.result.0).into_response(),
        (Mood::WantsLicence, _) => {
            return refuse(
                StatusCode::FORBIDDEN,
                "required licences not accepted",
                "please accept cc-by".into(),
            );
        }
        (_, path) if path.ends_with("/execution") => {
            json!({"jobID": "job-1", "status": "accepted"})
        }
        (_, "/api/retrieve/v1/jobs/job-1") => {
            json!({"status": if calls.len() < 4 { "running" } else { "successful" }})
        }
        (_, "/api/retrieve/v1/jobs/job-1/results") => {
            json!({"asset": {"value": {"href": api.result.0, "file:size": api.result.1}}})
        }
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    Json(reply).into_response()
}

/// Fetches 2003, and gives what the API and the download host saw.
async fn fetch(mood: Mood, key: &str, out: &std::path::Path) -> (Fetched, Arc<Api>, Server) {
    let (downloads, heights) = (Server::start(), ocean(2003).fields);
    let style = Style {
        compressed: true,
        names: ["valid_time", "latitude", "longitude"],
        time: Time::SecondsSince1970,
        units: "m**2 s**-2",
        ..Style::default()
    };
    let [mut file, mut lower] =
        ["z200", "z850"].map(|name| style.file("z", &changed(&heights[name], |m| m * 9.80665)));
    file.variable("z").values.append(&mut lower.variable("z").values);
    file.variable("z").dimensions.insert(0, "pressure_level".to_owned());
    file.variables.push(Variable::axis("pressure_level", [200.0, 850.0]).with("units", "hPa"));
    let bytes = file.bytes();
    let api = Arc::new(Api {
        mood,
        result: (format!("{}/result", downloads.url), bytes.len()),
        calls: Mutex::default(),
    });
    downloads.put("result", bytes);

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(
        axum::serve(listener, Router::new().fallback(answer).with_state(api.clone())).into_future(),
    );
    let options = parse(&format!(
        "--feeds era5 --first-year 2003 --cds-key {key} --mirror era5=http://{address}/api"
    ));
    assert!(!format!("{options:?}").contains(key));
    let fetched =
        iod_ingest::fetch(&options, out, day(month("2004-01"), 9), impatient(), |_, _, _| ()).await;
    (fetched.unwrap().remove(0), api, downloads)
}

#[tokio::test]
async fn a_job_is_submitted_awaited_downloaded_without_the_key_and_deleted() {
    let out = tempfile::tempdir().unwrap();
    let (fetched, api, downloads) = fetch(Mood::Willing, KEY, out.path()).await;
    assert_eq!((fetched.downloaded, fetched.failures), (1, vec![]));
    let calls = api.calls.lock().unwrap();
    let request: Value = serde_json::from_str(&calls[0].2).unwrap();
    assert_eq!(request["inputs"]["pressure_level"], json!(["850", "200"]));
    assert_eq!((calls.len(), &calls[5].0), (6, &Method::DELETE));
    assert!(!downloads.requests()[0].headers.contains_key("private-token"));
    let z850 = MapSource::new("z850", out.path().join("era5")).field().unwrap();
    assert_true_to(&z850, &ocean(2003).fields["z850"], 0.01);
}

#[tokio::test]
async fn a_refusal_shows_the_servers_words_and_is_not_tried_again() {
    let out = tempfile::tempdir().unwrap();
    for (mood, key, words) in [
        (
            Mood::WantsLicence,
            KEY,
            ["please accept cc-by", "monthly-means?tab=download#manage-licences"],
        ),
        (Mood::Willing, "wrong-key", ["401", "\"[hidden]\" is unknown"]),
        (Mood::Redirecting, KEY, ["307", "era5.2003.nc"]),
    ] {
        let (fetched, api, downloads) = fetch(mood, key, out.path()).await;
        let failure = &fetched.failures[0];
        assert!(
            words.iter().all(|word| failure.contains(word)) && !failure.contains(key),
            "{failure}"
        );
        assert_eq!((api.calls.lock().unwrap().len(), downloads.requests().len()), (1, 0));
    }
}

#[tokio::test]
async fn a_year_is_fetched_again_until_it_was_fetched_as_final() {
    let out = tempfile::tempdir().unwrap();
    fetch(Mood::Willing, KEY, out.path()).await;
    for (written, again) in [("2003-10", 1), ("2004-05", 0)] {
        let file = std::fs::File::open(out.path().join("era5/era5.2003.nc")).unwrap();
        file.set_modified(day(month(written), 9).into()).unwrap();
        assert_eq!(fetch(Mood::Willing, KEY, out.path()).await.0.downloaded, again, "{written}");
    }
}
