use std::path::Path;

use nix::sys::signal::Signal;
use serde_json::Value;
use store::testing::TestDatabase;

use crate::process::{Process, until};
use crate::{IOD, command, get, iod, ocean, outlook};

#[tokio::test]
async fn four_processes_with_their_own_roles_give_the_numbers_of_iod_forecast() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, inputs) = (folder.path(), ocean().everything());
    fixtures::write_field(folder.join("sst.nc"), "sst", &inputs.sst.field);
    fixtures::write_field(folder.join("z200.nc"), "hgt", &inputs.fields["z200"]);
    let data = "--sst sst.nc --field z200=z200.nc";

    let url = TestDatabase::unmigrated().await.url;
    let generate = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../deploy/generate-secrets");
    assert!(command(generate, folder, "secrets").status().unwrap().success());
    iod(folder, &format!("migrate --database-url {url} --passwords secrets")).unwrap();
    let start = |name: &str, arguments: &str| {
        let binary = Path::new(IOD).with_file_name(format!("iod-{name}"));
        let arguments = format!("{arguments} --log-format json --operations-listen 127.0.0.1:0");
        let url = url.replace("user=iod", &format!("user=iod_{name}"));
        Process::start(command(binary, folder, &arguments).env("DATABASE_URL", url))
    };
    let mut services = [
        start("gateway", "--listen 127.0.0.1:0"),
        start("ingest", data),
        start("predictor", "--members 8 --no-backfill"),
        start("trainer", ""),
    ];

    let served = outlook(&services[0].site().await).await;
    let direct = iod(folder, &format!("forecast {data} --members 8 --format json")).unwrap();
    let direct: Value = serde_json::from_str(&direct).unwrap();
    for part in ["init", "index", "targets"] {
        assert!(!direct[part].is_null());
        assert_eq!(served[part], direct[part], "{part}");
    }

    let published = "\"message\":\"Published an outlook";
    services[3].logs(published).await;
    let log = services[3].log();
    let line: Value =
        serde_json::from_str(log.lines().find(|l| l.contains(published)).unwrap()).unwrap();
    assert_eq!(line["span"]["run"], 1);
    let metrics = ["iod_outlook_stale", "iod_build_info", "iod_jobs_total", "iod_jobs_total"];
    for (service, metric) in services.iter_mut().zip(metrics) {
        let address = service.logs("\"Serving health and metrics\",\"address\":\"").await;
        assert_eq!(get(&format!("http://{address}/readyz")).await.0, 200);
        assert!(get(&format!("http://{address}/metrics")).await.1.contains(metric), "{metric}");
        assert!(service.stop(Signal::SIGTERM).success());
    }
}

#[tokio::test]
async fn a_job_that_four_trainers_die_on_parks_its_run_until_it_is_retried() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, url) = (folder.path(), TestDatabase::new().await.url);
    fixtures::write_field(folder.join("sst.nc"), "sst", &ocean().sst_only().sst.field);
    let start = |name: &str, arguments: &str| {
        let binary = Path::new(IOD).with_file_name(format!("iod-{name}"));
        Process::start(command(binary, folder, arguments).env("DATABASE_URL", &url))
    };
    let operate =
        |arguments: &str| iod(folder, &format!("{arguments} --database-url {url}")).unwrap();
    let _ingest = start("ingest", "--sst sst.nc");
    let _predictor = start(
        "predictor",
        "--method screened --members 10000 --years 1998-2015 --no-backfill --lease 6",
    );
    // The queue's row reads: who, how many jobs wait, how many are under way.
    let busy = |status: &str| {
        status.lines().any(|line| matches!(line.split_whitespace().collect::<Vec<_>>()[..], ["trainer", _, jobs] if jobs != "0"))
    };
    let mut deaths = 0;
    while !operate("status").contains("parked") {
        until(async || (!busy(&operate("status"))).then_some(())).await;
        let mut trainer = start("trainer", "--threads 4 --lease 6");
        until(async || Some(operate("status")).filter(|now| busy(now) || now.contains("parked")))
            .await;
        trainer.stop(Signal::SIGKILL);
        deaths += 1;
    }
    assert!(deaths > 4 && operate("status").contains("4 workers died"));
    operate("retry 1");
    assert!(operate("status").contains("running"));
}
