//! Other systems' forecasts, in the layouts of their providers.

use std::fs;

use climate::{Month, Series};
use fixtures::{Archive, C3s, NetCdf, Variable, cpc_forecast, days_since_1900};
use simulation::Ocean;

use crate::{Folder, number, rows};

const HINDCAST: &str =
    "hindcast --sst sst.nc --method coupled --init 7 --targets 8-12 --format csv --external";

fn augusts() -> impl Iterator<Item = Month> {
    (1990..2015).map(|year| Month::new(year, 8).unwrap())
}

/// West minus east of the simulated ocean, which a perfect system forecasts.
fn truth() -> Series {
    Ocean::default().sst_only().raw_target()
}

/// Asserts that `--external` gives the hindcasts that a plain table of the truth does.
#[track_caller]
fn assert_perfect(folder: &Folder, external: &str, leads: i32) {
    let (truth, mut table) = (truth(), "init,target,value\n".to_owned());
    for start in augusts() {
        for target in start.through(start + leads - 1) {
            table += &format!("{},{target},{}\n", start - 1, truth.get(target).unwrap());
        }
    }
    folder.write("plain.csv", &table);
    let [ours, plain] = [external, "m=plain.csv"].map(|at| folder.iod(&format!("{HINDCAST} {at}")));
    let (ours, plain) = (rows(&ours), rows(&plain));
    assert_eq!(ours.len(), leads as usize * augusts().count(), "{external}");
    for (ours, plain) in ours.iter().zip(&plain) {
        let difference = number(ours["forecast"]) - number(plain["forecast"]);
        assert!(difference.abs() < 0.01, "{external}: {ours:?}");
    }
}

/// A folder of CPC's files with five leads, each changed by `edit`.
fn write_cpc(folder: &Folder, variable: &str, edit: impl Fn(&mut NetCdf)) {
    let truth = truth();
    fs::create_dir_all(folder.path("cpc")).unwrap();
    for start in augusts() {
        let gradients = [0, 1, 2, 3, 4].map(|lead| truth.get(start + lead).unwrap());
        let mut file = cpc_forecast(start, &gradients);
        edit(&mut file);
        file.write(
            folder.path(&format!("cpc/CFSv2.{variable}.{}08.ENSMEAN.fcst.nc", start.year())),
        );
    }
}

fn fill_leads(file: &mut NetCdf, leads: std::ops::Range<usize>, value: f64) {
    let values = &mut file.variable("fcst").values;
    let cells = values.len() / 5;
    values[leads.start * cells..leads.end * cells].fill(value);
}

#[test]
fn leads_that_only_pad_a_file_are_left_out() {
    let folder = Folder::new();
    for padding in [0.0, -999.0, -9.99e8, 9999.0] {
        write_cpc(&folder, "tmpsfc", |file| fill_leads(file, 3..5, padding));
        assert_perfect(&folder, "cpc", 3);
    }
    write_cpc(&folder, "tmpsfc", |file| fill_leads(file, 1..2, 0.0));
    folder.refuses(&format!("{HINDCAST} cpc"), "start in 1990-08: its map number 2 is constant");
}

#[test]
fn another_quantity_is_never_taken_for_sst() {
    let folder = Folder::new();
    for (attribute, value, cause) in [
        ("units", "mm/s", "its units are \"mm/s\""),
        ("long_name", "NMME tmax 202407 ensemble mean anomaly", "holds air temperature, not SST"),
        ("standard_name", "precipitation_flux", "holds rainfall, not SST"),
    ] {
        let mut file = cpc_forecast(Month::new(2000, 8).unwrap(), &[0.5]);
        file.set("fcst", attribute, value);
        file.write(folder.path("other.nc"));
        folder.refuses(&format!("{HINDCAST} m=other.nc"), cause);
    }
    write_cpc(&folder, "tmp2m", |file| file.variable("fcst").values.reverse());
    folder.refuses(&format!("{HINDCAST} m=cpc"), "holds tmp2m");
    write_cpc(&folder, "tmpsfc", |_| ());
    assert_perfect(&folder, "m=cpc", 5);
}

#[test]
fn cpcs_rainfall_and_air_temperature_are_refused() {
    for (file, cause) in [
        ("formats/CFSv2.prate.202407.ENSMEAN.fcst.nc.gz", "mm/s"),
        ("formats/NMME.tmax.202407.ENSMEAN.anom.nc.gz", "air temperature"),
    ] {
        let Some(path) = simulation::shared_data(file) else { return };
        let folder = Folder::new();
        fs::copy(path, folder.path("renamed.nc.gz")).unwrap();
        folder.refuses(&format!("{HINDCAST} m=renamed.nc.gz"), cause);
    }
}

#[test]
fn c3s_is_read_as_the_data_store_and_cfgrib_write_it() {
    let (folder, truth, starts) = (Folder::new(), truth(), Vec::from_iter(augusts()));
    for layout in [C3s::DataStore, C3s::Steps, C3s::VerifyingTimes] {
        layout
            .file(&starts, &[0.0], 5, |target, _| truth.get(target).unwrap())
            .write(folder.path("f.nc"));
        assert_perfect(&folder, "m=f.nc", 5);
        // The two members' errors cancel only if both are counted for the same init.
        let lagged = |target: Month, member| {
            truth.get(target).unwrap() + f64::from(target.year() % 3) * [-0.5, 0.5][member]
        };
        layout.file(&starts, &[15.0, 0.0], 5, lagged).write(folder.path("f.nc"));
        assert_perfect(&folder, "m=f.nc", 5);
    }
}

#[test]
fn leads_from_one_need_valid_times_or_the_option() {
    let (folder, truth, starts) = (Folder::new(), truth(), Vec::from_iter(augusts()));
    let mut file =
        Archive::Ccsr.file(&starts, 5, 1, |start, lead, _| truth.get(start + lead as i32).unwrap());
    file.variable("L").values.iter_mut().for_each(|lead| *lead += 1.0);
    file.write(folder.path("f.nc"));
    folder.refuses(&format!("{HINDCAST} m=f.nc"), "PATH#@first-lead=1");
    assert_perfect(&folder, "m=f.nc#@first-lead=1", 5);

    let with_valid_times = |shift: i32| {
        let days = augusts()
            .flat_map(|start| (0..5).map(move |lead| days_since_1900(start + lead + shift)));
        let mut file = file.clone();
        file.variables.push(
            Variable::new("valid_time", &["S", "L"], days).with("units", "days since 1900-01-01"),
        );
        file.write(folder.path("f.nc"));
    };
    with_valid_times(0);
    assert_perfect(&folder, "m=f.nc", 5);
    folder.refuses(&format!("{HINDCAST} m=f.nc#@first-lead=0"), "valid times disagree");
    with_valid_times(1);
    folder.refuses(&format!("{HINDCAST} m=f.nc"), "PATH#@stamp=end");
    assert_perfect(&folder, "m=f.nc#@stamp=end", 5);
}

#[test]
fn daily_steps_are_not_taken_for_months() {
    let folder = Folder::new();
    let mut file = C3s::Steps.file(&[Month::new(2000, 8).unwrap()], &[0.0], 2, |_, _| 0.5);
    file.variable("step").values = vec![24.0 * 31.0, 24.0 * 32.0];
    file.write(folder.path("f.nc"));
    folder.refuses(&format!("{HINDCAST} m=f.nc"), "is not monthly means");
}

#[test]
fn means_stamped_at_their_end_go_by_their_bounds() {
    let folder = Folder::new();
    write_cpc(&folder, "tmpsfc", |file| {
        let start = Month::new(1960, 1).unwrap() + file.variable("target").values[0] as i32;
        let bounds = (0..5).map(|lead| [0, 1].map(|end| days_since_1900(start + lead + end)));
        file.variable("target").values = bounds.clone().map(|[_, end]| end).collect();
        file.set("target", "units", "days since 1900-01-01");
        file.add_bounds("target", bounds);
    });
    assert_perfect(&folder, "cpc", 5);
}

/// Perfect forecasts of the index for five months from each August. The starts are `days` after the
/// first, and the leads count from `first_lead`.
fn index_file(days: f64, lead: &str, first_lead: i32) -> NetCdf {
    let truth = truth();
    let values =
        augusts().flat_map(|start| start.through(start + 4)).map(|month| truth.get(month).unwrap());
    let variables = vec![
        Variable::axis("init", augusts().map(|start| days_since_1900(start) + days))
            .with("units", "days since 1900-01-01"),
        Variable::axis(lead, (first_lead..first_lead + 5).map(f64::from)).with("units", "months"),
        Variable::new("dmi", &["init", lead], values),
    ];
    NetCdf { variables, ..NetCdf::default() }
}

#[test]
fn starts_dated_mid_month_may_be_lagged_or_name_their_month() {
    let folder = Folder::new();
    for (days, lead, choice, start) in
        [(14.0, "forecastMonth", "", "own-month"), (-15.0, "lead", "@first-lead=1", "next-month")]
    {
        index_file(days, lead, 1).write(folder.path("f.nc"));
        folder.refuses(&format!("{HINDCAST} m=f.nc#{choice}"), "its starts are dated mid-month");
        assert_perfect(&folder, &format!("m=f.nc#{choice}@start={start}"), 5);
    }
    index_file(14.0, "lead", 0).write(folder.path("f.nc"));
    assert_perfect(&folder, "m=f.nc", 5);
}

#[test]
fn a_start_without_a_day_names_its_month() {
    let (folder, mut file) = (Folder::new(), index_file(0.0, "forecastMonth", 1));
    *file.variable("init") =
        Variable::axis("init", augusts().map(|m| f64::from(100 * m.year() + 8)));
    file.write(folder.path("f.nc"));
    assert_perfect(&folder, "m=f.nc", 5);
}

#[test]
fn forecasts_of_seasons_are_not_taken_for_months() {
    let folder = Folder::new();
    let [mut named, mut bounded, mut lead_named] = [(); 3].map(|()| index_file(0.0, "lead", 0));
    named.set("dmi", "long_name", "3-month mean DMI");
    bounded.add_bounds("lead", (0..5).map(|lead| [lead, lead + 3].map(f64::from)));
    for file in [named, bounded] {
        file.write(folder.path("f.nc"));
        folder.refuses(&format!("{HINDCAST} m=f.nc"), "seasons");
    }
    lead_named.set("dmi", "long_name", "DMI at 0 to 4 months lead");
    lead_named.add_bounds("lead", (0..5).map(|lead| [lead, lead + 1].map(f64::from)));
    lead_named.write(folder.path("f.nc"));
    assert_perfect(&folder, "m=f.nc", 5);
}

#[test]
fn valid_times_may_have_gaps_where_there_is_no_forecast() {
    let (folder, truth, starts) = (Folder::new(), truth(), Vec::from_iter(augusts()));
    // A lagged member makes each start fill only some of the steps.
    let mut file = C3s::Steps.file(&starts, &[8.0, 0.0], 5, |target, _| truth.get(target).unwrap());
    let [days, hours] = ["time", "step"].map(|name| file.variable(name).values.clone());
    let firsts: Vec<f64> = Ocean::default().years.months().map(days_since_1900).collect();
    let reached = days.iter().flat_map(|day| hours.iter().map(move |hours| day + hours / 24.0));
    let valid = reached.map(|day| if firsts.contains(&day) { day } else { f64::NAN });
    let valid = Variable::new("valid_time", &["time", "step"], valid);
    file.variables.push(valid.with("units", "days since 1900-01-01"));
    file.write(folder.path("f.nc"));
    assert_perfect(&folder, "m=f.nc", 5);
}

#[test]
fn a_tables_targets_that_may_end_their_month_need_the_option() {
    let (folder, truth, mut table) = (Folder::new(), truth(), "init,target,value\n".to_owned());
    for start in augusts() {
        for target in start.through(start + 4) {
            table +=
                &format!("{}-01,{}-01,{}\n", start - 1, target + 1, truth.get(target).unwrap());
        }
    }
    folder.write("f.csv", &table);
    folder.refuses(&format!("{HINDCAST} m=f.csv"), "PATH#@stamp=end");
    folder.refuses(&format!("{HINDCAST} m=f.csv#@3"), "leave out 3");
    assert_perfect(&folder, "m=f.csv#@stamp=end", 5);
}

#[test]
fn one_boxs_temperature_is_not_the_dipole() {
    let (folder, mut file) = (Folder::new(), index_file(0.0, "lead", 0));
    file.variable("dmi").values.iter_mut().for_each(|value| *value += 301.0);
    file.variable("dmi").name = "sst".to_owned();
    file.write(folder.path("f.nc"));
    folder.refuses(&format!("{HINDCAST} m=f.nc"), "holds the temperature of one area");
}

#[test]
fn forecasts_of_the_index_itself_are_read() {
    let (folder, mut file) = (Folder::new(), index_file(0.0, "lead", 0));
    file.add_axis("dmi", Variable::axis("member", [1.0, 2.0]), |member, value| {
        [value, -999.0][member]
    });
    file.write(folder.path("f.nc"));
    assert_perfect(&folder, "m=f.nc", 5);
    assert_perfect(&folder, "m=f.nc#@1", 5);
    folder.refuses(&format!("{HINDCAST} m=f.nc#@9"), "has no label 9");
    file.variable("dmi").name = "nino34".to_owned();
    file.write(folder.path("f.nc"));
    folder.refuses(&format!("{HINDCAST} m=f.nc"), "holds an index of ENSO");
}

#[test]
fn a_system_may_be_a_folder_a_pattern_or_a_list_of_tables() {
    let (folder, truth) = (Folder::new(), truth());
    fs::create_dir(folder.path("tables")).unwrap();
    folder.write("tables/README.txt", "Our forecasts");
    for start in augusts() {
        let row = |target, member| {
            format!("{},{target},{member},{}\n", start - 1, truth.get(target).unwrap())
        };
        let rows: String =
            start.through(start + 4).map(|target| row(target, 1) + &row(target, 2)).collect();
        folder.write(&format!("tables/{start}.csv"), &format!("init,target,number,value\n{rows}"));
    }
    let listed: Vec<String> = augusts().map(|start| format!("tables/{start}.csv")).collect();
    for paths in ["tables", "tables/*.csv", &listed.join(" ")] {
        assert_perfect(&folder, &format!("m={paths}"), 5);
    }
    for (table, cause) in [
        ("init,target,value\n1997-07,1997-09/11,1", "\"1997-09/11\" is a season"),
        ("init,target,value (3-month mean)\n1997-07,1997-09,1", "of seasons"),
        ("init,target,value\n1997-07,1997-09,", "its column value has no numbers"),
        ("init,target,value\n1997-06-30T21:00Z,1997-07-31T21:00Z,1", "local midnight"),
        ("init,target,value\n1997-07,1997-Q4,1", "is a quarter"),
        ("init,target,value,value\n1997-07,1997-09,1,2", "columns 3 and 4 are both headed value"),
        ("init,target,run,value\n1997-07,1997-09,1,1\n1997-07,1997-09,2,2", "no column member"),
    ] {
        folder.write("f.csv", table);
        folder.refuses(&format!("{HINDCAST} m=f.csv"), cause);
    }
}
