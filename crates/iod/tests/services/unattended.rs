//! The service keeps itself current, and says so when it cannot.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use fixtures::{Fault, Server, Style};
use flate2::write::GzEncoder;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;
use store::testing::TestDatabase;

use crate::process::{Process, until};
use crate::site::{Site, month, named};
use crate::{IOD, command, get, iod};

const OWN_FILES: &str = "--sst sst --no-backfill";

fn task_is(reply: &Value, name: &str, state: &str) -> bool {
    named(&reply["tasks"], name).is_some_and(|task| task["state"] == state)
}

#[tokio::test]
async fn a_fault_that_passes_by_itself_needs_no_change_to_the_files() {
    let mut site = Site::new("2013-05");
    site.serve(OWN_FILES).await;
    site.outlook("2013-05", 1).await;

    // It cannot be unpacked while there is no temporary folder.
    fs::remove_dir(site.path("tmp")).unwrap();
    let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&Style::ersst("v5", &site.truth.sst.field, month("2013-06")).bytes()).unwrap();
    site.write(&site.file_of("2013-06").with_extension("nc.gz"), packed.finish().unwrap());
    site.source_error("sst", Some("ersst.v5.201306.nc.gz")).await;
    fs::create_dir(site.path("tmp")).unwrap();
    site.outlook("2013-06", 1).await;
    site.source_error("sst", None).await;
}

#[tokio::test]
async fn a_killed_private_postgres_is_started_again() {
    let mut site = Site::new("2013-05");
    site.serve(OWN_FILES).await;
    site.outlook("2013-05", 1).await;
    let lock = fs::read_to_string(site.path("postgres/data/postmaster.pid")).unwrap();
    kill(Pid::from_raw(lock.lines().next().unwrap().parse().unwrap()), Signal::SIGKILL).unwrap();
    site.put_true("2013-06");
    site.outlook("2013-06", 1).await;
    assert!(site.operate("status").unwrap().contains("it had stopped, and was started again"));
}

#[tokio::test]
async fn a_server_whose_log_has_closed_goes_on_and_stops_when_asked() {
    let site = Site::new("2013-05");
    let serve =
        format!("serve --listen 127.0.0.1:0 --data-dir . --method damped-persistence {OWN_FILES}");
    let mut server = command(IOD, site.folder(), &serve).stderr(Stdio::piped()).spawn().unwrap();
    let address =
        |line: std::io::Result<String>| Some(line.ok()?.split_once("Serving on ")?.1.to_owned());
    let url = BufReader::new(server.stderr.take().unwrap()).lines().find_map(address).unwrap();
    crate::outlook(&url).await;
    kill(Pid::from_raw(server.id() as i32), Signal::SIGTERM).unwrap();
    assert!(until(async || server.try_wait().unwrap()).await.success());
}

#[tokio::test]
async fn an_optional_file_that_has_gone_bad_stops_no_later_start() {
    let mut site = Site::new("2013-05");
    fixtures::write_field(site.path("z.nc"), "hgt", &site.truth.fields["z200"]);
    let options = format!("{OWN_FILES} --field z200=z.nc");
    site.serve(&options).await;
    site.outlook("2013-05", 1).await;
    site.stop();

    fs::write(site.path("z.nc"), "<html>Not found</html>").unwrap();
    site.put_true("2013-06");
    site.serve(&options).await;
    let outlook = site.outlook("2013-06", 1).await;
    assert_eq!(named(&outlook["inputs"], "z200").unwrap()["newest"], "2013-06");
    site.source_error("z200", Some("z.nc: ")).await;
}

#[tokio::test]
async fn a_pass_that_hangs_fails_readiness_and_a_feed_that_never_came_is_listed() {
    let (mut site, mirror) = (Site::new("1989-12"), Server::start());
    let put = |month| mirror.put_ersst(&site.truth.sst.field, month);
    let newest = month("1990-01").through(month("2013-05")).map(put).max().unwrap();
    let feeds = format!("--feeds ersst-v6,godas --first-year 1990 --mirror {}", mirror.url);
    site.serve(&format!("{feeds} --no-backfill")).await;
    let outlook = site.outlook("2013-05", 1).await;
    assert_eq!(named(&outlook["inputs"], "ssh").unwrap()["status"], "late");
    assert!(site.operate("recompute 2013-05").unwrap().ends_with("difference is 0\n"));
    site.wait_for("/v1/sources", |reply| task_is(reply, "ingest", "working")).await;
    let readiness = async || get(&format!("{}/readyz", site.url)).await.0;
    until(async || (readiness().await == 200).then_some(())).await;

    mirror.fail(&newest, [Fault::Silence]);
    site.wait_for("/v1/sources", |reply| task_is(reply, "ingest", "overdue")).await;
    assert_eq!(readiness().await, 503);
    assert!(site.text("/metrics").await.contains("iod_task_overdue{task=\"ingest\"} 1"));
    assert!(site.operate("status").unwrap().contains("overdue"));
    assert_eq!(site.json("/v1/outlook").await, outlook);
}

#[tokio::test]
async fn a_job_or_a_pass_that_fails_is_counted_and_shown() {
    let mut site = Site::new("2013-05");
    site.serve(OWN_FILES).await;
    site.outlook("2013-05", 1).await;
    site.run_sql("select graphile_worker.add_job('trainer', 'null', max_attempts => 1)").await;
    site.wait_for("/v1/sources", |reply| task_is(reply, "trainer", "failing")).await;
    assert!(site.text("/metrics").await.contains("iod_task_failures_total{task=\"trainer\"} 1"));

    site.run_sql("alter table snapshots add constraint broken check (false) not valid").await;
    site.put_true("2013-06");
    site.wait_for("/v1/sources", |reply| task_is(reply, "ingest", "failing")).await;
    let status = site.operate("status").unwrap();
    assert!(
        status.contains("a job failed") && status.contains("constraint \"broken\""),
        "{status}"
    );
    site.run_sql("alter table snapshots drop constraint broken").await;
    site.outlook("2013-06", 1).await;
    let recovered =
        |reply: &Value| task_is(reply, "ingest", "working") && task_is(reply, "trainer", "working");
    site.wait_for("/v1/sources", recovered).await;
}

#[tokio::test]
async fn rows_that_cannot_be_read_are_skipped_and_counted() {
    let mut site = Site::new("2013-05");
    site.serve(OWN_FILES).await;
    site.outlook("2013-05", 1).await;
    let rows_of_a_later_release = "
        insert into runs (purpose, state, snapshot, plan, method_version, release)
        values ('request', 'done', 1, '{}', 99, '9');
        insert into outlooks (method, init, revision, run, main, sample, retrospective, outlook)
        select 'oracle', init, 1, 2, true, false, false, outlook from outlooks;
        update hindcasts set format = 99 where method = 'persistence'";
    site.run_sql(rows_of_a_later_release).await;
    site.put_true("2013-06");
    site.outlook("2013-06", 1).await;

    site.serve(OWN_FILES).await;
    site.outlook("2013-06", 1).await;
    let sources = site.json("/v1/sources").await;
    assert_eq!(sources["database_reachable"], true);
    let skipped = sources["unreadable_rows"].to_string();
    for row in ["outlooks 2: ", "runs 2: ", "format 99 needs a later release"] {
        assert!(skipped.contains(row), "{skipped}");
    }
    assert!(site.text("/metrics").await.contains("iod_unreadable_rows 3"));
    assert!(site.operate("status").unwrap().contains("Unreadable, and skipped: outlooks 2"));
}

#[tokio::test]
async fn a_service_with_a_refused_setting_stays_up_and_says_why() {
    let (url, here) = (TestDatabase::new().await.url, Path::new("."));
    for (service, variable, value, words) in [
        ("predictor", "IOD_BASE", "the nineties", "--base <YEARS> is refused"),
        ("predictor", "IOD_MEMBERS", "0", "members is 0"),
        ("ingest", "IOD_SOURCE", "/nowhere/lost", "lost: "),
        ("ingest", "IOD_FEEDS", "ersst", "\"ersst\" is not a feed"),
    ] {
        let binary = Path::new(IOD).with_file_name(format!("iod-{service}"));
        let mut command =
            command(binary, here, "--log-format json --operations-listen 127.0.0.1:0");
        let mut process = Process::start(command.env("DATABASE_URL", &url).env(variable, value));
        let address = process.logs("\"Serving health and metrics\",\"address\":\"").await;
        until(async || (get(&format!("http://{address}/readyz")).await.0 == 503).then_some(()))
            .await;
        let status = iod(here, &format!("status --database-url {url}")).unwrap();
        assert!(status.contains(words) && !status.contains("/nowhere"), "{status}");
        assert_eq!(get(&format!("http://{address}/healthz")).await.0, 200);
        assert!(process.stop(Signal::SIGTERM).success());
    }
}

#[tokio::test]
async fn served_hindcasts_follow_the_inputs_and_the_settings() {
    let mut site = Site::new("2013-07");
    let series = |last: &str| {
        let values = site.truth.series["wwv"].values.iter().filter(|(own, _)| *own <= month(last));
        values.fold("month,wwv\n".to_owned(), |table, (month, value)| {
            format!("{table}{month},{value}\n")
        })
    };
    let (late, on_time) = (series("2013-06"), series("2013-08"));
    site.write(&site.path("wwv.csv"), late);
    site.serve("--sst sst --series wwv=wwv.csv --method oscillator").await;
    assert_eq!(
        named(&site.outlook("2013-07", 1).await["inputs"], "wwv").unwrap()["status"],
        "late"
    );

    site.write(&site.path("wwv.csv"), on_time);
    site.put_true("2013-08");
    site.wait_for("/v1/outlook", |outlook| outlook["init"] == "2013-08").await;
    let july = "/v1/hindcasts?init=7&targets=10";
    let served = site.wait_for(july, |reply| reply["complete"] == true).await;
    let direct = "hindcast --sst sst --series wwv=wwv.csv --method oscillator --members 4 --init 7 --targets 10 --format json";
    let direct: Value = serde_json::from_str(&iod(site.folder(), direct).unwrap()).unwrap();
    assert!(served["hindcasts"].is_array());
    assert_eq!(served["hindcasts"], direct["hindcasts"]);

    site.serve("--sst sst --series wwv=wwv.csv --no-backfill").await;
    site.wait_for("/v1/outlook", |outlook| outlook["method"] == "damped-persistence").await;
    let dropped = site.json("/v1/hindcasts?method=oscillator").await;
    assert!(dropped["hindcasts"].as_array().is_none_or(Vec::is_empty), "{dropped}");
}
