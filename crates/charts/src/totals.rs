use maud::html;
use verify::{Quantiles, Terciles};

use super::axis::Axis;
use super::canvas::{Canvas, Chart, Heading, block, rule};
use super::colour::INK;
use super::legend::{Key, legend};
use super::plot::Plot;
use super::plume::{INNER, OUTER};
use super::style::LineStyle;

const NEAR_NORMAL: &str = "#d9d2c3";

/// For each labelled season, the ranges of its total in front of the totals that are near normal.
pub fn seasonal_totals(heading: &Heading, seasons: &[(String, Quantiles, Terciles)]) -> Chart {
    let mut canvas = Canvas::new(heading);
    let keys = [
        (Key::Line(LineStyle::BLACK), "Median"),
        (Key::Fill(INNER), "50% range"),
        (Key::Fill(OUTER), "90% range"),
        (Key::Fill(NEAR_NORMAL), "Near normal"),
    ];
    legend(&mut canvas, keys);
    let labels = Vec::from_iter(seasons.iter().map(|(label, ..)| label));
    let totals = seasons.iter().flat_map(|(_, range, terciles)| [0.0, range.q95, terciles.upper]);
    let plot = Plot::new(
        &mut canvas,
        230.0,
        Axis::slots(&labels),
        Axis::covering(totals),
        "Rainfall (mm)",
    );
    canvas.draw(plot.grid());
    for (slot, (_, range, terciles)) in (0..).map(f64::from).zip(seasons) {
        let bar = |reach: f64, (low, high), colour| {
            block((plot.x(slot - reach), plot.x(slot + reach)), (plot.y(low), plot.y(high)), colour)
        };
        canvas.draw(html! {
            (bar(0.44, (terciles.lower, terciles.upper), NEAR_NORMAL))
            (bar(0.18, (range.q05, range.q95), OUTER))
            (bar(0.18, (range.q25, range.q75), INNER))
            (rule(plot.at(slot - 0.18, range.q50), plot.at(slot + 0.18, range.q50), INK))
        });
    }
    canvas.draw(plot.frame());
    canvas.finish()
}
