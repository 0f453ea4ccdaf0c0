//! A world map in plain latitude and longitude, with the Indian and Pacific Oceans uncut.

use std::collections::BTreeMap;

use climate::{Grid, LatLonBox};
use maud::html;

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Chart, Heading, block, label, px, trace};
use super::colour::{ColourScale, INK};
use super::legend::colour_bar;
use super::plot::Plot;

/// In quarter degrees. See the README beside it.
const COASTLINE: &str = include_str!("coastline/path.txt");
/// The map ends this many degrees from the equator.
const REACH: i32 = 80;
const MISSING: &str = "#d9d9d9";

pub struct WorldMap<'a> {
    pub grid: &'a Grid,
    /// One per cell. NaN is drawn grey.
    pub values: &'a [f32],
    pub scale: &'a ColourScale,
    pub outlines: &'a [Outline],
}

/// The border of a region.
pub struct Outline {
    /// Points as longitude and latitude. Longitudes count on past 0° or 360° without a jump.
    pub lines: Vec<Vec<[f64; 2]>>,
    /// A short name, and the longitude and latitude to write it at.
    pub label: Option<(String, [f64; 2])>,
    pub dashed: bool,
}

impl Outline {
    /// A dashed box with no name.
    pub fn of_box(area: &LatLonBox) -> Self {
        let LatLonBox { south, north, west, .. } = *area;
        let east = west + area.width();
        let line = vec![[west, south], [east, south], [east, north], [west, north], [west, south]];
        Self { lines: vec![line], label: None, dashed: true }
    }

    /// In degrees east and south. What runs off one side of the map is drawn again on the other.
    fn path(&self) -> String {
        let mut data = String::new();
        for line in &self.lines {
            for shift in [-360.0, 0.0, 360.0] {
                let points = line.iter().map(|[lon, lat]| (lon + shift, -lat));
                if points.clone().any(|(x, _)| x > 0.0) && points.clone().any(|(x, _)| x < 360.0) {
                    data += &trace(points.map(Some));
                }
            }
        }
        data
    }
}

/// Values on any grid, with coastlines and the outlines of regions.
pub fn world_map(heading: &Heading, map: &WorldMap) -> Chart {
    let axis = |from: i32, to: i32, ticks: &[(i32, &str)]| Axis {
        from: from.into(),
        to: to.into(),
        ticks: ticks.iter().map(|(at, text)| (f64::from(*at), (*text).to_owned())).collect(),
    };
    let lons =
        [(0, "0°"), (60, "60°E"), (120, "120°E"), (180, "180°"), (240, "120°W"), (300, "60°W")];
    let lats = [(-60, "60°S"), (-30, "30°S"), (0, "0°"), (30, "30°N"), (60, "60°N")];

    let mut canvas = Canvas::new(heading);
    let plot = Plot::new(&mut canvas, 188.0, axis(0, 360, &lons), axis(-REACH, REACH, &lats), "");
    let ((left, right), (top, bottom)) = (plot.across(), plot.down());
    canvas.draw(html! {
        (block(plot.across(), plot.down(), MISSING))
        // An inner picture clips what it holds, and counts in degrees.
        svg x=(px(left)) y=(px(top)) width=(px(right - left)) height=(px(bottom - top))
            viewBox={ "0 " (-REACH) " 360 " (2 * REACH) } preserveAspectRatio="none" {
            g shape-rendering="crispEdges" {
                @for (colour, data) in patches(map) { path d=(data) fill=(colour) {} }
            }
            g fill="none" stroke-linejoin="round" {
                path d=(COASTLINE) transform="translate(0 -90)scale(.25)"
                    stroke="#555" stroke-width="1.5" {}
                @for outline in map.outlines {
                    path d=(outline.path()) stroke=(INK) stroke-width="0.9"
                        stroke-dasharray=[outline.dashed.then_some("2 1.2")] {}
                }
            }
        }
        (plot.frame())
        g font-weight="bold" stroke="#fff" stroke-width="2.5" stroke-linejoin="round"
            paint-order="stroke" {
            @for (name, [lon, lat]) in map.outlines.iter().flat_map(|outline| &outline.label) {
                (label(plot.x(lon.rem_euclid(360.0)), plot.y(*lat), Anchor::Middle, name))
            }
        }
    });
    colour_bar(&mut canvas, map.scale);
    canvas.finish()
}

/// Path data for each colour. Sampling every degree, which is about a pixel, keeps the file small
/// on any grid. Equal neighbours and equal rows merge.
fn patches(map: &WorldMap) -> BTreeMap<&'static str, String> {
    let colour = |south: i32, east: i32| {
        let cell = map.grid.cell_at(-f64::from(south) - 0.5, f64::from(east) + 0.5)?;
        let value = map.values.get(cell).filter(|value| !value.is_nan())?;
        Some(map.scale.colour(f64::from(*value)))
    };
    let rows: Vec<Vec<_>> =
        (-REACH..REACH).map(|south| (0..360).map(|east| colour(south, east)).collect()).collect();

    let (mut patches, mut y) = (BTreeMap::<_, String>::new(), -REACH);
    for band in rows.chunk_by(|a, b| a == b) {
        let (mut x, height) = (0, band.len() as i32);
        for run in band[0].chunk_by(|a, b| a == b) {
            let end = x + run.len();
            if let Some(colour) = run[0] {
                patches
                    .entry(colour)
                    .or_default()
                    .push_str(&format!("M{x} {y}H{end}v{height}H{x}"));
            }
            x = end;
        }
        y += height;
    }
    patches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_drawn_where_they_lie() {
        let grid = Grid::new(vec![5.0, 15.0], vec![355.0, 365.0]).unwrap();
        let (scale, values) = (ColourScale::diverging("r", 0.1), [-1.0, f32::NAN, 1.0, 1.0]);
        let patches =
            patches(&WorldMap { grid: &grid, values: &values, scale: &scale, outlines: &[] });
        assert_eq!(patches.len(), 2);
        assert_eq!(patches[scale.colour(-1.0)], "M350 -10H360v10H350");
        assert_eq!(patches[scale.colour(1.0)], "M0 -20H10v10H0M350 -20H360v10H350");
    }

    #[test]
    fn a_line_across_the_maps_edge_shows_on_both_sides() {
        let lines = vec![vec![[-10.0, 5.0], [10.0, 5.0]]];
        let path = Outline { lines, label: None, dashed: false }.path();
        assert_eq!(path, "M-10 -5h0L10 -5M350 -5h0L370 -5");
    }
}
