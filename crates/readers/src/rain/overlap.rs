//! How much of each cell of a grid lies within a region.

use std::collections::BTreeMap;

use climate::{AreaWeights, Grid, Outline, Position};

/// Less of a cell than this, in square degrees, is an error of rounding.
const SLIVER: f64 = 1e-9;

/// Each cell weighs its area of overlap, in equatorial square degrees, as for a box.
pub(super) fn weights(outline: &Outline, grid: &Grid) -> AreaWeights {
    let mut cells = BTreeMap::<usize, f64>::new();
    for (ring, sign) in rings(outline) {
        for row in 0..grid.lats().len() {
            let band = clip(ring, |corner| corner.lat, grid.row_edges(row));
            let lons = || band.iter().map(|corner| corner.lon);
            let (Some(first), Some(last)) = (lons().reduce(f64::min), lons().reduce(f64::max))
            else {
                continue;
            };
            for column in 0..grid.lons().len() {
                let (west, east) = grid.column_edges(column);
                let turns =
                    ((first - east) / 360.0).ceil() as i32..=((last - west) / 360.0).floor() as i32;
                for shift in turns.map(|turn| 360.0 * f64::from(turn)) {
                    let part = clip(&band, |corner| corner.lon, (west + shift, east + shift));
                    *cells.entry(row * grid.lons().len() + column).or_default() +=
                        sign * ring_area(&part);
                }
            }
        }
    }
    cells.into_iter().filter(|(_, weight)| *weight > SLIVER).collect()
}

/// In equatorial square degrees.
pub(super) fn area(outline: &Outline) -> f64 {
    rings(outline).map(|(ring, sign)| sign * ring_area(ring)).sum()
}

/// Holes count against their polygon.
fn rings(outline: &Outline) -> impl Iterator<Item = (&[Position], f64)> {
    outline.0.iter().flat_map(|polygon| {
        let holes = polygon.holes.iter().map(|hole| (&hole[..], -1.0));
        holes.chain([(&polygon.exterior[..], 1.0)])
    })
}

fn edges(ring: &[Position]) -> impl Iterator<Item = (Position, Position)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// ∮ sin φ dλ, for edges that are straight in latitude φ and longitude λ, as GeoJSON's are.
fn ring_area(ring: &[Position]) -> f64 {
    let term = |(from, to): (Position, Position)| {
        let half_rise = (to.lat - from.lat).to_radians() / 2.0;
        let sinc = if half_rise == 0.0 { 1.0 } else { half_rise.sin() / half_rise };
        (to.lon - from.lon) * from.lat.midpoint(to.lat).to_radians().sin() * sinc
    };
    edges(ring).map(term).sum::<f64>().to_degrees().abs()
}

/// The part of a ring between two parallels or two meridians (Sutherland and Hodgman 1974).
fn clip(ring: &[Position], along: fn(&Position) -> f64, (low, high): (f64, f64)) -> Vec<Position> {
    let one_side = |ring: &[Position], beyond: &dyn Fn(&Position) -> f64| {
        let mut kept = Vec::new();
        for (from, to) in edges(ring) {
            let (a, b) = (beyond(&from), beyond(&to));
            kept.extend((a <= 0.0).then_some(from));
            if (a <= 0.0) != (b <= 0.0) {
                let between = |from: f64, to: f64| from + (to - from) * a / (a - b);
                kept.push(Position {
                    lat: between(from.lat, to.lat),
                    lon: between(from.lon, to.lon),
                });
            }
        }
        kept
    };
    one_side(&one_side(ring, &|corner| low - along(corner)), &|corner| along(corner) - high)
}
