use maud::html;

use super::axis::Axis;
use super::canvas::{Canvas, Chart, Heading};
use super::colour::GUIDE;
use super::legend::{Key, legend};
use super::plot::Plot;
use super::style::LineStyle;

/// A named series of one value a year.
pub struct YearlySeries {
    pub name: String,
    pub style: LineStyle,
    /// In order of year. The line breaks where a year is absent.
    pub points: Vec<(i32, f64)>,
}

/// Yearly series as lines, such as hindcasts against what was observed. With a `range`, panels can
/// share their axis, and a value beyond it is drawn at the edge and labelled.
pub fn time_series(
    heading: &Heading,
    quantity: &str,
    range: Option<[f64; 2]>,
    tracks: &[YearlySeries],
) -> Chart {
    let mut canvas = Canvas::new(heading);
    legend(&mut canvas, tracks.iter().map(|track| (Key::Line(track.style), track.name.as_str())));
    let points = || tracks.iter().flat_map(|track| &track.points);
    let x = Axis::years(points().map(|(year, _)| f64::from(*year)));
    let y = Axis::over(range, points().map(|(_, value)| *value));
    let plot = Plot::new(&mut canvas, 170.0, x, y, quantity);
    canvas.draw(html! { (plot.grid()) (plot.level(0.0, GUIDE)) });
    for track in tracks {
        let runs = track.points.chunk_by(|a, b| a.0 + 1 == b.0);
        let place = |(year, value): &(i32, f64)| {
            value.is_finite().then(|| plot.at(f64::from(*year), *value))
        };
        canvas.draw(track.style.line(runs.flat_map(|run| run.iter().map(place).chain([None]))));
    }
    points().for_each(|(year, value)| canvas.draw(plot.overflow(f64::from(*year), *value)));
    canvas.draw(plot.frame());
    canvas.finish()
}
