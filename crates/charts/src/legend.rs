//! Keys to lines, fills and colour scales.

use maud::html;

use super::canvas::{Anchor, Canvas, LINE_HEIGHT, MARGIN, WIDTH, block, label, text_width};
use super::colour::{ColourScale, GUIDE};
use super::style::LineStyle;
use super::text::number;

#[derive(Clone, Copy)]
pub enum Key {
    Line(LineStyle),
    MarkedLine(LineStyle),
    Fill(&'static str),
    /// A fill that may be too pale to see alone.
    Outlined(&'static str),
}

/// Sets the keys side by side, on as many rows as they need.
pub fn legend<'a>(canvas: &mut Canvas, keys: impl IntoIterator<Item = (Key, &'a str)>) {
    let (mut x, mut y) = (WIDTH, 0.0);
    for (key, name) in keys {
        let sample = if matches!(key, Key::Fill(_) | Key::Outlined(_)) { 12.0 } else { 24.0 };
        let width = sample + 5.0 + text_width(name);
        if x + width > WIDTH - MARGIN {
            (x, y) = (MARGIN, canvas.take(LINE_HEIGHT) + LINE_HEIGHT / 2.0);
        }
        let ends = [Some((x, y)), Some((x + sample, y))];
        canvas.draw(html! {
            @match key {
                Key::Line(style) => (style.line(ends)),
                Key::MarkedLine(style) => { (style.line(ends)) (style.mark((x + sample / 2.0, y))) }
                Key::Fill(colour) => (block((x, x + sample), (y - 6.0, y + 6.0), colour)),
                Key::Outlined(colour) => g stroke=(GUIDE) stroke-width="0.5" { (block((x, x + sample), (y - 6.0, y + 6.0), colour)) },
            }
            (label(x + sample + 5.0, y, Anchor::Start, name))
        });
        x += width + 12.0;
    }
}

pub fn colour_bar(canvas: &mut Canvas, scale: &ColourScale) {
    const INSET: f64 = 60.0;
    let top = canvas.take(52.0) + 6.0;
    let class_width = (WIDTH - 2.0 * INSET) / scale.colours.len() as f64;
    let edge = |class: usize| INSET + class as f64 * class_width;
    let shown_exactly = |decimals: &usize| {
        let scaled = scale.edges.iter().map(|edge| edge * 10f64.powi(*decimals as i32));
        scaled.into_iter().all(|edge| (edge - edge.round()).abs() < 1e-6)
    };
    let decimals = (0..3).find(shown_exactly).unwrap_or(3);
    canvas.draw(html! {
        g stroke=(GUIDE) stroke-width="0.5" {
            @for (class, colour) in scale.colours.iter().enumerate() {
                (block((edge(class), edge(class + 1)), (top, top + 10.0), colour))
            }
        }
        @for (below, value) in scale.edges.iter().enumerate() {
            (label(edge(below + 1), top + 20.0, Anchor::Middle, &number(*value, decimals)))
        }
        (label(WIDTH / 2.0, top + 37.0, Anchor::Middle, &scale.label))
    });
}
