use maud::{Html, html};

use super::canvas::{px, trace};
use super::colour::{BLUE, INK};

/// How one series is drawn: a colour of Okabe and Ito, and a marker and dashes for grey print.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LineStyle {
    pub(crate) colour: &'static str,
    marker: &'static str,
    dashes: Option<&'static str>,
}

const CIRCLE: &str = "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0";
const SQUARE: &str = "m-3-3h6v6h-6z";
const TRIANGLE: &str = "m0-4.2l4 7h-8z";
const WEDGE: &str = "m0 4.2l4-7h-8z";
const DIAMOND: &str = "m0-4.2l4.2 4.2l-4.2 4.2l-4.2-4.2z";

impl LineStyle {
    pub const BLACK: Self = Self { colour: INK, marker: DIAMOND, dashes: None };
    pub const GREY: Self = Self { colour: "#8c8c8c", marker: WEDGE, dashes: Some("1 4") };
    pub const BLUE: Self = Self { colour: BLUE, marker: CIRCLE, dashes: None };
    pub const RED: Self = Self { colour: "#d55e00", marker: SQUARE, dashes: Some("6 3.5") };
    pub const GREEN: Self = Self { colour: "#009e73", marker: TRIANGLE, dashes: Some("2 3.5") };
    pub const ORANGE: Self = Self { colour: "#e69f00", marker: DIAMOND, dashes: Some("9 3.5") };
    pub const SKY: Self = Self { colour: "#56b4e9", marker: SQUARE, dashes: None };
    pub const PURPLE: Self = Self { colour: "#cc79a7", marker: CIRCLE, dashes: Some("6 4 1 4") };

    /// Styles for series that have no colour of their own, the most distinct first.
    pub fn sequence() -> impl Iterator<Item = Self> {
        [Self::BLUE, Self::RED, Self::GREEN, Self::PURPLE, Self::ORANGE, Self::SKY]
            .into_iter()
            .cycle()
    }

    pub(crate) fn line(self, points: impl IntoIterator<Item = Option<(f64, f64)>>) -> Html {
        html! {
            path d=(trace(points)) fill="none" stroke=(self.colour) stroke-width="1.6"
                stroke-dasharray=[self.dashes] stroke-linejoin="round" stroke-linecap="round" {}
        }
    }

    pub(crate) fn mark(self, (x, y): (f64, f64)) -> Html {
        html! { path d={ "M" (px(x)) " " (px(y)) (self.marker) } fill=(self.colour) {} }
    }
}
