//! Files as their producers made them. Outside CI these tests are skipped where the files are absent.

use climate::{Baseline, Field, IndexSettings, Predictand, Series, Years};
use iod_readers::{Dialect, Location, MapSource, read_coupled, read_series};
use simulation::shared_data;

use crate::{AroundBoxes, month, refused};

macro_rules! real {
    ($path:expr) => {
        match shared_data($path) {
            Some(path) => path,
            None => return,
        }
    };
}

fn span(field: &Field) -> (String, String, usize) {
    let months: Vec<_> = field.months().collect();
    (months[0].to_string(), months[months.len() - 1].to_string(), months.len())
}

fn at(field: &Field, when: &str, lat: f64, lon: f64) -> f32 {
    field.get(month(when)).unwrap()[field.grid().cell_at(lat, lon).unwrap()]
}

fn chosen(path: &std::path::Path, variable: &str) -> Location {
    Location { variable: Some(variable.to_owned()), ..path.into() }
}

fn largest_difference(a: &Series, b: &Series) -> f64 {
    assert!(a.months().eq(b.months()));
    a.iter().zip(b.iter()).map(|((_, a), (_, b))| (a - b).abs()).fold(0.0, f64::max)
}

#[test]
fn the_dmi_of_ersst_equals_numpys() {
    let (folder, table) = (real!("ersst-v5"), real!("indices/ersst-v5-dmi.csv"));
    let source = MapSource::new("sst", folder);
    let (whole, quick) = (source.sst().unwrap(), source.around_boxes().unwrap());
    assert_eq!(whole.index(Predictand::DMI), quick.index(Predictand::DMI));
    assert_eq!([&whole.field.product, &quick.field.product], ["ERSST v5"; 2]);
    let raw = quick.index(Predictand::DMI);
    for (column, detrend) in [("dmi", false), ("dmi_detrended", true)] {
        let settings = IndexSettings { base: Years::new(1982, 2018), detrend };
        let ours = Baseline::fit(&raw, settings).unwrap().anomalies(&raw);
        let theirs = read_series("dmi", &chosen(&table, column), Dialect::default()).unwrap();
        assert!(largest_difference(&ours, &theirs.0.values) < 0.002, "{column}");
    }
}

#[test]
fn hadisst_ice_never_enters_a_mean() {
    let sst = MapSource::new("sst", real!("formats/hadisst-2023.nc")).sst().unwrap();
    assert_eq!(span(&sst.field), ("2023-01".into(), "2023-09".into(), 9));
    assert_eq!((sst.field.product.as_str(), sst.field.grid().cells()), ("HadISST", 16_200));
    assert!(sst.field.iter().flat_map(|(_, map)| map).all(|v| v.is_nan() || *v > -2.0));
    assert!(at(&sst.field, "2023-01", 89.0, 181.0).is_nan());
    assert!(sst.index(Predictand::DMI).get(month("2023-09")).is_some());
}

#[test]
fn hadisst_without_the_end_of_its_last_record_is_refused() {
    let (bytes, cut) = (std::fs::read(real!("formats/hadisst-2023.nc")).unwrap(), crate::scratch());
    std::fs::write(&cut, &bytes[..bytes.len() - 1_000]).unwrap();
    refused(MapSource::new("sst", cut.path()).around_boxes(), &["is truncated"]);
}

#[test]
fn cobe_shows_the_dipole_of_1997() {
    let sst = MapSource::new("sst", real!("formats/cobe2-1997.nc")).sst().unwrap();
    assert_eq!((sst.field.product.as_str(), sst.boxes.len()), ("COBE-SST2", 12));
    assert!(sst.index(Predictand::DMI).get(month("1997-11")).unwrap() > 1.0);
    assert!(at(&sst.field, "1997-01", 21.0, 11.0).is_nan());
}

#[test]
fn packed_oisst_is_masked_and_has_no_dmi() {
    let bare = MapSource::new("sst", real!("formats/oisst-v2-packed-cut.nc"));
    let masked =
        MapSource { mask: Some(real!("formats/oisst-v2-lsmask.nc").into()), ..bare.clone() };
    let field = masked.field().unwrap();
    assert_eq!(span(&field), ("1981-12".into(), "2023-01".into(), 494));
    assert!(at(&bare.field().unwrap(), "1981-12", 1.0, 17.0).is_finite());
    assert!(at(&field, "1981-12", 1.0, 17.0).is_nan());
    assert!((24.0..30.0).contains(&at(&field, "1981-12", -5.0, 3.0)));
    refused(masked.sst(), &["oisst-v2-packed-cut.nc", "misses the western pole"]);
}

#[test]
fn a_servers_subset_is_read_and_has_no_dmi() {
    let source = MapSource::new("sst", real!("formats/psl-ersst-subset.nc"));
    let field = source.field().unwrap();
    assert_eq!(span(&field), ("1854-01".into(), "2025-07".into(), 2059));
    assert_eq!(at(&field, "1854-01", -30.0, 286.0), 17.441_004);
    refused(source.around_boxes(), &["psl-ersst-subset.nc", "misses the"]);
}

#[test]
fn levels_are_picked_by_value() {
    let path = real!("formats/psl-r1-hgt-17-levels.nc");
    for (name, heights) in [("z850", 1480.0..1540.0), ("z200", 12_400.0..12_500.0)] {
        let field = MapSource::new(name, &path).field().unwrap();
        assert!(heights.contains(&at(&field, "2022-01", 0.0, 70.0)), "{name}");
        assert_eq!(field.product, "NCEP Reanalysis 1");
    }
    refused(MapSource::new("z875", &path).field(), &["no level 875", "925, 850"]);
}

#[test]
fn heights_without_units_or_levels_are_read() {
    let z200 = MapSource::new("z200", real!("ncep-r1/z200.nc")).field().unwrap();
    assert_eq!(span(&z200), ("1981-01".into(), "2024-03".into(), 519));
    let stand_in = MapSource::new("z850", real!("ncep-r1/z500.nc")).field().unwrap();
    assert!((5800.0..5900.0).contains(&at(&stand_in, "1981-01", 0.0, 70.0)));
}

#[test]
fn iris_julys_leave_the_other_months_absent() {
    let field = MapSource::new("z850", real!("formats/iri-r1-z850-julys.nc")).field().unwrap();
    assert_eq!(span(&field), ("1960-07".into(), "2020-07".into(), 61));
}

#[test]
fn era5s_preliminary_months_are_never_added_to_final_ones() {
    let path = real!("formats/era5-old-monthly-expver.nc");
    let field = MapSource::new("air", chosen(&path, "t2m")).field().unwrap();
    assert_eq!(span(&field), ("1940-01".into(), "2023-10".into(), 1006));
    assert!(field.iter().flat_map(|(_, map)| map).all(|kelvin| (267.0..302.0).contains(kelvin)));
    refused(MapSource::new("air", &path).field(), &["u10, v10, t2m, tp", "PATH#VAR"]);
}

#[test]
fn godas_with_a_scalar_time_and_wrong_units_is_read() {
    let field = MapSource::new("ssh", real!("formats/godas-sshg-one-month.nc")).field().unwrap();
    assert_eq!(span(&field), ("1980-01".into(), "1980-01".into(), 1));
    assert!(field.grid().wraps() && (0.0..1.3).contains(&at(&field, "1980-01", 1.0, 161.0)));
}

#[test]
fn gaussian_grib_agrees_with_the_reanalysis_it_was_made_from() {
    let (grib, netcdf) =
        (real!("formats/core-like-pgb.202201.grb"), real!("formats/psl-r1-hgt-17-levels.nc"));
    for name in ["z850", "z200"] {
        let [ours, theirs] =
            [&grib, &netcdf].map(|path| MapSource::new(name, path).field().unwrap());
        assert_eq!(span(&ours), ("2022-01".into(), "2022-01".into(), 1));
        for (lat, lon) in [(-0.1, 70.1), (55.0, 185.0), (-65.0, 315.0)] {
            assert!(
                (at(&ours, "2022-01", lat, lon) - at(&theirs, "2022-01", lat, lon)).abs() < 3.0
            );
        }
    }
}

#[test]
fn what_is_not_monthly_is_refused() {
    for (name, file, cause) in [
        ("sst", "oisst-v21-one-day.nc", "not monthly means"),
        ("z850", "era5-old-z-packed.nc", "not monthly means"),
        ("z850", "era5-new-z-hourly.nc", "not monthly means"),
        ("sst", "cobe-climatology.nc", "a climatology"),
    ] {
        refused(MapSource::new(name, real!(&format!("formats/{file}"))).field(), &[file, cause]);
    }
}

#[test]
fn published_indices_are_read() {
    for (name, file, first, value, last) in [
        ("dmi", "dmi_had_long.data", "1870-01", -0.438, "2025-04"),
        ("dmi", "dmi.had.long.csv", "1870-01", -0.438, "2025-04"),
        ("dmi", "TCC_IOD_anom_1991-2021.csv", "1950-01", 0.32, "2021-12"),
        ("dmi", "ersst-v5-dmi.csv", "1949-01", -0.1134, "2018-12"),
        ("nino", "nino34.long.anom.csv", "1870-01", -1.0, "2025-08"),
        ("wwv", "XRO_indices_oras5.nc", "1979-01", 11.066_086, "2024-12"),
    ] {
        let location = real!(&format!("indices/{file}")).into();
        let series = read_series(name, &location, Dialect::default()).unwrap().0.values;
        assert!(
            series.months().eq(month(first).through(month(last))),
            "{file}: {:?}",
            series.months().last()
        );
        assert!((series.get(month(first)).unwrap() - value).abs() < 1e-6, "{file}");
    }
}

#[test]
fn five_coupled_systems_are_read() {
    let external = real!("peers/dynamical.csv").to_str().unwrap().parse().unwrap();
    let systems = read_coupled(&[external], Default::default(), Dialect::default()).unwrap().0;
    assert_eq!(systems.len(), 5);
    assert!(systems.values().all(|system| system.index[&month("2000-04")].len() == 6));
}
