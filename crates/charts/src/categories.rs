//! Several series of estimates over the same categories.

use maud::{Html, html};
use verify::Estimate;

use super::axis::Axis;
use super::canvas::{Canvas, Chart, Heading, block};
use super::colour::{GUIDE, INK};
use super::legend::{Key, legend};
use super::plot::Plot;
use super::style::LineStyle;

pub struct CategoryChart<'a> {
    pub categories: &'a [String],
    pub series: &'a [CategorySeries],
    /// The title of the upright axis.
    pub quantity: &'a str,
    /// An axis that panels can share. A value beyond it is drawn at the edge and labelled.
    pub range: Option<[f64; 2]>,
    /// A level to mark with a dashed line, such as the score of guessing.
    pub benchmark: Option<f64>,
}

/// A named series, with one estimate per category. Undefined ones are left blank.
pub struct CategorySeries {
    pub name: String,
    pub style: LineStyle,
    pub estimates: Vec<Estimate>,
}

/// Bars side by side, with their intervals.
pub fn grouped_bars(heading: &Heading, groups: &CategoryChart) -> Chart {
    let width = 0.8 / groups.series.len() as f64;
    let bar = |plot: &Plot, style: LineStyle, slots: &[(f64, &Estimate)]| {
        html! {
            @for (x, estimate) in slots {
                @if let Some(value) = estimate.value {
                    @let sides = (plot.x(x - 0.45 * width), plot.x(x + 0.45 * width));
                    (block(sides, (plot.y(0.0), plot.y(value)), style.colour))
                    (plot.whisker(*x, estimate, INK))
                }
            }
        }
    };
    groups.draw(heading, |style| Key::Fill(style.colour), width, bar)
}

/// Marked lines, set slightly apart so that their intervals show.
pub fn grouped_lines(heading: &Heading, groups: &CategoryChart) -> Chart {
    let line = |plot: &Plot, style: LineStyle, slots: &[(f64, &Estimate)]| {
        let points = slots.iter().map(|(x, estimate)| Some(plot.at(*x, estimate.value?)));
        html! {
            g opacity="0.55" {
                @for (x, estimate) in slots { (plot.whisker(*x, estimate, style.colour)) }
            }
            (style.line(points.clone()))
            @for point in points.flatten() { (style.mark(point)) }
        }
    };
    groups.draw(heading, Key::MarkedLine, 0.45 / groups.series.len() as f64, line)
}

impl CategoryChart<'_> {
    fn draw(
        &self,
        heading: &Heading,
        key: fn(LineStyle) -> Key,
        spacing: f64,
        series: impl Fn(&Plot, LineStyle, &[(f64, &Estimate)]) -> Html,
    ) -> Chart {
        let mut canvas = Canvas::new(heading);
        legend(
            &mut canvas,
            self.series.iter().map(|group| (key(group.style), group.name.as_str())),
        );
        let estimates = self.series.iter().flat_map(|group| &group.estimates);
        let values = estimates.flat_map(|e| [e.value, e.low, e.high]).chain([self.benchmark]);
        let y = Axis::over(self.range, values.flatten());
        let plot = Plot::new(&mut canvas, 190.0, Axis::slots(self.categories), y, self.quantity);
        canvas.draw(html! {
            (plot.grid())
            (plot.level(0.0, GUIDE))
            @if let Some(level) = self.benchmark {
                g stroke-dasharray="5 3" { (plot.level(level, INK)) }
            }
            (plot.frame())
        });
        for (place, group) in self.series.iter().enumerate() {
            let offset = spacing * (place as f64 - (self.series.len() - 1) as f64 / 2.0);
            let slots = (0..self.categories.len()).map(|slot| slot as f64 + offset);
            let slots: Vec<_> = slots.zip(&group.estimates).collect();
            canvas.draw(series(&plot, group.style, &slots));
            for (x, value) in slots.iter().filter_map(|(x, estimate)| Some((*x, estimate.value?))) {
                canvas.draw(plot.overflow(x, value));
            }
        }
        canvas.finish()
    }
}
