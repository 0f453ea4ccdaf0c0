use maud::html;
use verify::{Phase, Phases};

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Chart, FONT, Heading, block, label};
use super::colour::legible_on;
use super::legend::{Key, legend};
use super::plot::Plot;
use super::style::LineStyle;
use super::text::chance;

const STACK: [(Phase, &str, &str); 3] = [
    (Phase::Negative, "Negative", LineStyle::BLUE.colour),
    (Phase::Neutral, "Neutral", "#ddd"),
    (Phase::Positive, "Positive", LineStyle::ORANGE.colour),
];

/// One stacked bar of phase probabilities for each labelled target. Up to a dozen fit.
pub fn phase_bars(heading: &Heading, targets: &[(String, Phases)]) -> Chart {
    let mut canvas = Canvas::new(heading);
    legend(&mut canvas, STACK.map(|(_, name, colour)| (Key::Fill(colour), name)));
    let labels: Vec<&String> = targets.iter().map(|(label, _)| label).collect();
    let plot =
        Plot::new(&mut canvas, 210.0, Axis::slots(&labels), Axis::percent(), "Probability (%)");
    for (slot, (_, phases)) in targets.iter().enumerate() {
        let (slot, mut below) = (slot as f64, 0.0);
        for (phase, _, colour) in STACK {
            let probability = phases.of(phase);
            let (bottom, top) = (plot.y(below), plot.y(below + probability));
            let percent = chance(probability).replace('%', "");
            canvas.draw(html! {
                (block((plot.x(slot - 0.42), plot.x(slot + 0.42)), (bottom, top), colour))
                @if bottom - top >= FONT {
                    g fill=(legible_on(colour)) {
                        (label(plot.x(slot), bottom.midpoint(top), Anchor::Middle, &percent))
                    }
                }
            });
            below += probability;
        }
    }
    canvas.draw(plot.frame());
    canvas.finish()
}
