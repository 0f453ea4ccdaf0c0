use maud::html;
use verify::ReliabilityBin;

use super::axis::Axis;
use super::canvas::{Canvas, Chart, Heading, rule};
use super::colour::GUIDE;
use super::legend::{Key, legend};
use super::plot::Plot;
use super::style::LineStyle;

/// How often each named event followed its forecast probability.
pub fn reliability(heading: &Heading, events: &[(&str, LineStyle, &[ReliabilityBin])]) -> Chart {
    let mut canvas = Canvas::new(heading);
    legend(&mut canvas, events.iter().map(|(name, style, _)| (Key::MarkedLine(*style), *name)));
    let plot =
        Plot::new(&mut canvas, 300.0, Axis::percent(), Axis::percent(), "Observed frequency (%)");
    plot.x_title(&mut canvas, "Forecast probability (%)");
    canvas.draw(
        html! { (plot.grid()) (rule(plot.at(0.0, 0.0), plot.at(1.0, 1.0), GUIDE)) (plot.frame()) },
    );
    canvas.note("Reliable forecasts lie on the diagonal. Upright lines are 90% intervals.");
    for (name, style, bins) in events {
        let point = |bin: &ReliabilityBin| Some(plot.at(bin.probability?, bin.frequency.value?));
        canvas.draw(html! {
            (style.line(bins.iter().map(point)))
            @for bin in *bins {
                @if let Some((probability, point)) = bin.probability.zip(point(bin)) {
                    (plot.whisker(probability, &bin.frequency, style.colour))
                    (style.mark(point))
                }
            }
        });
        let counts: Vec<String> = bins.iter().map(|bin| bin.n.to_string()).collect();
        canvas.note(&format!("{name}, forecasts per bin: {}.", counts.join(", ")));
    }
    canvas.finish()
}
