//! The sample and the user's own files.

use climate::Predictand;
use std::fs;

use chrono::Utc;
use fixtures::{write_ersst_folder, write_field};
use inputs::DataFiles;
use iod_ingest::Ingest;

use crate::{Bench, assert_true_to, changed, day, impatient, month, ocean, parse};

#[tokio::test]
async fn with_no_source_the_sample_is_stored_once() {
    let bench = Bench::new().await;
    for _start in 0..2 {
        bench.ingest("").pass(Utc::now()).await.unwrap();
    }
    let first = bench.source("sample").await;
    assert!(bench.store.newest_snapshot().await.unwrap().unwrap().sample);
    assert_eq!((first.newest, bench.counts().await), (Some(month("2022-04")), (496, 1)));
    let refusal = bench.ingest("--live").pass(Utc::now()).await.unwrap_err().to_string();
    assert!(refusal.contains("the sample") && refusal.contains("ERSST v6"), "{refusal}");
    assert!(bench.server.requests().is_empty());
}

#[tokio::test]
async fn files_are_stored_as_the_command_line_reads_them_and_only_once() {
    let (bench, folder, truth) = (Bench::new().await, tempfile::tempdir().unwrap(), ocean(2019));
    let at = |name: &str| folder.path().join(name).display().to_string();
    write_ersst_folder(at("sst"), "v5", &truth.sst.field);
    write_field(at("z.nc"), "hgt", &truth.fields["z200"]);
    fs::write(at("wwv.csv"), "month,wwv\n2019-11,1.5\n2019-12,2.5\n").unwrap();
    fs::write(at("other.csv"), "system,init,target,member,value\nA,2019-12,2020-01,1,0.5\n")
        .unwrap();
    let options = format!(
        "--sst {} --field Z200={} --series wwv={} --external {}",
        at("sst"),
        at("z.nc"),
        at("wwv.csv"),
        at("other.csv")
    );
    for _start in 0..2 {
        assert!(bench.ingest(&options).pass(Utc::now()).await.unwrap().is_caught_up());
        assert_eq!(bench.counts().await, (2 * 17 * 12, 1));
    }
    let (stored, read) = (
        bench.inputs().await,
        parse::<DataFiles>(&options)
            .load(None, Default::default(), inputs::Need::Forecast)
            .unwrap()
            .0,
    );
    assert_true_to(&stored.fields["z200"], &read.fields["z200"], 0.0);
    assert_true_to(&stored.sst.field, &read.sst.field, 0.0);
    assert_eq!(
        (stored.sst.index(Predictand::DMI), stored.series, stored.coupled),
        (read.sst.index(Predictand::DMI), read.series, read.coupled)
    );
    assert_eq!(stored.sst.field.product, "ERSST v5");
}

#[tokio::test]
async fn a_bad_file_harms_nothing_and_a_mended_one_is_taken_up() {
    let (bench, folder, sst) =
        (Bench::new().await, tempfile::tempdir().unwrap(), ocean(2019).sst.field);
    let (path, january) = (folder.path().join("own.nc"), month("2020-01"));
    let options = format!("--source {}", path.display());
    write_field(&path, "sst", &sst);
    let ingest = bench.ingest(&options);
    ingest.pass(day(january, 1)).await.unwrap();
    let before = bench.counts().await;

    // Every month is new, and only the last is bad.
    let mut bad = changed(&sst, |value| value + 0.5);
    bad.insert(month("2019-12"), vec![0.0; sst.grid().cells()]);
    write_field(&path, "sst", &bad);
    ingest.pass(day(january, 3)).await.unwrap();
    let error = bench.source("sst").await.error.unwrap();
    assert!(error.starts_with("own.nc: the map of 2019-12"), "{error}");
    bench.ingest(&options).pass(day(january, 3)).await.unwrap();
    assert_eq!(bench.source("sst").await.error, Some(error), "after a restart too");
    assert_eq!(bench.counts().await, before);

    let mended = changed(&sst, |value| value + 0.5);
    write_field(&path, "sst", &mended);
    ingest.pass(day(january, 5)).await.unwrap();
    assert_eq!(bench.source("sst").await.error, None);
    assert_true_to(&bench.inputs().await.sst.field, &mended, 0.0);
}

#[tokio::test]
async fn too_few_years_are_refused_and_not_stored() {
    let (bench, file) = (Bench::new().await, tempfile::NamedTempFile::new().unwrap());
    write_field(file.path(), "sst", &ocean(2005).sst.field);
    let error = bench
        .ingest(&format!("--sst {}", file.path().display()))
        .pass(Utc::now())
        .await
        .unwrap_err();
    assert!(
        error.to_string().starts_with(&format!("{}: has too few years: 3", file.path().display()))
    );
    assert_eq!(bench.counts().await, (0, 0));
}

#[tokio::test]
async fn settings_that_cannot_work_are_refused() {
    let bench = Bench::new().await;
    for (options, words) in [
        ("--field z850=a.nc", "no source gives the SST"),
        ("--feeds core", "no source gives the SST"),
        ("--feeds ersst", "the feeds are ersst-v6"),
        ("--feeds live,ncep-r1", "core and ncep-r1 give the same input"),
        ("--feeds paper,cobe-sst2", "at most two SST"),
        ("--feeds ersst-v6,era5 --cds-key 1:abc", "UID:KEY"),
        ("--live --mirror core=/data", "--mirror of core"),
        ("--live --mirror cor=http://127.0.0.1:1", "\"cor\" is not a feed"),
        ("--live --nmme-models ../x", "not a model's name"),
        ("--source sample --sst a.nc", "takes no other data"),
        ("--sst a.nc --field a=b --series a=c", "two inputs are named a"),
    ] {
        let error =
            Ingest::new(bench.store.clone(), &bench.settings(options), impatient()).err().unwrap();
        assert!(error.to_string().contains(words), "{options}: {error}");
    }
}
