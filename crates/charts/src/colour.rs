//! Colours that readers with any common colour blindness can tell apart.

use maud::{Markup, html};

use super::canvas::{px, trace};

pub const INK: &str = "#1a1a1a";
pub const GUIDE: &str = "#777";
pub const GRID: &str = "#e4e4e4";
pub const SHADE: &str = "#ececec";
pub const STAMP: &str = "#a3200f";

/// How one series is drawn: a colour of Okabe and Ito, and a marker and dashes for grey print.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pen {
    pub(crate) colour: &'static str,
    marker: &'static str,
    dashes: Option<&'static str>,
}

const CIRCLE: &str = "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0";
const SQUARE: &str = "m-3-3h6v6h-6z";
const TRIANGLE: &str = "m0-4.2l4 7h-8z";
const WEDGE: &str = "m0 4.2l4-7h-8z";
const DIAMOND: &str = "m0-4.2l4.2 4.2l-4.2 4.2l-4.2-4.2z";

impl Pen {
    pub const BLACK: Self = Self { colour: INK, marker: DIAMOND, dashes: None };
    pub const GREY: Self = Self { colour: "#8c8c8c", marker: WEDGE, dashes: Some("1 4") };
    pub const BLUE: Self = Self { colour: "#0072b2", marker: CIRCLE, dashes: None };
    pub const RED: Self = Self { colour: "#d55e00", marker: SQUARE, dashes: Some("6 3.5") };
    pub const GREEN: Self = Self { colour: "#009e73", marker: TRIANGLE, dashes: Some("2 3.5") };
    pub const ORANGE: Self = Self { colour: "#e69f00", marker: DIAMOND, dashes: Some("9 3.5") };
    pub const SKY: Self = Self { colour: "#56b4e9", marker: SQUARE, dashes: None };
    pub const PURPLE: Self = Self { colour: "#cc79a7", marker: CIRCLE, dashes: Some("6 4 1 4") };

    /// Pens for series that have no colour of their own, the most distinct first.
    pub fn sequence() -> impl Iterator<Item = Self> {
        [Self::BLUE, Self::RED, Self::GREEN, Self::PURPLE, Self::ORANGE, Self::SKY]
            .into_iter()
            .cycle()
    }

    pub(crate) fn line(self, points: impl IntoIterator<Item = Option<(f64, f64)>>) -> Markup {
        html! {
            path d=(trace(points)) fill="none" stroke=(self.colour) stroke-width="1.6"
                stroke-dasharray=[self.dashes] stroke-linejoin="round" stroke-linecap="round" {}
        }
    }

    pub(crate) fn mark(self, (x, y): (f64, f64)) -> Markup {
        html! { path d={ "M" (px(x)) " " (px(y)) (self.marker) } fill=(self.colour) {} }
    }
}

// ColorBrewer's RdBu, PRGn and Greens.
const DIVERGING: [&str; 9] = [
    "#2166ac", "#4393c3", "#92c5de", "#d1e5f0", "#fff", "#fddbc7", "#f4a582", "#d6604d", "#b2182b",
];
const PURPLE_TO_GREEN: [&str; 9] = [
    "#762a83", "#9970ab", "#c2a5cf", "#e7d4e8", "#fff", "#d9f0d3", "#a6dba0", "#5aae61", "#1b7837",
];
const SEQUENTIAL: [&str; 6] = ["#fff", "#c7e9c0", "#a1d99b", "#74c476", "#31a354", "#006d2c"];

/// Values in classes of one colour each. The outer classes have no end.
#[derive(Debug, Clone)]
pub struct ColourScale {
    pub(crate) label: String,
    pub(crate) edges: Vec<f64>,
    pub(crate) colours: &'static [&'static str],
}

impl ColourScale {
    /// Blue below zero and red above, darker with each `step` away from it up to the fourth.
    pub fn diverging(label: impl Into<String>, step: f64) -> Self {
        let edges = [-4.0, -3.0, -2.0, -1.0, 1.0, 2.0, 3.0, 4.0].map(|steps| steps * step);
        Self { label: label.into(), edges: edges.to_vec(), colours: &DIVERGING }
    }

    /// Purple for a score below zero, and green for one above.
    pub fn skill(label: impl Into<String>) -> Self {
        Self { colours: &PURPLE_TO_GREEN, ..Self::diverging(label, 0.2) }
    }

    /// White below the first edge, then ever darker green.
    pub fn sequential(label: impl Into<String>, edges: [f64; 5]) -> Self {
        Self { label: label.into(), edges: edges.to_vec(), colours: &SEQUENTIAL }
    }

    pub(crate) fn colour(&self, value: f64) -> &'static str {
        self.colours[self.edges.partition_point(|edge| *edge <= value)]
    }
}

/// The colour of text that can be read on `background`.
pub fn legible_on(background: &str) -> &'static str {
    let darkest = [
        DIVERGING[0],
        DIVERGING[8],
        PURPLE_TO_GREEN[0],
        PURPLE_TO_GREEN[8],
        SEQUENTIAL[5],
        Pen::BLUE.colour,
    ];
    if darkest.contains(&background) { "#fff" } else { "#000" }
}
