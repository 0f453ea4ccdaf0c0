use iod_climate::{
    AnomalyMaps, Baseline, CalendarMonth, Departures, Field, IndexSettings, Month, Series, Years,
};
use proptest::prelude::*;

/// A seasonal cycle, plus a tenth of a degree for every year since 2000.
fn warming(years: Years) -> Series {
    let value = |m: Month| f64::from(m.calendar().number()) + 0.1 * f64::from(m.year() - 2000);
    years.months().map(|month| (month, value(month))).collect()
}

#[test]
fn a_base_that_the_data_cover_in_part_shrinks_to_that_part() {
    let raw = warming(Years::new(1980, 2001));
    let baseline = Baseline::fit(&raw, IndexSettings::default()).unwrap();
    assert_eq!(baseline.base(), Years::new(1991, 2001));
    let anomaly = baseline.anomalies(&raw).get(Month::new(2001, 7).unwrap()).unwrap();
    assert!((anomaly - 0.5).abs() < 1e-12);
}

#[test]
fn a_base_outside_the_data_is_refused() {
    let error =
        Baseline::fit(&warming(Years::new(1950, 1980)), IndexSettings::default()).unwrap_err();
    assert!(error.to_string().ends_with("choose a base within 1950-1980"));
}

#[test]
fn under_three_years_of_data_give_no_index() {
    let refusal = |data, base, detrend| {
        Baseline::fit(&warming(data), IndexSettings { base, detrend }).unwrap_err().to_string()
    };
    let (two, many) = (Years::new(1997, 1998), Years::new(1980, 2020));
    assert!(refusal(two, many, false).contains("too few to tell what is normal"));
    assert!(refusal(two, many, true).contains("too few to tell what is normal"));
    assert!(refusal(two, two, false).contains("too few to tell what is normal"));
    assert!(Baseline::fit(&warming(Years::new(1997, 1999)), IndexSettings::default()).is_ok());
}

#[test]
fn detrending_removes_cycle_and_trend() {
    let raw = warming(Years::new(1950, 1980));
    let settings = IndexSettings { detrend: true, ..IndexSettings::default() };
    let anomalies = Baseline::fit(&raw, settings).unwrap().anomalies(&raw);
    assert_eq!(anomalies.len(), raw.len());
    assert!(anomalies.iter().all(|(_, value)| value.abs() < 1e-12));
}

proptest! {
    #![proptest_config(crate::seeded())]

    /// Maps are detrended in single precision, all cells at once; series in double, one by one.
    #[test]
    fn maps_and_series_are_detrended_alike(heights in prop::collection::vec(11900.0..12100.0f32, 20)) {
        let grid = crate::space::regular(90.0, 45.0);
        let april = CalendarMonth::new(4).unwrap();
        let mut field = Field::new("test", grid.clone());
        let months = (1980..).filter(|year| *year != 1985).map(|year| april.of(year));
        for (at, (month, height)) in months.clone().zip(&heights).enumerate() {
            let mut map = vec![-1.8; grid.cells()];
            map[2] = *height;
            map[3] = if at == 7 { f32::NAN } else { *height };
            field.insert(month, map);
        }
        let maps = AnomalyMaps::fit(&field, april, 80.0);
        let first = maps.map(april.of(1980)).unwrap();
        prop_assert!((0..grid.cells()).filter(|cell| !first[*cell].is_nan()).eq([2]));
        let series = Departures::fit(&months.zip(heights).map(|(m, h)| (m, f64::from(h))).collect());
        for (month, departure) in series.iter() {
            prop_assert!((f64::from(maps.map(month).unwrap()[2]) - departure).abs() < 1e-3);
        }
    }
}

#[test]
fn a_base_covered_for_only_two_years_is_refused_unless_it_was_asked_for() {
    let raw = warming(Years::new(1950, 1992));
    assert!(Baseline::fit(&raw, IndexSettings::default()).is_err());
    assert!(
        Baseline::fit(&raw, IndexSettings { base: Years::new(1991, 1992), detrend: false }).is_ok()
    );
}
