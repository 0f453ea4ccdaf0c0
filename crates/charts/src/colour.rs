//! Colours that readers with any common colour blindness can tell apart.

pub const INK: &str = "#1a1a1a";
pub const GUIDE: &str = "#777";
pub const GRID: &str = "#e4e4e4";
pub const SHADE: &str = "#ececec";
pub const BLUE: &str = "#0072b2";
pub const STAMP: &str = "#a3200f";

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
    let darkest =
        [DIVERGING[0], DIVERGING[8], PURPLE_TO_GREEN[0], PURPLE_TO_GREEN[8], SEQUENTIAL[5], BLUE];
    if darkest.contains(&background) { "#fff" } else { "#000" }
}
