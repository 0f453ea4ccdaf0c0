//! Figures, tables and numbers, set alike throughout the report.

use api::words;
use charts::{CategoryChart, CategorySeries, Chart, Heading, LineStyle, grouped_lines};
use climate::{CalendarMonth, Years};
use maud::{Html, Output, ToHtml, html};
use verify::{Estimate, Scores};

use super::hindcasts::SystemHindcasts;
use super::published::TARGETS;

/// Lettered panels, two to a row, above a caption.
pub struct Figure {
    name: String,
    caption: String,
    panels: Vec<Chart>,
}

impl Figure {
    pub fn new(name: impl Into<String>, caption: impl Into<String>) -> Self {
        Self { name: name.into(), caption: caption.into(), panels: Vec::new() }
    }

    /// Adds a panel that shows `systems`, stamped if any of them is in sample.
    pub fn panel<'a>(
        &mut self,
        title: &str,
        systems: impl IntoIterator<Item = &'a SystemHindcasts>,
        draw: impl FnOnce(&Heading) -> Chart,
    ) {
        let systems: Vec<&SystemHindcasts> = systems.into_iter().collect();
        let in_sample = systems.iter().filter(|system| system.in_sample).count();
        let how_far = if in_sample < systems.len() { "partly in sample" } else { "in sample" };
        let stamps =
            [(in_sample > 0).then_some(how_far), systems.iter().find_map(|system| system.stamp)];
        let stamp = stamps.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let letter = ('a'..='z').cycle().nth(self.panels.len()).unwrap_or_default();
        let heading = Heading::new(format!("({letter}) {title}"), &self.caption);
        self.push(draw(&heading.stamped((!stamp.is_empty()).then_some(&stamp))));
    }

    pub fn push(&mut self, chart: Chart) {
        self.panels.push(chart);
    }

    /// Adds a panel of one score against the target month, for each system and for any
    /// `published` values.
    pub fn score_panel(
        &mut self,
        title: &str,
        systems: &[SystemHindcasts],
        init: CalendarMonth,
        score: &Score,
        published: Option<[f64; 7]>,
    ) {
        let published = published.map(|values| CategorySeries {
            name: "Published (in sample)".to_owned(),
            style: LineStyle::BLACK,
            estimates: values.map(exactly).to_vec(),
        });
        let curves = systems.iter().map(|system| system.curve(init, score.of));
        let groups = CategoryChart {
            categories: &TARGETS.map(|target| target.abbreviation().to_owned()),
            series: &published.into_iter().chain(curves).collect::<Vec<_>>(),
            quantity: score.name,
            range: Some(score.range),
            benchmark: score.chance,
        };
        self.panel(title, systems, |heading| grouped_lines(heading, &groups));
    }
}

impl ToHtml for Figure {
    fn append_html_to(&self, page: &mut Output) {
        page.push(html! {
            figure {
                figcaption { b { "Figure " (self.name) ". " } (self.caption) }
                div.panels { @for panel in &self.panels { div { (panel) } } }
            }
        });
    }
}

/// A score, and how its panels are drawn.
pub struct Score {
    name: &'static str,
    of: fn(&Scores) -> Estimate,
    range: [f64; 2],
    chance: Option<f64>,
}

pub const ACC: Score =
    Score { name: "Anomaly correlation", of: |s| s.acc, range: [-0.5, 1.0], chance: None };
pub const RMSE: Score =
    Score { name: "RMSE (°C)", of: |s| s.rmse, range: [0.0, 0.8], chance: None };
pub const HIT_RATE: Score =
    Score { name: "Hit rate", of: |s| s.sign_hit_rate, range: [0.0, 1.0], chance: Some(0.5) };

/// A table whose rows start with their own heading.
pub fn table(
    name: &str,
    caption: &str,
    columns: impl IntoIterator<Item = impl ToHtml>,
    rows: impl IntoIterator<Item = (String, Vec<Html>)>,
) -> Html {
    html! {
        figure {
            figcaption { b { "Table " (name) ". " } (caption) }
            div.scroll tabindex="0" {
                table {
                    thead { tr { @for column in columns { th scope="col" { (column) } } } }
                    tbody {
                        @for (heading, cells) in rows {
                            tr { th scope="row" { (heading) } @for cell in cells { td { (cell) } } }
                        }
                    }
                }
            }
        }
    }
}

/// A value with no interval.
pub fn exactly(value: f64) -> Estimate {
    Estimate { value: Some(value), ..Estimate::default() }
}

pub fn estimate(estimate: Estimate) -> Html {
    html! { span.unbroken { (words::marked_up(&estimate)) } }
}

/// A resampled p-value is no finer than its number of resamples.
pub fn p_value(p: Option<f64>) -> String {
    match p {
        Some(p) if p < 0.01 => "p\u{a0}<\u{a0}0.01".to_owned(),
        Some(p) => format!("p\u{a0}=\u{a0}{p:.2}"),
        None => "too few years to test".to_owned(),
    }
}

pub fn period(years: Years) -> String {
    format!("{}–{}", years.first, years.last)
}
