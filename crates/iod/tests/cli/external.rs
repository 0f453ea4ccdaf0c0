//! Other systems' forecasts, in the layouts of their providers.

use std::fs;

use climate::{Month, Series};
use fixtures::{NetCdf, cpc_forecast};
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
    folder.refuses(&format!("{HINDCAST} cpc"), "1990-09 from the start in 1990-08 is constant");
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
        *file.variable("fcst") = file.variable("fcst").clone().with(attribute, value);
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
