//! The bundled sample.

use climate::{Month, Predictand};
use iod_inputs::{SAMPLE_PRODUCT, sample};
use readers::{Dialect, MapSource, read_rain};

#[test]
fn the_sample_has_every_month_of_the_globe() {
    let sst = sample().unwrap().sst;
    let months = Month::new(1981, 1).unwrap().through(Month::new(2022, 4).unwrap());
    assert!(
        sst.field.months().eq(months.clone()) && sst.index(Predictand::DMI).months().eq(months)
    );
    assert_eq!(sst.field.product, SAMPLE_PRODUCT);
    assert!(sst.field.grid().wraps() && sst.field.grid().extent().north == 90.0);
}

#[test]
fn the_sample_has_the_index_of_the_file_it_was_cut_from() {
    let Some(path) = simulation::shared_data("hadisst/hadisst-2deg.nc") else { return };
    let full = MapSource::new("sst", path).sst().unwrap().index(Predictand::DMI);
    for (month, value) in sample().unwrap().sst.index(Predictand::DMI).iter() {
        assert!((value - full.get(month).unwrap()).abs() < 0.0002, "{month}");
    }
}

#[test]
fn the_sample_has_the_rain_of_the_built_in_region() {
    let Some(path) = simulation::shared_data("rain/chirps-east-africa-ond.nc") else { return };
    let months = Month::new(1981, 1).unwrap()..=Month::new(2018, 12).unwrap();
    let full = read_rain(&path.into(), &[], &months, Dialect::default()).unwrap().places;
    let (own, full) = (&sample().unwrap().rain["East Africa"], &full["East Africa"]);
    assert_eq!(own.location.as_ref().unwrap().centre(), full.location.as_ref().unwrap().centre());
    assert!(own.months.months().eq(full.months.months()));
    for (month, total) in own.months.iter() {
        assert!((total - full.months.get(month).unwrap()).abs() < 0.051, "{month}");
    }
}
