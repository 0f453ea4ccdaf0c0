//! `iod serve` on its private database.

use std::os::unix::process::CommandExt;
use std::path::Path;

use local_postgres::Cluster;
use nix::sys::signal::Signal;
use nix::unistd::{Uid, User};
use store::Store;
use tempfile::TempDir;

use crate::process::{Process, until};
use crate::{IOD, command, iod, ocean, outlook};

const SERVE: &str = "serve --listen 127.0.0.1:0 --no-backfill";

fn folder() -> TempDir {
    let folder = tempfile::tempdir_in("/tmp").unwrap();
    fixtures::write_field(folder.path().join("sst.nc"), "sst", &ocean().sst_only().sst.field);
    folder
}

fn serve(folder: &Path, options: &str) -> Process {
    let mut command = command(IOD, folder, &format!("{SERVE} --data-dir . {options}"));
    Process::start(command.env("IOD_MEMBERS", "8"))
}

/// Postgres removes this file last.
fn postgres_runs(folder: &Path) -> bool {
    folder.join("postgres/data/postmaster.pid").exists()
}

#[tokio::test]
async fn the_sample_is_served_from_an_empty_folder_and_not_trained_twice() {
    let folder = tempfile::tempdir_in("/tmp").unwrap();
    let folder = folder.path();
    let mut first = serve(folder, "");
    first.logs("The sample outlook from").await;
    let served = outlook(&first.site().await).await;
    assert_eq!(served["status"], "sample");
    assert!(postgres_runs(folder));
    assert!(first.stop(Signal::SIGINT).success());
    assert!(!postgres_runs(folder));

    let mut second = serve(folder, "");
    assert_eq!(outlook(&second.site().await).await, served);
    let status = iod(folder, "status --data-dir .").unwrap();
    assert!(status.starts_with("Sample outlook from"), "{status}");
    assert!(second.stop(Signal::SIGTERM).success());
    assert!(first.log().contains("Started a run") && !second.log().contains("Started a run"));
}

#[tokio::test]
async fn a_killed_server_leaves_no_postgres_and_the_next_one_finishes_its_run() {
    let folder = folder();
    let folder = folder.path();
    let mut killed = serve(folder, "--sst sst.nc");
    killed.logs("Started a run").await;
    killed.stop(Signal::SIGKILL);
    until(async || (!postgres_runs(folder)).then_some(())).await;

    let mut next = serve(folder, "--sst sst.nc --lease 6");
    outlook(&next.site().await).await;
    let report = iod(folder, "recompute 2015-12 --data-dir .").unwrap();
    assert_eq!(report, "2015-12, revision 1: the largest difference is 0\n");

    let store = Store::connect(&Cluster::running_in(folder).unwrap()).unwrap();
    let age = sqlx::query("update runs set method_version = 0, release = '0.0.9'");
    age.execute(store.pool()).await.unwrap();
    assert!(iod(folder, "recompute 2015-12 --data-dir .").unwrap_err().contains("use iod 0.0.9"));
    assert!(iod(folder, "retry 1 --data-dir .").unwrap_err().contains("of method version 0"));
    assert!(next.stop(Signal::SIGINT).success());

    let error =
        iod(folder, &format!("{SERVE} --data-dir . --sst sst.nc --base 1991-2010")).unwrap_err();
    assert!(error.contains("cannot also hold that of --base 1991-2010"), "{error}");
    let error = iod(folder, &format!("{SERVE} --data-dir .")).unwrap_err();
    assert!(error.contains("cannot also hold that of the sample"), "{error}");
    assert!(!postgres_runs(folder));
}

#[tokio::test]
async fn an_ordinary_user_needs_only_a_home() {
    let folder = folder();
    let home = folder.path();
    // The build may be in a folder that only its owner can enter.
    assert!(command("cp", home, "").args([IOD, "iod"]).status().unwrap().success());
    let mut serve =
        command(home.join("iod"), home, &format!("{SERVE} --sst sst.nc --method persistence"));
    serve.env("HOME", home).env_remove("XDG_DATA_HOME").env_remove("TMPDIR");
    if Uid::effective().is_root() {
        let nobody = User::from_name("nobody").unwrap().unwrap();
        std::os::unix::fs::chown(home, Some(nobody.uid.as_raw()), None).unwrap();
        serve.uid(nobody.uid.as_raw()).gid(nobody.gid.as_raw());
    }
    let mut server = Process::start(&mut serve);
    outlook(&server.site().await).await;
    assert!(postgres_runs(&home.join(".local/share/iod/files")));
    assert!(server.stop(Signal::SIGINT).success());
}

#[tokio::test]
async fn a_run_is_cancelled_and_retried_by_command() {
    let folder = folder();
    let folder = folder.path();
    let mut server = serve(folder, "--sst sst.nc --threads 1 --method screened --members 10000");
    server.logs("Started a run").await;
    let state = || iod(folder, "status --data-dir .").unwrap();
    assert!(iod(folder, "retry 1 --data-dir .").unwrap_err().contains("run 1 is running"));
    iod(folder, "cancel 1 --data-dir .").unwrap();
    assert!(server.stop(Signal::SIGTERM).success());

    assert!(state().contains("cancelled"));
    iod(folder, "retry 1 --data-dir .").unwrap();
    assert!(!state().contains("cancelled"));
    assert!(iod(folder, "cancel 7 --data-dir .").unwrap_err().contains("there is no run 7"));
}

#[test]
fn a_bad_file_stops_the_server_with_its_name() {
    let folder = folder();
    let folder = folder.path();
    std::fs::write(folder.join("page.nc"), "<html>Not found</html>").unwrap();
    let error = iod(folder, &format!("{SERVE} --data-dir . --sst page.nc")).unwrap_err();
    assert!(error.lines().last().unwrap().contains("page.nc"), "{error}");
    assert!(!postgres_runs(folder));
    assert!(
        iod(folder, "status --data-dir nowhere").unwrap_err().contains("no database in nowhere")
    );
}

#[test]
fn completions_know_every_option() {
    assert!(iod(Path::new("."), "completions bash").unwrap().contains("--no-backfill"));
}
