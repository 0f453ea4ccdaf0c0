//! Data for tests: a seeded ocean with planted predictors, and the way to real data.

mod ocean;
mod rain;

use std::path::{Path, PathBuf};

pub use ocean::{Ocean, Planted};
pub use rain::RainyPlace;

/// A path within the real data, which are not part of the repository.
///
/// They are looked for in `IOD_TEST_DATA`, or else in `../shared/data`. Where they are absent this
/// reports the test as skipped and returns `None`, except in CI, where it fails the test.
pub fn shared_data(relative: &str) -> Option<PathBuf> {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
    let path = std::env::var_os("IOD_TEST_DATA").map_or(beside, PathBuf::from).join(relative);
    if !path.exists() {
        let in_ci = std::env::var("CI").is_ok_and(|value| value == "true");
        assert!(!in_ci, "CI needs the real data at {}; see IOD_TEST_DATA", path.display());
        // Written directly, because the test harness hides what `eprintln!` prints.
        let test = std::thread::current().name().unwrap_or("test").to_owned();
        let line = format!("skipped {test}: no real data at {}\n", path.display());
        std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).ok()?;
        return None;
    }
    Some(path)
}
