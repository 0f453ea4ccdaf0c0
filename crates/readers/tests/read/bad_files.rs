//! Each bad file is refused for its cause, by the whole reader and by that of the boxes alike.

use std::fs;
use std::path::Path;

use fixtures::{NetCdf, Style, Variable, grib_heights, write_ersst_folder};
use iod_readers::{MapSource, limits};

use crate::{AroundBoxes, month, refused, scratch, sst};

#[track_caller]
fn both_refuse(path: &Path, words: &[&str]) {
    let source = MapSource::new("sst", path);
    let words = [words, &[path.to_str().unwrap()]].concat();
    refused(source.sst(), &words);
    refused(source.around_boxes(), &words);
}

fn good() -> NetCdf {
    Style { units: "degC", ..Style::default() }.file("sst", &sst(10.0))
}

fn set(file: &mut NetCdf, variable: &str, attribute: &'static str, value: &str) {
    *file.variable(variable) = file.variable(variable).clone().with(attribute, value);
}

#[test]
fn wrong_values_units_and_axes_are_refused() {
    type Spoil = fn(&mut NetCdf);
    let cases: [(Spoil, &str); 12] = [
        (|f| f.variable("sst").values[648..1296].fill(0.0), "2007-02 has the value 0 everywhere"),
        (|f| f.variable("sst").values[648 + 324..1296].fill(0.0), "partly filled with zeros"),
        (|f| f.variable("sst").values[9 * 36 + 6] = 3.0, "3 °C in the western pole"),
        (|f| f.variable("sst").values.fill(-999.0), "has no values in the DMI's boxes"),
        (|f| set(f, "sst", "units", "K"), "values outside -5 to 45 °C"),
        (|f| set(f, "sst", "units", "degF"), "its units are \"degf\""),
        (|f| set(f, "time", "units", "fortnights since 1800-01-01"), "time units"),
        (|f| set(f, "time", "calendar", "lunar"), "calendar \"lunar\""),
        (|f| set(f, "time", "climatology", "bounds"), "a climatology"),
        (|f| f.variable("time").values[1] -= 10.0, "2 time steps in 2007-01"),
        (|f| f.variable("time").values[1] = f64::NAN, "is no date"),
        (|f| f.variable("lat").values[1] = -85.0, "latitude axis repeats"),
    ];
    for (spoil, cause) in cases {
        let (mut file, path) = (good(), scratch());
        spoil(&mut file);
        file.write(path.path());
        both_refuse(path.path(), &[cause]);
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let path = scratch();
    for compressed in [false, true] {
        let bytes = NetCdf { compressed, ..good() }.bytes();
        for kept in [5, 100, 1_000, bytes.len() / 2, bytes.len() - 1] {
            fs::write(&path, &bytes[..kept]).unwrap();
            both_refuse(path.path(), &["is truncated"]);
        }
    }
}

#[test]
fn other_kinds_of_file_are_known_by_their_first_bytes() {
    let path = scratch();
    for (bytes, cause) in [
        (&b""[..], "is empty"),
        (b"\n<html><body>Not found", "is a web page"),
        (b"PK\x03\x04data_stream.nc", "is a ZIP archive"),
        (b"GRIB\0\0\0\x01", "is GRIB1"),
        (b"\x1f\x8b\x08\0\0\0\0\0", "cannot be unpacked"),
    ] {
        fs::write(&path, bytes).unwrap();
        both_refuse(path.path(), &[cause]);
    }
}

#[test]
fn a_folder_must_be_one_record() {
    let (field, stray) = (sst(10.0), month("2008-12"));
    let mut anomalies = Style::ersst("v5", &field, stray);
    anomalies.variable("time").values[0] += 31.0;
    set(&mut anomalies, "sst", "long_name", "SST anomaly");
    for (name, file, cause) in [
        ("later.nc", anomalies, "holds anomalies; give only one kind"),
        (
            "ersst.v5.200901.nc",
            Style::ersst("v5", &field, stray),
            "holds 2008-12, although its name says 2009-01",
        ),
        (
            "z-copy.nc",
            Style::ersst("v5", &field, stray),
            "holds 2008-12, and so does ersst.v5.200812.nc",
        ),
        ("ersst.v6.200812.nc", Style::ersst("v6", &field, stray), "two products are never joined"),
        ("finer.nc", Style::ersst("v5", &sst(5.0), stray), "its grid differs"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        both_refuse(folder.path(), &["holds no file"]);
        write_ersst_folder(&folder, "v5", &field);
        file.write(folder.path().join(name));
        both_refuse(folder.path(), &[name, cause]);
    }
}

#[test]
fn what_is_past_the_limits_is_refused_before_it_is_read() {
    let path = scratch();
    for (sizes, cause) in
        [([2, 4_000, 8_000], "32000000 cells"), ([30_000, 180, 360], "30000 points")]
    {
        fs::write(&path, fixtures::unwritten_sst(sizes, [1, 90, 90])).unwrap();
        both_refuse(path.path(), &[cause, "the limit is"]);
    }
    good().write(path.path());
    path.as_file().set_len(limits::FILE_BYTES + 1).unwrap();
    both_refuse(path.path(), &["larger than the limit of 32 GB"]);
}

#[test]
fn members_and_holes_are_not_passed_over() {
    let (mut file, path) = (good(), scratch());
    let data = file.variable("sst");
    data.values.extend(data.values.clone());
    data.dimensions.insert(0, "member".to_owned());
    file.variables.push(Variable::axis("member", [1.0, 2.0]));
    file.write(path.path());
    both_refuse(path.path(), &["a further axis, member"]);

    let mut file = good();
    file.variable("lat").values =
        (0..18).map(|row| f64::from(row + if row < 9 { -30 } else { 20 })).collect();
    file.write(path.path());
    both_refuse(path.path(), &["has a hole from -22° to 29°"]);
}

#[test]
fn heights_of_another_level_or_in_other_units_are_refused() {
    let (heights, path) = (simulation::Ocean::default().everything().fields, scratch());
    Style { units: "m", ..Style::default() }.file("hgt", &heights["z200"]).write(path.path());
    refused(MapSource::new("z850", path.path()).field(), &["heights near 1", "PATH#@LEVEL"]);

    let (grib, _) = grib_heights(&[(850, &heights["z850"])], month("2000-01"));
    fs::write(&path, &grib).unwrap();
    refused(MapSource::new("z200", path.path()).field(), &["no geopotential height at 200 hPa"]);
    // The first section claims to be shorter than its own header.
    fs::write(&path, [&grib[..19], &[1], &grib[20..]].concat()).unwrap();
    refused(MapSource::new("z850", path.path()).field(), &["is too damaged to read"]);
    fs::write(&path, &grib[..grib.len() - 50]).unwrap();
    refused(MapSource::new("z850", path.path()).field(), &["truncated or damaged GRIB2"]);
}
