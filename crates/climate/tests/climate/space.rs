use iod_climate::{BoxWeights, Coarsener, Grid, LatLonBox, Predictand};
use proptest::prelude::*;

pub fn regular(spacing: f64, first_lon: f64) -> Grid {
    let axis = |first: f64, span: f64| {
        (0..(span / spacing) as usize).map(|i| first + i as f64 * spacing).collect()
    };
    Grid::new(axis(-90.0 + spacing / 2.0, 180.0), axis(first_lon, 360.0)).unwrap()
}

fn map(grid: &Grid, value: impl Fn(f64, f64) -> f64) -> Vec<f32> {
    (0..grid.cells())
        .map(|cell| grid.centre(cell))
        .map(|(lat, lon)| value(lat, lon) as f32)
        .collect()
}

#[test]
fn cells_cut_by_an_edge_weigh_their_overlap() {
    // Centres at 50°E and 52°E: the box takes half of the first cell and all of the second.
    let grid = regular(2.0, 0.0);
    let weights = grid.weights(&LatLonBox::new(0.0, 2.0, 50.0, 53.0));
    let mean = weights.mean(&map(&grid, |_, lon| if lon == 50.0 { 3.0 } else { 0.0 })).unwrap();
    assert!((mean - 1.0).abs() < 1e-12);
}

#[test]
fn a_box_across_greenwich_is_the_short_way_round_in_both_conventions() {
    let grid = regular(10.0, 5.0);
    let inside = map(&grid, |_, lon| f64::from(!(30.0..330.0).contains(&lon)));
    for west in [330.0, -30.0] {
        assert_eq!(grid.weights(&LatLonBox::new(60.0, 80.0, west, 30.0)).mean(&inside), Some(1.0));
    }
}

#[test]
fn a_box_of_no_height_is_its_row() {
    let grid = regular(10.0, 5.0);
    let mean =
        grid.weights(&LatLonBox::new(-52.0, -52.0, 330.0, 350.0)).mean(&map(&grid, |lat, _| lat));
    assert!((mean.unwrap() + 55.0).abs() < 1e-9);
}

#[test]
fn a_grid_that_misses_a_pole_says_which() {
    let grid = Grid::new(vec![-15.0, 0.0, 15.0], vec![40.0, 60.0, 80.0]).unwrap();
    let error = BoxWeights::on(&grid, Predictand::DMI).unwrap_err().to_string();
    assert!(error.contains("eastern pole, 10°S–0°N, 90°E–110°E"), "{error}");
}

#[test]
fn a_mostly_empty_box_gives_no_index() {
    let grid = regular(2.0, 1.0);
    let gap = map(&grid, |_, lon| if (50.0..64.0).contains(&lon) { f64::NAN } else { 28.0 });
    assert!(
        !Predictand::DMI.has_means(&BoxWeights::on(&grid, Predictand::DMI).unwrap().means(&gap))
    );
}

#[test]
fn coarsening_keeps_area_means_and_leaves_land_missing() {
    let fine = regular(0.5, 0.25);
    let values =
        map(&fine, |lat, lon| if lat > 60.0 { f64::NAN } else { (lat * lon).sin() + lat / 9.0 });
    let coarsener = Coarsener::new(&fine).unwrap();
    let coarse = coarsener.average(&values);
    let area = LatLonBox::new(20.0, 70.0, 350.0, 20.0);
    let means = [fine.weights(&area).mean(&values), coarsener.grid().weights(&area).mean(&coarse)];
    assert!((means[0].unwrap() - means[1].unwrap()).abs() < 1e-6);
    assert!(coarse[coarsener.grid().cell_at(61.0, 1.0).unwrap()].is_nan());
    assert!(Coarsener::new(coarsener.grid()).is_none());
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_weights_of_a_box_add_up_to_its_area_on_any_grid(
        spacing in prop::sample::select(vec![2.0, 2.5, 5.0]), first_lon in 0.0..2.0,
        south in -80.0..0.0, height in 0.1..80.0, west in -180.0..360.0, width in 0.1..300.0,
    ) {
        let area = LatLonBox::new(south, south + height, west, west + width);
        let total = regular(spacing, first_lon).weights(&area).total();
        prop_assert!((total / area.area() - 1.0).abs() < 1e-9);
    }

    #[test]
    fn a_centre_lies_in_its_own_cell(cell in 0..72 * 36usize, turns in -2..3) {
        let grid = regular(5.0, 1.0);
        let (lat, lon) = grid.centre(cell);
        prop_assert_eq!(grid.cell_at(lat, lon + 360.0 * f64::from(turns)), Some(cell));
    }
}
