use std::collections::BTreeMap;
use std::process::Stdio;

use crate::{Folder, number, rows};

/// The DMI that `iod index` gives with these options, by month.
pub fn dmi(folder: &Folder, options: &str) -> BTreeMap<String, f64> {
    let csv = folder.iod(&format!("index --format csv {options}"));
    rows(&csv).iter().map(|row| (row["month"].to_owned(), number(row["dmi"]))).collect()
}

/// Asserts that some options give the months and the values of the plain `sst.nc`.
#[track_caller]
pub fn assert_same_index(folder: &Folder, options: &str, tolerance: f64) {
    let (ours, plain) = (dmi(folder, options), dmi(folder, "--sst sst.nc"));
    assert!(ours.keys().eq(plain.keys()), "{options}: {:?}", ours.first_key_value());
    for (month, value) in ours {
        assert!((value - plain[&month]).abs() <= tolerance, "{options}: {value} in {month}");
    }
}

#[test]
fn the_index_is_west_minus_east_and_averages_to_zero_over_its_base() {
    let csv = Folder::new().iod("index --sst sst.nc --base 1991-2000 --format csv");
    assert!(csv.starts_with("month,dmi,west,east\n1981-01,"));
    let rows = rows(&csv);
    assert_eq!(rows.len(), 480);
    for row in &rows {
        assert!((number(row["west"]) - number(row["east"]) - number(row["dmi"])).abs() < 1e-9);
    }
    assert!(rows[120..240].iter().map(|row| number(row["dmi"])).sum::<f64>().abs() < 1e-9);
}

#[test]
fn the_index_of_ersst_matches_an_independent_one() {
    let Some(data) = simulation::shared_data("indices/ersst-v5-dmi.csv") else { return };
    let (folder, expected) = (Folder::new(), std::fs::read_to_string(&data).unwrap());
    std::os::unix::fs::symlink(data.with_file_name("../ersst-v5"), folder.path("ersst")).unwrap();
    for (option, column) in [("", "dmi"), ("--detrend", "dmi_detrended")] {
        let csv = folder.iod(&format!("index --sst ersst --base 1982-2018 --format csv {option}"));
        let (ours, theirs) = (rows(&csv), rows(&expected));
        assert_eq!(ours.len(), theirs.len());
        for (ours, theirs) in ours.iter().zip(theirs) {
            assert!((number(ours["dmi"]) - number(theirs[column])).abs() <= 0.002, "{ours:?}");
        }
    }
}

#[test]
fn a_base_that_is_only_partly_covered_is_reported() {
    let text = Folder::new().iod("index --sst sst.nc --years 1981-2000");
    assert!(text.contains("base 1991-2000 (the data cover no more of 1991-2020)"), "{text}");
}

#[test]
fn the_sample_is_named_in_every_format() {
    let folder = Folder::new();
    assert!(folder.iod("index --sample").contains("SAMPLE"));
    assert!(
        rows(&folder.iod("index --sample --format csv"))
            .iter()
            .all(|row| row["status"] == "sample")
    );
    assert_eq!(folder.json("index --sample")["sample"], true);
    folder.refuses("index --sample --sst sst.nc", "one or the other");
    folder.refuses("index", "--sample");
}

#[test]
fn the_ending_of_the_file_picks_the_format() {
    let folder = Folder::new();
    assert_eq!(folder.iod("index --sst sst.nc --out dmi.JSON"), "");
    assert_eq!(folder.read("dmi.JSON"), folder.iod("index --sst sst.nc --format json"));
    folder.refuses("index --sst sst.nc --out dmi.xlsx", ".txt, .csv, .json");
    folder.refuses("index --sst sst.nc --format netcdf", "table, csv, json");
    folder.refuses("index --sst sst.nc --out absent/dmi.csv", "cannot write absent/dmi.csv");
}

#[test]
fn a_failed_command_leaves_the_old_file_and_no_other() {
    let folder = Folder::new();
    folder.write("dmi.csv", "precious");
    folder.refuses("index --sst sst.nc --base 1901-1930 --out dmi.csv", "sst.nc");
    assert_eq!(folder.read("dmi.csv"), "precious");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::new();
    let output = folder
        .command("index --sst sst.nc")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert!(output.status.success());
    assert_eq!(output.stderr, b"");
}
