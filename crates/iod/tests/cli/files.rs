//! A user's files, good and bad, as the commands meet them.

use std::fs;

use climate::{Field, Grid};
use fixtures::{Style, Variable, write_ersst_folder, write_field};
use simulation::Ocean;

use crate::{Folder, number, rows};

#[test]
fn a_bad_file_gets_one_error_that_names_it_and_the_cause() {
    let (folder, sst) = (Folder::new(), Ocean::default().sst_only().sst.field);
    let whole = fs::read(folder.path("sst.nc")).unwrap();
    fs::write(folder.path("cut.nc"), &whole[..whole.len() - 100]).unwrap();
    let compressed = Style { compressed: true, ..Style::default() }.file("sst", &sst).bytes();
    fs::write(folder.path("cut4.nc"), &compressed[..compressed.len() / 2]).unwrap();
    folder.write("text.nc", "not data");
    let mut daily = Style::default().file("sst", &sst);
    *daily.variable("time") =
        Variable::axis("time", (0..480).map(f64::from)).with("units", "days since 2000-01-01");
    daily.write(folder.path("daily.nc"));
    let mut atlantic = Field::new("", Grid::new(vec![-5.0, 5.0], vec![330.0, 340.0]).unwrap());
    sst.months().for_each(|month| atlantic.insert(month, vec![25.0, 26.0, 27.0, 28.0]));
    write_field(folder.path("atlantic.nc"), "sst", &atlantic);

    for (file, cause) in [
        ("absent.nc", "absent.nc: cannot be read"),
        ("text.nc", "text.nc: is neither NetCDF nor GRIB2"),
        ("cut.nc", "cut.nc: is truncated"),
        ("cut4.nc", "cut4.nc: is truncated"),
        ("daily.nc", "daily.nc: is not monthly means"),
        ("sst.nc#tos", "sst.nc: has no variable tos; it has sst"),
        ("atlantic.nc", "atlantic.nc: the grid covers 10°S–10°N, 325°E–345°E and so misses"),
    ] {
        for command in ["index", "forecast"] {
            let output = folder.command(&format!("{command} --sst {file}")).output().unwrap();
            let error = String::from_utf8(output.stderr).unwrap();
            assert!(
                error.starts_with(&format!("error: {cause}")) && error.lines().count() == 1,
                "{error}"
            );
            assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
        }
    }
    folder.refuses("forecast --sst sst.nc --years 2010-2020", "sst.nc: has too few years: 11");
    folder.refuses("forecast --sst sst.nc --field sst=sst.nc", "the name sst is reserved");
    folder.refuses("forecast --sst sst.nc --field sst.nc", "expected NAME=PATH");
}

#[test]
fn a_folder_named_in_the_environment_gives_the_index_of_one_file() {
    let folder = Folder::new();
    let sst = Ocean::default().sst_only().only(|month| month.year() >= 2005).sst.field;
    write_ersst_folder(folder.path("monthly"), "v5", &sst);
    let command = "index --years 2005-2020 --format csv";
    let output = folder.command(command).env("IOD_SST", "monthly").output().unwrap();
    let dmi = |csv: &str| rows(csv).iter().map(|row| number(row["dmi"])).collect::<Vec<_>>();
    let from_file = dmi(&folder.iod(&format!("{command} --sst sst.nc")));
    assert_eq!(
        (dmi(&String::from_utf8(output.stdout).unwrap()), output.stderr),
        (from_file, vec![])
    );
}
