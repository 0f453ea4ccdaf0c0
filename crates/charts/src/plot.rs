//! A frame with two axes.

use maud::{Html, html};

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, LINE_HEIGHT, MARGIN, WIDTH, label, px, rule, text_width};
use super::colour::{GRID, GUIDE};
use super::text::number;

pub struct Plot {
    x: Axis,
    y: Axis,
    left: f64,
    top: f64,
    height: f64,
}

const RIGHT: f64 = WIDTH - 14.0;

impl Plot {
    /// Takes room for the frame and draws the labels around it.
    pub fn new(canvas: &mut Canvas, height: f64, x: Axis, y: Axis, y_title: &str) -> Self {
        let widest = y.ticks.iter().map(|(_, text)| text_width(text)).fold(26.0, f64::max);
        let left = MARGIN + widest + 6.0 + if y_title.is_empty() { 0.0 } else { LINE_HEIGHT };
        let top = canvas.take(height + 30.0) + 8.0;
        let plot = Self { x, y, left, top, height };
        canvas.draw(html! {
            @for (value, text) in &plot.y.ticks {
                (label(left - 6.0, plot.y(*value), Anchor::End, text))
            }
            @for (value, text) in &plot.x.ticks {
                @let (x, y) = (plot.x(*value), top + height);
                (rule((x, y), (x, y + 4.0), GUIDE))
                (label(x, y + 13.0, Anchor::Middle, text))
            }
            @let (x, y) = (MARGIN + 7.0, px(top + height / 2.0));
            g transform={ "translate(" (x) " " (y) ")rotate(-90)" } {
                (label(0.0, 0.0, Anchor::Middle, y_title))
            }
        });
        plot
    }

    pub fn x(&self, value: f64) -> f64 {
        self.left + self.x.share(value) * (RIGHT - self.left)
    }

    pub fn y(&self, value: f64) -> f64 {
        self.top + (1.0 - self.y.share(value)) * self.height
    }

    pub fn at(&self, x: f64, y: f64) -> (f64, f64) {
        (self.x(x), self.y(y))
    }

    /// The left and the right edge.
    pub fn across(&self) -> (f64, f64) {
        (self.left, RIGHT)
    }

    /// The top and the bottom edge.
    pub fn down(&self) -> (f64, f64) {
        (self.top, self.top + self.height)
    }

    /// A line across the frame.
    pub fn level(&self, value: f64, colour: &str) -> Html {
        rule((self.left, self.y(value)), (RIGHT, self.y(value)), colour)
    }

    pub fn grid(&self) -> Html {
        html! { @for (value, _) in &self.y.ticks { (self.level(*value, GRID)) } }
    }

    pub fn frame(&self) -> Html {
        html! {
            rect x=(px(self.left)) y=(px(self.top)) width=(px(RIGHT - self.left))
                height=(px(self.height)) fill="none" stroke=(GUIDE) {}
        }
    }

    /// Call it before anything else is added below the frame.
    pub fn x_title(&self, canvas: &mut Canvas, title: &str) {
        let y = canvas.take(LINE_HEIGHT) + LINE_HEIGHT / 2.0;
        canvas.draw(label((self.left + RIGHT) / 2.0, y, Anchor::Middle, title));
    }

    /// The value of a point that lies beyond the frame, and so is drawn at its edge.
    pub fn overflow(&self, x: f64, value: f64) -> Html {
        let (arrow, inwards) = if value > self.y.to { ('↑', 9.0) } else { ('↓', -9.0) };
        let (aside, anchor) =
            if self.x.share(x) < 0.9 { (6.0, Anchor::Start) } else { (-6.0, Anchor::End) };
        html! {
            @if value > self.y.to || value < self.y.from {
                @let text = format!("{arrow}{}", number(value, 1));
                (label(self.x(x) + aside, self.y(value) + inwards, anchor, &text))
            }
        }
    }

    /// An estimate's interval as an upright line, if it has one.
    pub fn whisker(&self, x: f64, estimate: &verify::Estimate, colour: &str) -> Html {
        html! {
            @if let Some(ends) = estimate.interval() {
                (rule(self.at(x, ends.low), self.at(x, ends.high), colour))
            }
        }
    }
}
