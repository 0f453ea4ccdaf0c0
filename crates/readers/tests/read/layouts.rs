//! The same data give the same result, however a file lays them out.

use std::io::Write;
use std::sync::LazyLock;

use climate::{Field, Grid, LatLonBox, Predictand, Sst};
use fixtures::Dimension::{Latitude, Longitude, Time as Months};
use fixtures::{NetCdf, Style, Time, Variable, write_ersst_folder};
use iod_readers::{Location, MapSource};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{AroundBoxes, month, refused, scratch, sst};

static TRUTH: LazyLock<Sst> = LazyLock::new(|| Sst::from_field(sst(5.0)).unwrap());

fn styles() -> impl Strategy<Value = Style> {
    let names = select(vec![
        ["time", "lat", "lon"],
        ["valid_time", "latitude", "longitude"],
        ["date", "latitude", "longitude"],
        ["T", "Y", "X"],
        ["TAXIS", "GRID_YT", "GRID_XT"],
    ]);
    let celsius =
        ["", "C", "degC", "degree_C", "Celsius", "deg. C", "°C"].map(|units| (units, 0.0));
    let kelvin = ["", "K", "kelvin", "degK"].map(|units| (units, 273.15));
    let fills = vec![f32::NAN, -999.0, -1000.0, -1e30, 1e20, -9.96921e36, 9.96921e36];
    (
        (any::<[bool; 6]>(), Just([Months, Latitude, Longitude]).prop_shuffle(), names),
        (select(Time::ALL.to_vec()), select([&celsius[..], &kelvin].concat()), select(fills)),
    )
        .prop_map(|((flags, order, names), (time, (units, shift), fill))| {
            let [compressed, north_first, east_first, signed_longitudes, packed, declare_fill] =
                flags;
            // Dates as digits have no units, so only the axis's name can show what they are.
            let time =
                if names[0] == "TAXIS" && time == Time::Digits { Time::NoLeap } else { time };
            let packing = packed.then_some(0.001);
            Style {
                compressed,
                order,
                names,
                north_first,
                east_first,
                signed_longitudes,
                time,
                units,
                shift,
                packing,
                fill,
                declare_fill,
            }
        })
}

fn worst_difference(a: &Field, b: &Field) -> f32 {
    assert!(a.grid() == b.grid() && a.months().eq(b.months()));
    let cells = a.iter().zip(b.iter()).flat_map(|((_, a), (_, b))| a.iter().zip(b));
    cells
        .inspect(|(a, b)| assert_eq!(a.is_nan(), b.is_nan()))
        .fold(0.0, |worst, (a, b)| worst.max((a - b).abs()))
}

fn read(name: &str, file: &NetCdf) -> Field {
    let path = scratch();
    file.write(path.path());
    MapSource::new(name, path.path()).field().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_same_sst_in_any_layout_gives_the_same_dmi(style in styles(), gzipped: bool) {
        let (mut file, bytes) = (scratch(), style.file("sst", &TRUTH.field).bytes());
        if gzipped {
            flate2::write::GzEncoder::new(&mut file, flate2::Compression::fast()).write_all(&bytes).unwrap();
        } else {
            file.write_all(&bytes).unwrap();
        }
        let source = MapSource::new("sst", file.path());
        let read = source.sst().unwrap();
        let tolerance = if style.packing.is_some() { 1e-3 } else { 1e-4 };
        prop_assert!(worst_difference(&read.field, &TRUTH.field) < tolerance);
        prop_assert_eq!(source.around_boxes().unwrap().index(Predictand::DMI), read.index(Predictand::DMI));
        for (month, truth) in TRUTH.index(Predictand::DMI).iter() {
            prop_assert!((read.index(Predictand::DMI).get(month).unwrap() - truth).abs() < f64::from(tolerance));
        }
    }
}

#[test]
fn a_folder_joins_files_of_both_of_ersst_s_eras() {
    let folder = tempfile::tempdir().unwrap();
    write_ersst_folder(&folder, "v5", &TRUTH.field);
    std::fs::write(folder.path().join("README.txt"), "notes").unwrap();
    std::fs::write(folder.path().join("._ersst.v5.200701.nc"), "a Mac's notes").unwrap();
    let read = MapSource::new("sst", &folder).sst().unwrap();
    assert_eq!((&read.boxes, read.field.product.as_str()), (&TRUTH.boxes, "ERSST v5"));
}

#[test]
fn a_fine_grid_is_coarsened_but_its_poles_are_its_own() {
    let (mut fine, file) = (sst(1.0), scratch());
    fine.retain(|other| other == month("2007-01"));
    fixtures::write_field(file.path(), "sst", &fine);
    let read = MapSource::new("sst", file.path()).sst().unwrap();
    assert_eq!(read.field.grid().cells(), 90 * 180);
    let mean = |field: &Field| {
        let area = LatLonBox::new(-40.0, 0.0, 160.0, 190.0);
        field.grid().weights(&area).mean(field.get(month("2007-01")).unwrap()).unwrap()
    };
    assert!((mean(&read.field) - mean(&fine)).abs() < 1e-5);
    assert_eq!(read.boxes, Sst::from_field(fine).unwrap().boxes);
}

#[test]
fn regions_across_either_seam_are_the_same_in_both_conventions() {
    for lons in [[340.0, 350.0, 360.0, 370.0], [165.0, 175.0, 185.0, 195.0]] {
        let mut field = Field::new("", Grid::new(vec![0.0, 10.0], lons.to_vec()).unwrap());
        field.insert(month("2000-01"), (1..=8).map(|value| value as f32).collect::<Vec<_>>());
        for signed_longitudes in [false, true] {
            let mut file = Style { signed_longitudes, ..Style::default() }.file("x", &field);
            file.variable("lon").values.iter_mut().for_each(|lon| *lon %= 360.0);
            assert_eq!(worst_difference(&read("x", &file), &field), 0.0);
        }
    }
}

#[test]
fn geopotential_becomes_height_whether_or_not_its_units_are_given() {
    let heights = simulation::Ocean::default().everything().only(|m| m == month("2000-01")).fields;
    for (name, units) in [("z850", "m**2 s**-2"), ("z850", ""), ("z200", "m2/s2"), ("z200", "")] {
        let mut file = Style { units, ..Style::default() }.file("z", &heights[name]);
        file.variable("z").values.iter_mut().for_each(|height| *height *= 9.80665);
        assert!(worst_difference(&read(name, &file), &heights[name]) < 0.01);
    }
}

#[test]
fn a_mean_stamped_with_the_end_of_its_month_is_dated_by_its_bounds() {
    let mut file = Style::default().file("sst", &TRUTH.field);
    let starts = file.variable("time").values.clone();
    *file.variable("time") = Time::DaysSince1800
        .axis("time", TRUTH.field.months().map(|m| m + 1))
        .with("bounds", "time_bnds");
    let bounds =
        starts.into_iter().zip(file.variable("time").values.clone()).flat_map(<[f64; 2]>::from);
    file.variables.extend([
        Variable::axis("nv", [0.0, 1.0]),
        Variable::new("time_bnds", &["time", "nv"], bounds),
    ]);
    assert_eq!(worst_difference(&read("sst", &file), &TRUTH.field), 0.0);
}

#[test]
fn final_data_win_over_preliminary_and_levels_are_chosen_by_value() {
    let layered = |axis: Variable| {
        let mut file = Style::default().file("sst", &TRUTH.field);
        let data = file.variable("sst");
        data.values = data
            .values
            .iter()
            .map(|v| if *v < -100.0 { *v } else { v + 1.0 })
            .chain(data.values.clone())
            .collect();
        data.dimensions.insert(0, axis.name.clone());
        file.variables.push(axis);
        file
    };
    let versions = layered(Variable::axis("expver", [5.0, 1.0]));
    assert_eq!(worst_difference(&read("sst", &versions), &TRUTH.field), 0.0);

    let file = scratch();
    layered(Variable::axis("depth", [50.0, 15.0])).write(file.path());
    refused(MapSource::new("sst", file.path()).field(), &["levels 50, 15", "PATH#@LEVEL"]);
    let surface = Location::parse(&format!("{}#@15", file.path().display())).unwrap();
    assert_eq!(
        worst_difference(&MapSource::new("sst", surface).field().unwrap(), &TRUTH.field),
        0.0
    );
}

#[test]
fn ice_in_some_months_is_missing_in_those_alone() {
    let mut file = Style { fill: -1e30, ..Style::default() }.file("sst", &TRUTH.field);
    file.variable("sst").values[..200].fill(-1000.0);
    let field = read("sst", &file);
    let first_cell = |when| field.get(month(when)).unwrap()[0];
    assert!(first_cell("2007-01").is_nan() && first_cell("2007-02").is_finite());
}

#[test]
fn a_mask_of_either_sense_removes_land_that_holds_zeros() {
    let (data, mask) = (scratch(), scratch());
    Style { fill: 0.0, declare_fill: false, ..Style::default() }
        .file("sst", &TRUTH.field)
        .write(data.path());
    for (land, sea) in [(0.0, 1.0), (1.0, 0.0), (100.0, 0.0), (f64::NAN, 1.0)] {
        let mut file = Style::default().file("lsm", &TRUTH.field);
        file.variable("lsm")
            .values
            .iter_mut()
            .for_each(|v| *v = if *v < -100.0 { land } else { sea });
        file.write(mask.path());
        let source =
            MapSource { mask: Some(mask.path().into()), ..MapSource::new("sst", data.path()) };
        assert_eq!(worst_difference(&source.field().unwrap(), &TRUTH.field), 0.0);
    }
    fixtures::write_field(mask.path(), "sst", &TRUTH.field);
    let no_mask =
        MapSource { mask: Some(mask.path().into()), ..MapSource::new("sst", data.path()) };
    refused(no_mask.field(), &["is not a land mask"]);
}

#[test]
fn months_outside_the_years_are_not_read() {
    let (mut file, path) = (Style::default().file("sst", &TRUTH.field), scratch());
    file.variable("sst").values[..TRUTH.field.grid().cells()].fill(0.0);
    file.write(path.path());
    let read = |first, last| {
        let months = Some(month(first)..=month(last));
        MapSource { months, ..MapSource::new("sst", path.path()) }.sst()
    };
    refused(read("2007-01", "2008-12"), &["the map of 2007-01"]);
    assert_eq!(read("2008-01", "2008-12").unwrap().boxes.len(), 12);
    refused(read("2020-01", "2020-12"), &["no values", "from 2020-01 to 2020-12"]);
}

#[test]
fn a_month_that_is_only_partly_in_a_file_is_not_read() {
    let years = climate::Years::new(2026, 2026);
    let mut field = simulation::Ocean { years, ..Default::default() }.sst_only().sst.field;
    field.retain(|each| each <= month("2026-03"));
    let path = scratch();
    for (title, written, last) in [
        ("", "2026-04-01T00:00:00Z", "2026-03"),
        ("", "2026-03-31T12:00:00Z", "2026-02"),
        ("NCEP-NCAR Reanalysis 1", "2026-04-01T00:00:00Z", "2026-02"),
    ] {
        NetCdf { title: title.into(), ..Style::default().file("sst", &field) }.write(path.path());
        let written = chrono::DateTime::parse_from_rfc3339(written).unwrap();
        std::fs::File::open(&path).unwrap().set_modified(written.into()).unwrap();
        let read = MapSource::new("sst", path.path()).field().unwrap();
        assert_eq!(read.months().max(), Some(month(last)), "{title} {written}");
    }
}

#[test]
fn a_zip_archive_of_one_file_is_that_file() {
    let (file, path) = (Style::default().file("sst", &TRUTH.field).bytes(), scratch());
    let zipped = |names: &[&str]| {
        let mut archive = rawzip::ZipArchiveWriter::new(std::fs::File::create(&path).unwrap());
        for name in names {
            let entry = archive.new_file(*name);
            let (mut entry, config) =
                entry.compression_method(rawzip::CompressionMethod::DEFLATE).start().unwrap();
            let level = flate2::Compression::fast();
            let mut writer = config.wrap(flate2::write::DeflateEncoder::new(&mut entry, level));
            writer.write_all(&file).unwrap();
            let (encoder, descriptor) = writer.finish().unwrap();
            encoder.finish().unwrap();
            entry.finish(descriptor).unwrap();
        }
        archive.finish().unwrap();
        MapSource::new("sst", path.path()).sst()
    };
    assert_eq!(zipped(&["licence.txt", "data_stream-moda.nc"]).unwrap().boxes, TRUTH.boxes);
    refused(zipped(&["a.nc", "b.nc"]), &["several files"]);
    refused(zipped(&["xl/workbook.xml"]), &["save the sheet as CSV"]);
}
