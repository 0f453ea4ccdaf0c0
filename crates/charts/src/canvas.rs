//! The sheet that a chart is drawn on, filled from the top down.

use std::fmt::Write;

use maud::{Html, Output, ToHtml, html};

use super::colour::{INK, STAMP};
use super::text::legal_xml;

pub const WIDTH: f64 = 480.0;
pub const MARGIN: f64 = 6.0;
pub const FONT: f64 = 13.0;
const SMALL: f64 = 11.0;
pub const LINE_HEIGHT: f64 = 18.0;

/// What a chart says about itself.
#[derive(Debug, Clone)]
pub struct Heading {
    title: String,
    description: String,
    stamp: Option<String>,
    footnotes: Vec<String>,
}

impl Heading {
    /// The title is printed above the chart; the description is for screen readers.
    pub fn new(title: impl Into<String>, description: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            description: description.into(),
            stamp: None,
            footnotes: Vec::new(),
        }
    }

    /// A warning such as "in sample", drawn in the picture so that it travels with every copy.
    pub fn stamped(self, stamp: Option<&str>) -> Self {
        Self { stamp: stamp.map(str::to_owned), ..self }
    }

    /// Small print below the chart, such as where its data come from.
    pub fn with_footnote(mut self, text: impl Into<String>) -> Self {
        self.footnotes.push(text.into());
        self
    }
}

pub struct Canvas<'a> {
    heading: &'a Heading,
    parts: Vec<Html>,
    height: f64,
}

impl<'a> Canvas<'a> {
    pub fn new(heading: &'a Heading) -> Self {
        let mut canvas = Self { heading, parts: Vec::new(), height: MARGIN };
        let mut title_end = (0.0, 0.0);
        for line in wrap(&heading.title, BOLD) {
            let y = canvas.take(LINE_HEIGHT + 2.0);
            canvas.draw(html! {
                text x=(MARGIN) y=(y + 14.0) font-size="14" font-weight="bold" { (line) }
            });
            title_end = (MARGIN + BOLD * text_width(&line), y);
        }
        if let Some(stamp) = &heading.stamp {
            let width = text_width(stamp) + 12.0;
            let x = WIDTH - MARGIN - width;
            let y = if x > title_end.0 + 8.0 { title_end.1 } else { canvas.take(20.0) };
            canvas.draw(html! {
                rect x=(px(x)) y=(y) width=(px(width)) height="19" rx="3"
                    fill="none" stroke=(STAMP) {}
                g fill=(STAMP) { (label(x + width / 2.0, y + 9.5, Anchor::Middle, stamp)) }
            });
        }
        canvas.take(3.0);
        canvas
    }

    /// Reserves a strip below everything so far, and gives its top.
    pub fn take(&mut self, height: f64) -> f64 {
        self.height += height;
        self.height - height
    }

    pub fn draw(&mut self, part: Html) {
        self.parts.push(part);
    }

    /// Text across the sheet, on as many lines as it needs.
    pub fn note(&mut self, text: &str) {
        for line in wrap(text, 1.0) {
            let y = self.take(LINE_HEIGHT) + LINE_HEIGHT / 2.0;
            self.draw(label(MARGIN, y, Anchor::Start, &line));
        }
    }

    pub fn finish(mut self) -> Chart {
        for line in self.heading.footnotes.iter().flat_map(|text| wrap(text, SMALL / FONT)) {
            let y = self.take(SMALL + 4.0) + SMALL + 5.0;
            self.draw(html! { text x=(MARGIN) y=(y) font-size=(SMALL) fill="#555" { (line) } });
        }
        Chart::new(self.heading, WIDTH, px(self.height + MARGIN), self.parts)
    }
}

/// A finished picture: a whole SVG file, which can also be put in a page as it is.
#[derive(Debug, Clone)]
pub struct Chart {
    svg: Html,
    width: f64,
    height: f64,
}

impl Chart {
    fn new(heading: &Heading, width: f64, height: f64, parts: Vec<Html>) -> Self {
        let Heading { title, description, stamp, .. } = heading;
        let svg = html! {
            svg.chart xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) }
                role="img" font-family="Helvetica, Arial, sans-serif" font-size=(FONT) fill=(INK) {
                title { (title) @if let Some(stamp) = stamp { " (" (stamp) ")" } }
                desc { (description) }
                rect width=(width) height=(height) fill="#fff" {}
                @for part in parts { (part) }
            }
        };
        Self { svg: Html::from_already_escaped(legal_xml(&svg.into_string())), width, height }
    }

    /// Several charts as one, in rows of equally wide ones. Only screen readers get the heading.
    pub fn sheet<const N: usize>(heading: &Heading, rows: &[[Self; N]]) -> Self {
        let (mut parts, mut y) = (Vec::new(), 0.0);
        let width = rows.iter().flatten().map(|chart| chart.width).fold(WIDTH, f64::max);
        for row in rows {
            parts.extend(row.iter().enumerate().map(|(column, chart)| {
                html! { svg x=(column as f64 * width) y=(y) width=(chart.width) height=(chart.height) { (chart) } }
            }));
            y += row.iter().map(|chart| chart.height).fold(0.0, f64::max);
        }
        Self::new(heading, N as f64 * width, y, parts)
    }

    pub fn into_string(self) -> String {
        self.svg.into_string()
    }
}

impl ToHtml for Chart {
    fn append_html_to(&self, page: &mut Output) {
        page.push(&self.svg);
    }
}

/// How much wider a title is than other text.
const BOLD: f64 = 1.15;

/// A slight overestimate for Helvetica and its look-alikes.
pub fn text_width(text: &str) -> f64 {
    let ems = |letter: char| match letter {
        'm' | 'w' | 'M' | 'W' | '%' => 0.88,
        'A'..='Z' => 0.7,
        ' ' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' | ',' | '.' | ':' | '(' | ')' => 0.31,
        _ => 0.57,
    };
    FONT * text.chars().map(ems).sum::<f64>()
}

fn wrap(text: &str, size: f64) -> Vec<String> {
    let fits = |line: &str| size * text_width(line) <= WIDTH - 2.0 * MARGIN;
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if fits(&format!("{line} {word}")) => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// A coordinate, rounded to keep files small.
pub fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// Text whose middle, in height, is at `y`.
pub fn label(x: f64, y: f64, anchor: Anchor, text: &str) -> Html {
    let anchor = match anchor {
        Anchor::Start => None,
        Anchor::Middle => Some("middle"),
        Anchor::End => Some("end"),
    };
    html! { text x=(px(x)) y=(px(y + 0.35 * FONT)) text-anchor=[anchor] { (text) } }
}

/// A filled rectangle between two values of each coordinate, in either order.
pub fn block((x0, x1): (f64, f64), (y0, y1): (f64, f64), colour: &str) -> Html {
    let extent = |a: f64, b: f64| (px(a.min(b)), px((px(a) - px(b)).abs()));
    let ((x, width), (y, height)) = (extent(x0, x1), extent(y0, y1));
    html! { rect x=(x) y=(y) width=(width) height=(height) fill=(colour) {} }
}

pub fn rule(from: (f64, f64), to: (f64, f64), colour: &str) -> Html {
    html! { path d=(trace([Some(from), Some(to)])) stroke=(colour) {} }
}

/// The path data of a line through the points, which breaks at each `None`.
pub fn trace(points: impl IntoIterator<Item = Option<(f64, f64)>>) -> String {
    let (mut data, mut drawing) = (String::new(), false);
    for point in points {
        if let Some((x, y)) = point {
            // Starting with a step of no length lets a round cap show a lone point.
            let (command, dot) = if drawing { ('L', "") } else { ('M', "h0") };
            write!(data, "{command}{} {}{dot}", px(x), px(y)).expect("a string takes any text");
        }
        drawing = point.is_some();
    }
    data
}
