//! The gate on real observations: every real month passes, and no spoilt one.

use std::fs;
use std::path::Path;
use std::process::Command;

use climate::{Field, Month};
use fixtures::Style;
use readers::MapSource;
use simulation::shared_data;

/// The init of the outlook, and the warnings.
fn forecast(options: &[&str]) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_iod"));
    let output = command
        .args(["forecast", "--method=persistence", "--format=json"])
        .args(options)
        .output()
        .unwrap();
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{warnings}");
    let outlook: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    (outlook["init"].as_str().unwrap().to_owned(), warnings)
}

#[test]
fn no_real_month_is_held_back() {
    let Some(data) = shared_data("") else { return };
    let option = |name: &str, path: &str| format!("{name}{}", data.join(path).display());
    let (ersst, hadisst) =
        (option("--sst=", "ersst-v5"), option("--sst=", "hadisst/hadisst-2deg.nc"));
    let others = [
        option("--field=ssh=", "godas/ssh-2deg.nc"),
        option("--field=z200=", "ncep-r1/z200.nc"),
        option("--field=z500=", "ncep-r1/z500.nc"),
        option("--observed=", "indices/dmi_had_long.data"),
    ];
    let with_others = [&ersst].into_iter().chain(&others).map(String::as_str).collect();
    for options in
        [with_others, vec![&*hadisst], vec![&ersst, "--years=1979-1997", "--base=1981-1990"]]
    {
        let (_, warnings) = forecast(&options);
        assert!(!warnings.contains("held back"), "{warnings}");
    }
}

#[test]
fn every_spoilt_june_is_held_back() {
    let Some(ersst) = shared_data("ersst-v5") else { return };
    let folder = tempfile::tempdir().unwrap();
    let name = |month: Month| format!("ersst.v5.{}.nc", month.to_string().replace('-', ""));
    let june = Month::new(2013, 6).unwrap();
    for month in Month::new(1982, 1).unwrap().through(june - 1) {
        std::os::unix::fs::symlink(ersst.join(name(month)), folder.path().join(name(month)))
            .unwrap();
    }
    let read = |month| MapSource::new("sst", Path::new(&ersst.join(name(month)))).field().unwrap();
    let map = |month| read(month).get(month).unwrap().to_vec();
    let (grid, true_map) = (read(june).grid().clone(), map(june));
    let columns = grid.lons().len();
    let warmer = |by: f32, within: &dyn Fn((f64, f64)) -> bool| -> Vec<f32> {
        let change = |(cell, value): (usize, &f32)| {
            if within(grid.centre(cell)) { value + by } else { *value }
        };
        true_map.iter().enumerate().map(change).collect()
    };
    let off_sumatra = |(lat, lon): (f64, f64)| lat.abs() <= 10.0 && (90.0..120.0).contains(&lon);
    let eastern_pole =
        |(lat, lon): (f64, f64)| (-10.0..=0.0).contains(&lat) && (90.0..=110.0).contains(&lon);
    for (spoilt, words) in [
        (true_map.clone(), ""),
        (warmer(1.0, &|_| true), "jumps by +"),
        (warmer(3.0, &|_| true), "jumps by +"),
        (warmer(-0.5, &|(lat, _)| lat.abs() < 62.0), "jumps by -"),
        (warmer(-2.5, &off_sumatra), "jumps by -"),
        (warmer(-2.5, &eastern_pole), "in the eastern pole"),
        (warmer(f32::NAN, &eastern_pole), "lacks cells of the Dipole Mode Index"),
        (map(june - 1), "repeats the map of 2013-05"),
        (map(june - 6), "repeats the map of 2012-12"),
        (map(june - 12), "repeats the map of 2012-06"),
        (true_map.rchunks(columns).flatten().copied().collect(), "flipped or shifted"),
        (
            true_map.chunks(columns).flat_map(|row| [&row[1..], &row[..1]].concat()).collect(),
            "flipped or shifted",
        ),
        (
            true_map.chunks(columns).flat_map(|row| [&row[90..], &row[..90]].concat()).collect(),
            "flipped or shifted",
        ),
    ] {
        let mut field = Field::new("", grid.clone());
        field.insert(june, spoilt);
        fs::write(folder.path().join(name(june)), Style::ersst("v5", &field, june).bytes())
            .unwrap();
        let (init, warnings) = forecast(&["--sst", folder.path().to_str().unwrap()]);
        assert_eq!(init, if words.is_empty() { "2013-06" } else { "2013-05" }, "{words}");
        assert!(warnings.contains(words), "{words}: {warnings}");
    }
}
