use std::process::Command;

use store::testing::TestDatabase;

fn error_of(url: &str, arguments: &[&str]) -> String {
    let mut predictor = Command::new(env!("CARGO_BIN_EXE_iod-predictor"));
    let output = predictor.env("DATABASE_URL", url).args(arguments).output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[tokio::test]
async fn what_waiting_cannot_cure_stops_the_predictor() {
    let url = TestDatabase::unmigrated().await.url;
    assert!(error_of(&url, &["--members", "0"]).contains("members is 0"));
    let missing = url.replace("///test_", "///missing_");
    assert!(error_of(&missing, &[]).contains("does not exist"));
}
