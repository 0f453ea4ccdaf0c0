//! What a gridded file holds, where, and how several are named at once.

use std::fs;

use climate::{Field, Grid};
use fixtures::{NetCdf, Style, Time, Variable, sheared_grid, write_field};
use simulation::Ocean;

use crate::Folder;
use crate::index::{assert_same_index, dmi};

fn sst() -> Field {
    Ocean::default().sst_only().sst.field
}

fn plain() -> NetCdf {
    Style::default().file("sst", &sst())
}

/// The simulated SST with one land cell in the eastern box, which holds `land`.
fn with_land(land: f32) -> Field {
    let mut field = sst();
    let cell = field.grid().cell_at(-2.0, 102.0).unwrap();
    for (month, map) in sst().iter() {
        let mut map = map.to_vec();
        map.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = land);
        map[cell] = land;
        field.insert(month, map);
    }
    field
}

#[test]
fn a_curvilinear_grid_gives_the_index_of_the_regular_one() {
    let folder = Folder::new();
    let centres = |from: i32, to: i32| (from..to).map(|degrees| f64::from(degrees) + 0.5).collect();
    let grid = Grid::new(centres(-26, 26), centres(34, 126)).unwrap();
    let mut smooth = Field::new("", grid.clone());
    for (month, index) in Ocean::default().sst_only().raw_target().iter().take(240) {
        let value = |(lat, lon): (f64, f64)| match (lat, lon) {
            (-4.0..4.0, 98.0..104.0) => f32::NAN,
            _ => (27.0 + index * ((80.0 - lon) / 40.0 + lat / 30.0)) as f32,
        };
        smooth.insert(month, (0..grid.cells()).map(|cell| value(grid.centre(cell))).collect());
    }
    write_field(folder.path("sst.nc"), "sst", &smooth);
    sheared_grid(&smooth).write(folder.path("nemo.nc"));
    assert_same_index(&folder, "--sst nemo.nc", 0.02);
}

#[test]
fn the_top_of_a_depth_axis_is_the_surface() {
    let folder = Folder::new();
    let write = |depths: [f64; 2]| {
        let axis =
            Variable::axis("st_ocean", depths).with("units", "meters").with("positive", "down");
        let mut file = plain();
        file.add_axis(
            "sst",
            axis,
            |level, value| if level == 0 { 20.0 + value / 9.0 } else { value },
        );
        file.write(folder.path("soda.nc"));
    };
    write([105.2, 5.033_55]);
    assert_same_index(&folder, "--sst soda.nc", 0.0);
    write([105.2, 55.033_55]);
    folder.refuses("index --sst soda.nc", "levels 105.2, 55.03355, and none at the surface");
    assert_same_index(&folder, "--sst soda.nc#@55", 0.0);
}

#[test]
fn a_variable_must_be_what_its_option_says() {
    let folder = Folder::new();
    let mut air = plain();
    air.set("sst", "standard_name", "air_temperature");
    air.write(folder.path("air.nc"));
    folder.refuses("index --sst air.nc", "holds air temperature, not SST");

    let mut wind = Style::default().file("u", &sst());
    wind.add_axis("u", Variable::axis("level", [200.0]), |_, value| value);
    wind.write(folder.path("u.nc"));
    folder.refuses("forecast --sst sst.nc --field u850=u.nc", "has no level 850, only 200");
    write_field(folder.path("u.nc"), "u200", &sst());
    folder.refuses("forecast --sst sst.nc --field u850=u.nc", "u200 is not of the level 850");

    let mut anomalies = plain();
    anomalies
        .variable("sst")
        .values
        .iter_mut()
        .filter(|v| **v > -99.0)
        .for_each(|v| *v = (*v - 27.0) / 2.0);
    anomalies.write(folder.path("anomalies.nc"));
    folder.refuses("index --sst anomalies.nc", "PATH#@anomalies");
    let (halved, whole) =
        (dmi(&folder, "--sst anomalies.nc#@anomalies"), dmi(&folder, "--sst sst.nc"));
    assert!((2.0 * halved["1997-10"] - whole["1997-10"]).abs() < 1e-4);
}

#[test]
fn skin_temperature_needs_a_mask_which_may_lie_in_its_folder() {
    let folder = Folder::new();
    write_field(folder.path("sst.nc"), "sst", &with_land(f32::NAN));
    fs::create_dir(folder.path("d")).unwrap();
    write_field(folder.path("d/ts.nc"), "ts", &with_land(22.0));
    folder.refuses("index --sst d", "both sea and land; give --sst-mask");
    let mut mask = Style::default().file("mask", &with_land(f32::NAN));
    mask.variable("mask").values.iter_mut().for_each(|value| *value = f64::from(*value > -99.0));
    mask.write(folder.path("d/lsmask.nc"));
    assert_same_index(&folder, "--sst d --sst-mask d/lsmask.nc", 0.0);
}

#[test]
fn a_record_may_be_several_paths_or_a_pattern() {
    let folder = Folder::new();
    for (name, early) in [("part.a.nc", true), ("part.b.nc", false)] {
        let mut part = sst();
        part.retain(|month| (month.year() < 2000) == early);
        write_field(folder.path(name), "t", &part);
    }
    for paths in ["part.a.nc part.b.nc", "part.b.nc part.a.nc#t", "part.*.nc#t"] {
        assert_same_index(&folder, &format!("--sst {paths}"), 0.0);
    }
    let from_variable = folder.command("index").env("IOD_SST", "part.*.nc#t@stamp=within").output();
    assert_eq!(
        String::from_utf8(from_variable.unwrap().stdout).unwrap().lines().last(),
        folder.iod("index --sst sst.nc").lines().last()
    );
    folder.refuses("index --sst part.a.nc#t part.b.nc#u", "differs after its #");
    folder.refuses("index --sst part.*.grb", "matches no file");
    folder.refuses("forecast --sst sst.nc --field t=part.a.nc sst.nc", "and so does part.a.nc");
}

#[test]
fn layouts_that_are_not_read_are_named() {
    let folder = Folder::new();
    fs::create_dir(folder.path("sst.zarr")).unwrap();
    folder.write("sst.zarr/zarr.json", "{}");
    folder.refuses("index --sst sst.zarr", "is a Zarr store");

    let mut cut = Field::new("", Grid::new(vec![-4.5, 4.5], vec![60.0, 80.0, 100.0]).unwrap());
    sst().months().for_each(|month| cut.insert(month, vec![27.0, 28.0, 29.0, 27.5, 28.5, 29.5]));
    write_field(folder.path("cut.nc"), "sst", &cut);
    folder.refuses("index --sst cut.nc", "cut a wider area");
}

#[test]
fn a_label_chooses_a_series_on_a_further_axis() {
    let folder = Folder::new();
    let variables = vec![
        Time::DaysSince1800.axis("time", sst().months()),
        Variable::new("index", &["time"], dmi(&folder, "--sst sst.nc").into_values()),
    ];
    let mut file = NetCdf { variables, compressed: true, ..NetCdf::default() };
    file.add_axis("index", Variable::labels("country", &["Chile", "Kenya"]), |at, v| [-v, v][at]);
    file.write(folder.path("places.nc"));
    folder.refuses("index --sst sst.nc --observed places.nc", "PATH#@LABEL: Chile, Kenya");
    assert_same_index(&folder, "--sst sst.nc --observed places.nc#@kenya", 1e-6);
}

#[test]
fn an_ocean_models_coordinates_may_have_other_names_and_repeat_along_time() {
    let (folder, mut field) = (Folder::new(), sst());
    field.retain(|month| month.year() < 1985);
    let plain = sheared_grid(&field);
    let index = |file: &NetCdf| {
        file.write(folder.path("f.nc"));
        dmi(&folder, "--sst f.nc --base 1981-1984")
    };
    let [mut renamed, mut repeated] = [plain.clone(), plain.clone()];
    for (name, pops) in [("nav_lat", "TLAT"), ("nav_lon", "TLONG")] {
        renamed.variable(name).name = pops.to_owned();
        let map = repeated.variable(name);
        map.values = map.values.repeat(48);
        map.dimensions.insert(0, "time_counter".to_owned());
    }
    assert_eq!([index(&renamed), index(&repeated)], [index(&plain), index(&plain)]);
}

#[test]
fn a_level_or_a_member_is_never_taken_unasked() {
    let (folder, field) = (Folder::new(), sst());
    folder.refuses("index --sst sst.nc#@100", "has no label 100, nor such a level");
    for (axis, cause, choice) in [
        (Variable::axis("lev", [105.0]), "none at the surface", 105),
        (Variable::axis("member", [1.0, 2.0]), "PATH#@LABEL: 1, 2", 2),
    ] {
        let mut file = Style::default().file("sst", &field);
        file.add_axis("sst", axis, |_, value| value);
        file.write(folder.path("f.nc"));
        folder.refuses("index --sst f.nc", cause);
        assert_same_index(&folder, &format!("--sst f.nc#@{choice}"), 0.0);
    }
}
