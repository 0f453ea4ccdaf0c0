use std::f32::consts::TAU;

use climate::{AnomalyMaps, CalendarMonth, Field, Grid};
use iod_screening::{
    CorrelationMap, Correlations, Region, Row, Significance, correlate, drop_repeats, regions,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn grid(columns: usize) -> Grid {
    let lats = (0..36).map(|row| -87.5 + 5.0 * f64::from(row)).collect();
    Grid::new(lats, (0..columns).map(|column| 2.5 + 5.0 * column as f64).collect()).unwrap()
}

/// Screens forty years of maps whose cells have the given correlations with the target.
fn regions_of(grid: &Grid, correlation: impl Fn(f64, f64) -> f32) -> Vec<Region> {
    // Two waves with no mean or trend, at right angles to each other.
    let wave = |year: i32, turns: f32| ((year as f32 + 0.5) / 40.0 * turns * TAU).cos();
    let (april, mut field) = (CalendarMonth::new(4).unwrap(), Field::new("waves", grid.clone()));
    for year in 0..40 {
        let centres = (0..grid.cells()).map(|cell| grid.centre(cell));
        let mix = |r: f32| r * wave(year, 1.0) + (1.0 - r * r).sqrt() * wave(year, 2.0);
        field
            .insert(april.of(year), centres.map(|(lat, lon)| mix(correlation(lat, lon))).collect());
    }
    let row = |year| Row { month: april.of(year), target: wave(year, 1.0).into(), sets: 1 };
    let maps = AnomalyMaps::fit(&field, april, 90.0);
    let found = &correlate(&maps, &[(0..40).map(row).collect()], 1)[0];
    let signs = &Significance::default().signs(found)[0][0];
    regions(grid, &grid.areas(), signs, |cell| found.at(0, 0, cell))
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
    let rows: Vec<Row> = (1975..2020)
        .map(|year| Row { month: april.of(year), target: 0.0, sets: random.random_range(0..32) })
        .collect();
    let mut target = |count: usize| -> Vec<Row> {
        rows[..count]
            .iter()
            .map(|row| Row { target: random.random_range(4.0..6.0), ..*row })
            .collect()
    };
    let targets: Vec<Vec<Row>> = (0..20).map(|number| target(45 - number / 12)).collect();
    let by_target = |targets: &[Vec<Row>]| -> Vec<Vec<CorrelationMap>> {
        let each = |all: &Correlations, target| (0..5).map(|set| all.map(target, set)).collect();
        let found = correlate(&maps, targets, 5);
        found.iter().flat_map(|all| (0..all.targets()).map(move |t| each(all, t))).collect()
    };
    let found = by_target(&targets);
    assert_eq!(found.len(), targets.len());
    for (rows, of_sets) in targets.iter().zip(&found) {
        for (set, map) in of_sets.iter().enumerate() {
            let rows = rows.iter().filter(|row| row.sets >> set & 1 == 1);
            let rows: Vec<_> = rows.filter_map(|r| Some((maps.map(r.month)?, r.target))).collect();
            assert_eq!((map.rows, map.values.len()), (rows.len(), grid.cells()));
            for (cell, r) in map.values.iter().enumerate() {
                let pairs: Vec<_> = rows.iter().map(|(x, y)| (f64::from(x[cell]), *y)).collect();
                match grid.centre(cell).0.abs() < 75.0 {
                    true => assert!((f64::from(*r) - pearson(&pairs)).abs() < 1e-5),
                    false => assert!(r.is_nan(), "outside the band"),
                }
            }
        }
    }
    let bits = |map: &CorrelationMap| map.values.iter().map(|r| r.to_bits()).collect::<Vec<_>>();
    let alone = by_target(&targets[19..]);
    assert_eq!(bits(&alone[0][3]), bits(&found[19][3]), "alone or among others");
}

/// Each cell takes the lowest number among its like neighbours until nothing changes.
#[test]
fn regions_of_noise_are_those_of_a_plain_flood() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for (columns, density) in [(72, 0.3), (72, 0.58), (72, 0.9), (64, 0.58), (2, 0.58)] {
        let grid = grid(columns);
        let mut cell = |_| match random.random_bool(density) {
            true => 0.8,
            false => [-0.8, 0.0][random.random_range(0..2)],
        };
        let values: Vec<f32> = (0..grid.cells()).map(&mut cell).collect();
        let (mut labels, mut before) = (Vec::from_iter(0..grid.cells()), Vec::new());
        while labels != before {
            before = labels.clone();
            for cell in 0..grid.cells() {
                let east = Some(cell - cell % columns + (cell + 1) % columns);
                let east = east.filter(|east| *east > cell || grid.wraps());
                for side in east.into_iter().chain([cell + columns]) {
                    if values.get(side) == Some(&values[cell]) {
                        [labels[cell], labels[side]] = [labels[cell].min(labels[side]); 2];
                    }
                }
            }
        }
        let areas = grid.areas();
        let of_label = |label| (0..grid.cells()).filter(|c| labels[*c] == label).collect();
        let mut expected: Vec<Vec<usize>> =
            (0..grid.cells()).filter(|cell| values[*cell] != 0.0).map(of_label).collect();
        expected.retain(|cells| cells.iter().map(|cell| areas[*cell]).sum::<f64>() >= 48.0);
        let found = regions_of(&grid, |lat, lon| values[grid.cell_at(lat, lon).unwrap()]);
        let mut found: Vec<_> = found.into_iter().map(|region| region.cells).collect();
        found.sort();
        assert!(!found.is_empty());
        assert_eq!(found, expected);
    }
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
    let correlations: Vec<f64> =
        found.iter().map(|r| (r.correlation * 1e5).round() / 1e5).collect();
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
