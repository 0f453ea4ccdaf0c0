use climate::{Month, Predictand};
use maud::html;
use verify::Quantiles;

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Chart, Heading, block, label, trace};
use super::colour::{GUIDE, SHADE};
use super::legend::{Key, legend};
use super::plot::Plot;
use super::style::LineStyle;
use super::text::{axis_title, capitalised, number};

pub(super) const OUTER: &str = "#c6dff0";
pub(super) const INNER: &str = "#86badf";

/// The index so far and its forecast, each in order of month.
pub struct Plume<'a> {
    /// One to two years suit the chart. The last of these months is the init.
    pub observed: &'a [(Month, f64)],
    pub forecast: &'a [(Month, Quantiles)],
    /// The phases begin at plus and minus this value.
    pub threshold: Option<f64>,
    pub predictand: Predictand,
}

/// The observed index, then the forecast's median with its 50% and 90% ranges.
pub fn plume(heading: &Heading, plume: &Plume) -> Chart {
    let Plume { observed, forecast, threshold, predictand } = *plume;
    let months = observed.iter().map(|(month, _)| *month).chain(forecast.iter().map(|(m, _)| *m));
    let span = months.clone().min().zip(months.max());
    let months: Vec<Month> =
        span.into_iter().flat_map(|(first, last)| first.through(last)).collect();
    let values = (observed.iter().map(|(_, value)| *value))
        .chain(forecast.iter().flat_map(|(_, q)| [q.q05, q.q95]))
        // Room to name the phases.
        .chain(threshold.into_iter().flat_map(|own| [-1.5 * own, 1.5 * own]));

    let mut canvas = Canvas::new(heading);
    let neutral = threshold.map(|threshold| {
        format!(
            "Neutral (±{} {})",
            number(threshold, 2).trim_end_matches('0').trim_end_matches('.'),
            predictand.units()
        )
    });
    let keys = [
        (Key::Line(LineStyle::BLACK), "Observed"),
        (Key::MarkedLine(LineStyle::BLUE), "Forecast median"),
        (Key::Fill(INNER), "50% range"),
        (Key::Fill(OUTER), "90% range"),
    ];
    legend(
        &mut canvas,
        keys.into_iter().chain(neutral.as_deref().map(|name| (Key::Fill(SHADE), name))),
    );
    let (x, y) = (month_axis(&months), Axis::covering(values));
    let plot = Plot::new(&mut canvas, 230.0, x, y, &axis_title(predictand));
    let at = |month: Month, value: f64| plot.at(month.ordinal().into(), value);

    // The ranges open from the last observation, if the forecast follows on from it.
    let joins = |last: &&(Month, f64)| forecast.first().is_some_and(|(m, _)| *m == last.0 + 1);
    let start = observed.last().filter(joins).map(|(month, value)| at(*month, *value));
    let along = |quantile: fn(&Quantiles) -> f64| {
        start.into_iter().chain(forecast.iter().map(move |(month, q)| at(*month, quantile(q))))
    };
    let band = |low, high| trace(along(low).chain(along(high).rev()).map(Some));
    let history = months.iter().map(|month| {
        observed.iter().find(|(seen, _)| seen == month).map(|(_, value)| at(*month, *value))
    });
    let [negative, _, positive] = predictand.classes().map(capitalised);
    let ((left, _), (top, bottom)) = (plot.across(), plot.down());
    canvas.draw(html! {
        (plot.grid())
        @if let Some(threshold) = threshold { (block(plot.across(), (plot.y(-threshold), plot.y(threshold)), SHADE)) }
        path d=(band(|q| q.q05, |q| q.q95)) fill=(OUTER) {}
        path d=(band(|q| q.q25, |q| q.q75)) fill=(INNER) {}
        (plot.level(0.0, GUIDE))
        @if let Some(threshold) = threshold {
            g stroke-dasharray="3 3" { (plot.level(threshold, GUIDE)) (plot.level(-threshold, GUIDE)) }
            g fill="#555" {
                (label(left + 5.0, top + 10.0, Anchor::Start, &positive))
                (label(left + 5.0, bottom - 10.0, Anchor::Start, &negative))
            }
        }
        (LineStyle::BLUE.line(along(|q| q.q50).map(Some)))
        @for (month, q) in forecast { (LineStyle::BLUE.mark(at(*month, q.q50))) }
        (LineStyle::BLACK.line(history))
        (plot.frame())
    });
    let y = canvas.take(15.0) + 6.0;
    let named = ticks(&months).collect::<Vec<_>>();
    for of_year in named.chunk_by(|a, b| a.year() == b.year()) {
        let x = plot.x(of_year[0].ordinal().into());
        canvas.draw(label(x, y, Anchor::Middle, &of_year[0].year().to_string()));
    }
    canvas.finish()
}

/// At most twelve months, evenly spaced and with every January among them if they are close.
fn ticks(months: &[Month]) -> impl Iterator<Item = Month> {
    let least = months.len().div_ceil(12).max(1);
    let every = (least..=12).find(|every| 12 % every == 0).unwrap_or(least.next_multiple_of(12));
    months.iter().copied().filter(move |month| month.ordinal() % every as i32 == 0)
}

fn month_axis(months: &[Month]) -> Axis {
    let place = |month: Option<&Month>| month.map_or(0.0, |month| f64::from(month.ordinal()));
    let named = |month: Month| (place(Some(&month)), month.calendar().abbreviation().to_owned());
    Axis {
        from: place(months.first()) - 0.5,
        to: place(months.last()) + 0.5,
        ticks: ticks(months).map(named).collect(),
    }
}
