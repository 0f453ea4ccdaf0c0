use std::io::Read;

use iod_gateway::Settings;

use crate::world::{World, assert_problem};

#[tokio::test]
async fn replies_are_made_for_polling() {
    let world = World::published(Settings::default()).await;
    for path in ["/v1/outlook", "/v1/index?format=csv", "/v1/sources"] {
        let with = async |name, value: &str| {
            world.request("GET", path).header(name, value).send().await.unwrap()
        };
        let first = world.get(path).await;
        let (headers, body) = (first.headers().clone(), first.bytes().await.unwrap());
        assert_eq!(headers["access-control-allow-origin"], "*");
        assert!(headers.contains_key("cache-control"));
        let tag = headers["etag"].to_str().unwrap();
        assert_eq!(with("if-none-match", &format!("\"other\", {tag}")).await.status(), 304);
        assert_eq!(with("if-none-match", "\"other\"").await.status(), 200);

        let gzipped = with("accept-encoding", "br, gzip;q=0.5").await.bytes().await.unwrap();
        let mut unzipped = Vec::new();
        flate2::read::GzDecoder::new(&*gzipped).read_to_end(&mut unzipped).unwrap();
        assert_eq!(unzipped, body);
        assert_eq!(with("accept-encoding", "gzip;q=0").await.bytes().await.unwrap(), body);
        let head = world.request("HEAD", path).send().await.unwrap();
        assert_eq!(head.headers()["content-length"], body.len().to_string());
    }
    let preflight =
        world.request("OPTIONS", "/v1/outlook").header("access-control-request-method", "GET");
    assert_eq!(
        preflight.send().await.unwrap().headers()["access-control-allow-methods"],
        "GET,HEAD"
    );
}

#[tokio::test]
async fn a_bad_request_is_told_what_is_allowed() {
    let world = World::published(Settings::default()).await;
    for (path, status, mentions) in [
        ("/v1/outlook?treshold=1", 400, "`threshold`"),
        ("/v1/outlook?threshold=NaN", 400, "from -5 to 5"),
        ("/v1/outlook?method=magic", 400, "persistence"),
        ("/v1/outlook?method=paper", 404, "/v1/outlooks"),
        ("/v1/outlooks/July", 400, "2018-04"),
        ("/v1/index?format=netcdf", 400, "table, csv, json"),
        ("/v1/index?limit=0", 400, "from 1 to 20000"),
        ("/v1/hindcasts?init=13", 400, "SON"),
        ("/v1/hindcasts?years=2020-1990", 400, "earliest first"),
        (
            "/v1/verification?method=blend,ridge,paper&protocol=nested,retroactive,paper,paper-70,paper-80",
            400,
            "at most 12",
        ),
        ("/v1/triggers?probability=60", 400, "from 0 to 1"),
        ("/v1/nothing", 404, "/docs"),
        (&format!("/v1/index?years={}", "1".repeat(3000)), 414, "2048 bytes"),
    ] {
        assert_problem(world.get(path).await, status, mentions).await;
    }
    let response = world.request("DELETE", "/v1/outlook").send().await.unwrap();
    assert_eq!(response.headers()["allow"], "GET,HEAD");
    assert_problem(response, 405, "Allow").await;
    for (bytes, status) in [(65_000, 200), (66_000, 431)] {
        let request = world.request("GET", "/v1/outlook").header("padding", "x".repeat(bytes));
        assert_eq!(request.send().await.unwrap().status(), status);
    }
}

#[tokio::test]
async fn clients_behind_a_trusted_proxy_are_limited_one_by_one() {
    let (rate_limit, trusted_proxy) =
        (1.try_into().unwrap(), vec!["127.0.0.1/32".parse().unwrap()]);
    let world = World::new(Settings { rate_limit, trusted_proxy, ..Settings::default() }).await;
    let from = async |client, path| {
        world.request("GET", path).header("x-forwarded-for", client).send().await.unwrap()
    };
    let mut refusal = None;
    for _ in 0..1000 {
        refusal = Some(from("192.0.2.1", "/v1/sources").await)
            .filter(|response| response.status() != 200);
        if refusal.is_some() {
            break;
        }
    }
    let refusal = refusal.unwrap();
    assert_eq!(refusal.headers()["retry-after"], "1");
    assert_problem(refusal, 429, "a second").await;
    assert_eq!(from("192.0.2.2", "/v1/sources").await.status(), 200);
    for probe in ["/healthz", "/readyz"] {
        assert_eq!(from("192.0.2.1", probe).await.status(), 200, "{probe}");
    }
}

#[tokio::test]
async fn each_error_has_an_id_of_its_own() {
    let world = World::new(Settings::default()).await;
    let id = async || world.get("/v1/outlook").await.headers()["x-request-id"].clone();
    assert_ne!(id().await, id().await);
}
