//! Other systems' forecasts.

use std::path::Path;

use climate::Month;
use fixtures::{Archive, cpc_forecast};
use iod_readers::{Dialect, Error, Systems, read_coupled};

use crate::{month, refused, scratch};

fn read(prefix: &str, path: &Path) -> Result<Systems, Error> {
    read_coupled(
        &[format!("{prefix}{}", path.display()).parse().unwrap()],
        Default::default(),
        Dialect::default(),
    )
    .map(|(systems, _)| systems)
}

fn table(prefix: &str, text: &str) -> Result<Systems, Error> {
    let file = scratch();
    std::fs::write(&file, text).unwrap();
    read(prefix, file.path())
}

#[track_caller]
fn assert_forecast(systems: &Systems, system: &str, init: &str, target: &str, expected: f64) {
    let value =
        systems[system].forecasts(Default::default())[&month(init)].get(month(target)).unwrap();
    assert!((value - expected).abs() < 1e-3, "{value} is not {expected}");
}

#[test]
fn a_table_is_averaged_over_the_members_that_hold_data() {
    let text = "Hindcasts\nvalue;member;Target;Init;System\n1,0;1;2020-05;2020-04;A\n2,0;2;2020-05;2020-04;A\n\
                ;3;2020-05;2020-04;A\n-999;4;2020-05;2020-04;A\n0,5;1;2020-06;2020-04;B\n";
    let systems = table("", text).unwrap();
    assert_forecast(&systems, "A", "2020-04", "2020-05", 1.5);
    assert_forecast(&systems, "B", "2020-04", "2020-06", 0.5);
    let unnamed = "init,target,value\n2020-04,2020-05,0.25\n";
    assert_forecast(&table("Ours=", unnamed).unwrap(), "Ours", "2020-04", "2020-05", 0.25);
    refused(table("", unnamed), &["line 2", "SYSTEM=PATH"]);
}

#[test]
fn a_tables_mistakes_are_refused() {
    for (rows, words) in [
        ("A,2020-05,2020-05,1,0.1", "a May start has init April"),
        ("A,2020-04,2020-05,1,0.1\nA,2020-04,2020-05,1,0.2", "line 3: member \"1\""),
        ("A,2020-04,2020-05,1,0,1", "more cells than headings"),
        ("A,2020-04,soon,1,0.1", "\"soon\" is not a date"),
        ("\"A\nB\",2020-04,2020-05,1,0.1", "line 2: a system's name is at most 40 printable"),
        ("", "holds no forecast"),
    ] {
        refused(table("", &format!("system,init,target,member,value\n{rows}")), &[words]);
    }
    refused(table("", "a,b\n1,2"), &["has no header"]);
    refused(
        table("", "Hindcasts\nsystem;init;target;dmi\nA;2020-04;2020-05;0,1"),
        &["line 2: its header has no column value; it has system, init, target, dmi"],
    );
}

#[test]
fn both_archives_give_the_gradient_from_the_month_before_the_start() {
    let (starts, file) = ([month("1982-02"), month("1982-04"), month("1983-02")], scratch());
    let gradient = |start: Month, lead: usize, member: usize| match (start == starts[1], member) {
        (true, _) | (_, 2) => f64::NAN,
        _ => f64::from(start.year() - 1982) + 0.1 * lead as f64 + 0.2 * member as f64,
    };
    for archive in [Archive::Iri, Archive::Ccsr] {
        archive.file(&starts, 4, 3, gradient).write(file.path());
        let systems = read("CCSM4=", file.path()).unwrap();
        assert_eq!(
            systems["CCSM4"].forecasts(Default::default()).into_keys().collect::<Vec<_>>(),
            [month("1982-01"), month("1983-01")]
        );
        assert_forecast(&systems, "CCSM4", "1982-01", "1982-02", 0.1);
        assert_forecast(&systems, "CCSM4", "1983-01", "1983-05", 1.4);
        refused(read("", file.path()), &["SYSTEM=PATH"]);
    }
}

#[test]
fn cpcs_files_name_their_system_and_their_land_is_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let put = |name: &str, file: fixtures::NetCdf| {
        file.write(folder.path().join(format!("GEM5.2_NEMO.tmpsfc.{name}.nc")))
    };
    put("202510.ENSMEAN.fcst", cpc_forecast(month("2025-10"), &[0.5, -0.5]));
    let mut dayless = cpc_forecast(month("2026-10"), &[1.0, 1.5]);
    for axis in ["initial_time", "target"] {
        *dayless.variable(axis) =
            dayless.variable(axis).clone().with("units", "months since 1960-01");
    }
    put("202610.ENSMEAN.fcst", dayless);
    let systems = read("", folder.path()).unwrap();
    assert_forecast(&systems, "GEM5.2_NEMO", "2025-09", "2025-11", -0.5);
    assert_forecast(&systems, "GEM5.2_NEMO", "2026-09", "2026-10", 1.0);

    let mut other = cpc_forecast(month("2026-11"), &[1.0]);
    other.variable("fcst").values.iter_mut().for_each(|kelvin| *kelvin -= 301.0);
    put("202611.ENSMEAN.anom", other.clone());
    refused(
        read("", folder.path()),
        &["202611.ENSMEAN.anom.nc", "mixes anomalies and temperatures"],
    );
    other.variable("fcst").values.fill(0.0);
    put("202611.ENSMEAN.anom", other);
    refused(read("", folder.path()), &["is constant"]);
}
