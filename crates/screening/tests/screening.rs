use climate::{AnomalyMaps, CalendarMonth, Field, Grid};
use iod_screening::{
    CorrelationMap, Region, Rows, Significance, Signs, correlate, drop_repeats, regions,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn grid(columns: usize) -> Grid {
    let lats = (0..36).map(|row| -87.5 + 5.0 * f64::from(row)).collect();
    Grid::new(lats, (0..columns).map(|column| 2.5 + 5.0 * column as f64).collect()).unwrap()
}

fn regions_of(grid: &Grid, correlation: impl Fn(f64, f64) -> f32) -> Vec<Region> {
    let values =
        (0..grid.cells()).map(|cell| grid.centre(cell)).map(|(lat, lon)| correlation(lat, lon));
    let map = CorrelationMap { values: values.collect(), rows: 40 };
    regions(grid, &grid.areas(), Signs::of(&map, Significance::default()), &map)
}

fn pearson(pairs: &[(f64, f64)]) -> f64 {
    let mean = |of: &dyn Fn(f64, f64) -> f64| {
        pairs.iter().map(|(x, y)| of(*x, *y)).sum::<f64>() / pairs.len() as f64
    };
    let (x0, y0) = (mean(&|x, _| x), mean(&|_, y| y));
    mean(&|x, y| (x - x0) * (y - y0))
        / (mean(&|x, _| (x - x0).powi(2)) * mean(&|_, y| (y - y0).powi(2))).sqrt()
}

#[test]
fn each_set_of_rows_gets_the_textbook_correlation() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (grid, april) = (grid(5), CalendarMonth::new(4).unwrap());
    let mut field = Field::new("noise", grid.clone());
    for year in 1980..2020 {
        field.insert(
            april.of(year),
            (0..grid.cells()).map(|_| random.random()).collect::<Vec<f32>>(),
        );
    }
    let maps = AnomalyMaps::fit(&field, april, 75.0);
    let mut some_rows = || -> Rows {
        let rows = (1975..2020).map(|year| (april.of(year), random.random_range(-1.0..1.0)));
        rows.filter(|(_, value): &(_, f64)| (value * 1e3).fract().abs() < 0.7).collect()
    };
    let sets: Vec<Rows> = (0..20).map(|_| some_rows()).collect();
    let found = correlate(&maps, &sets);
    for (rows, map) in sets.iter().zip(&found) {
        for (column, cell) in maps.band().enumerate() {
            let pair = |(month, y): &(_, f64)| Some((f64::from(maps.map(*month)?[column]), *y));
            let pairs: Vec<_> = rows.iter().filter_map(pair).collect();
            assert_eq!(map.rows, pairs.len());
            assert!((f64::from(map.values[cell]) - pearson(&pairs)).abs() < 1e-5);
        }
        assert!(map.values[0].is_nan(), "outside the band");
    }
    let bits = |map: &CorrelationMap| map.values.iter().map(|r| r.to_bits()).collect::<Vec<_>>();
    assert_eq!(bits(&correlate(&maps, &sets[19..])[0]), bits(&found[19]), "alone or among others");
}

#[test]
fn critical_values_are_those_of_the_tables() {
    for (rows, expected) in [(12, 0.576), (37, 0.325), (72, 0.232)] {
        let threshold = Significance::default().threshold(&CorrelationMap { values: vec![], rows });
        assert!((threshold - expected).abs() < 1e-3, "{rows} rows: {threshold}");
    }
}

#[test]
fn the_false_discovery_rate_steps_up() {
    // With 22 rows these have p = 0.003, 0.021, 0.027, 0.18 and 0.66. At a rate of 5% the second
    // misses its own bound, 0.02, and passes because the third meets 0.03.
    let map = CorrelationMap { values: vec![0.6, -0.49, 0.47, 0.3, 0.1, f32::NAN], rows: 22 };
    let passing = |rate| {
        let threshold = Significance::FalseDiscoveryRate(rate).threshold(&map);
        map.values.iter().filter(|r| r.abs() >= threshold).count()
    };
    assert_eq!([passing(0.05), passing(0.02), passing(0.001)], [3, 1, 0]);
}

#[test]
fn a_region_crosses_the_seam_only_of_a_global_grid() {
    let both_ends = |east: f64| {
        move |lat: f64, lon: f64| {
            if lat.abs() < 10.0 && !(10.0..east - 10.0).contains(&lon) { 0.6 } else { 0.0 }
        }
    };
    let global = regions_of(&grid(72), both_ends(360.0));
    assert_eq!(global.iter().map(|region| region.cells.len()).collect::<Vec<_>>(), [16]);
    assert!(global[0].centre(&grid(72)).1.to_radians().cos() > 0.999);
    assert_eq!(regions_of(&grid(36), both_ends(180.0)).len(), 2);
}

#[test]
fn signs_part_regions_and_small_ones_are_dropped() {
    let found = regions_of(&grid(72), |lat, lon| match lon {
        100.0..120.0 if lat.abs() < 5.0 => 0.4,
        120.0..140.0 if lat.abs() < 5.0 => -0.7,
        200.0..205.0 if lat == 2.5 => 0.9,
        _ => 0.1,
    });
    let correlations: Vec<f32> = found.iter().map(|region| region.correlation as f32).collect();
    assert_eq!(correlations, [-0.7, 0.4]);
}

#[test]
fn a_region_aloft_is_dropped_only_where_it_repeats_one_outside_the_tropics() {
    let grid = grid(72);
    let patches = |southern: f32| {
        regions_of(&grid, |lat, lon| match lat {
            _ if lon > 40.0 => 0.0,
            40.0..60.0 | -10.0..10.0 => 0.5,
            -60.0..-40.0 => southern,
            _ => 0.0,
        })
    };
    let mut aloft = patches(-0.5);
    drop_repeats(&mut aloft, &grid, &patches(0.5), &grid);
    assert_eq!(aloft.iter().map(|region| region.centre(&grid).0).collect::<Vec<_>>(), [0.0, -50.0]);
}
