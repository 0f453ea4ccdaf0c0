use climate::Predictand;
use maud::html;
use verify::{Phase, Phases};

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Chart, FONT, Heading, block, label};
use super::colour::legible_on;
use super::legend::{Key, legend};
use super::plot::Plot;
use super::style::LineStyle;
use super::text::{capitalised, chance};

const STACK: [(Phase, &str); 3] = [
    (Phase::Negative, LineStyle::BLUE.colour),
    (Phase::Neutral, "#ddd"),
    (Phase::Positive, LineStyle::ORANGE.colour),
];

/// One stacked bar of the chances of the predictand's classes for each labelled target. Up to a
/// dozen fit.
pub fn phase_bars(
    heading: &Heading,
    predictand: Predictand,
    targets: &[(String, Phases)],
) -> Chart {
    let mut canvas = Canvas::new(heading);
    let names = predictand.classes().map(capitalised);
    legend(
        &mut canvas,
        STACK.iter().zip(&names).map(|((_, colour), name)| (Key::Fill(colour), name.as_str())),
    );
    let labels: Vec<&String> = targets.iter().map(|(label, _)| label).collect();
    let plot =
        Plot::new(&mut canvas, 210.0, Axis::slots(&labels), Axis::percent(), "Probability (%)");
    for (slot, (_, phases)) in targets.iter().enumerate() {
        let (slot, mut below) = (slot as f64, 0.0);
        for (phase, colour) in STACK {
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
