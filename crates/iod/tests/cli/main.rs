//! The `iod` command, run as users run it.

mod dates;
mod external;
mod files;
mod forecast;
mod gate;
mod grids;
mod hindcast;
mod index;
mod limits;
mod predictands;
mod rain_forecast;
mod rain_inputs;
mod regions;
mod reproduce;
mod sources;
mod strong_events;
mod tables;
mod verify;

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use simulation::Ocean;
use tempfile::TempDir;

/// A folder to run commands in, with the simulated ocean in `sst.nc`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        fixtures::write_field(folder.path("sst.nc"), "sst", &Ocean::default().sst_only().sst.field);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    /// `arguments` are separated by spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_iod"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// The standard output of a command that must succeed.
    fn iod(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(
            output.status.success(),
            "iod {arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.iod(&format!("{arguments} --format json"))).unwrap()
    }

    /// Asserts that a command fails with this complaint, and prints no result.
    fn refuses(&self, arguments: &str, complaint: &str) {
        let output = self.command(arguments).output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(1 | 2)), "iod {arguments}: {error}");
        assert!(error.contains(complaint), "iod {arguments}: {error}");
        assert_eq!(output.stdout, b"");
    }
}

/// The rows of a CSV without quotes, by column.
fn rows(csv: &str) -> Vec<HashMap<&str, &str>> {
    let mut lines = csv.lines().map(|line| line.split(','));
    let header = lines.next().unwrap();
    lines.map(|cells| header.clone().zip(cells).collect()).collect()
}

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}
