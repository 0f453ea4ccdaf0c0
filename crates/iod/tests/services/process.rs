use std::fs::File;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::NamedTempFile;

/// A process with its log. It is killed if a test fails.
pub struct Process {
    child: Child,
    log: NamedTempFile,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let child = command.stderr(File::create(log.path()).unwrap()).spawn();
        let hint = "`cargo test --workspace` builds every binary";
        Self { child: child.unwrap_or_else(|error| panic!("{command:?}: {error}; {hint}")), log }
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.log.path()).unwrap()).into_owned()
    }

    /// What follows `prefix` in the log, up to a quote or the end of the line.
    pub async fn logs(&mut self, prefix: &str) -> String {
        until(async || {
            assert_eq!(self.child.try_wait().unwrap(), None);
            let log = self.log();
            Some(log.split_once(prefix)?.1.split_once(['"', '\n'])?.0.to_owned())
        })
        .await
    }

    /// The gateway's address.
    pub async fn site(&mut self) -> String {
        self.logs("Serving on ").await
    }

    pub fn stop(&mut self, signal: Signal) -> ExitStatus {
        kill(Pid::from_raw(self.child.id() as i32), signal).unwrap();
        self.child.wait().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("{}", self.log());
        }
    }
}

/// The limit only keeps a broken test from hanging.
pub async fn until<T>(mut look: impl AsyncFnMut() -> Option<T>) -> T {
    for _ in 0..3000 {
        if let Some(found) = look().await {
            return found;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("it never happened");
}
