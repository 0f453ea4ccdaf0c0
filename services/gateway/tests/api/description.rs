use std::path::Path;

use iod_gateway::Settings;

use crate::world::World;

/// Clients are generated from the description, so each change to it should be seen in review.
#[tokio::test]
async fn the_openapi_description_is_the_one_on_record() {
    let served = World::new(Settings::default()).await.json("/openapi.json").await;
    let served = format!("{served:#}\n");
    let snapshot = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/api/openapi.json");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&snapshot, &served).unwrap();
    }
    let recorded = std::fs::read_to_string(&snapshot).unwrap();
    let difference =
        served.lines().zip(recorded.lines()).zip(1..).find(|((new, old), _)| new != old);
    assert_eq!(difference, None, "if the change is meant, run this test with UPDATE_SNAPSHOTS=1");
}
