use api::reply::{RunReply, Source, Sources, Task};
use api::words;
use chrono::{DateTime, Utc};
use maud::html;

use super::{Page, Section, parts};
use crate::catalogue::Catalogue;

const RUNS_SHOWN: usize = 30;

fn minute(time: DateTime<Utc>) -> String {
    time.format("%-d %b %Y, %H:%M").to_string()
}

pub fn status(catalogue: Option<&Catalogue>, sources: &Sources, runs: &[RunReply]) -> Page {
    let source = |source: &Source| {
        html! { tr {
            th scope="row" { (source.name) @if !source.required { " " small { "optional" } } }
            td.state {
                @match &source.last_error {
                    Some(error) => { span.tag { "failing" } " " (error) }
                    None => span.trust.good { "working" },
                }
                @if let Some(note) = &source.note { " " (note) }
            }
            td { (source.product.as_deref().unwrap_or("–")) }
            td { (source.newest.map_or("–".to_owned(), words::month)) }
            td { (minute(source.last_attempt)) }
        } }
    };
    let task = |task: &Task| {
        html! { tr {
            th scope="row" { (task.name) }
            td.state {
                @match task.state {
                    "working" => span.trust.good { "working" },
                    state => span.tag { (state) },
                }
            }
            td.number { (task.failures) }
            td.wraps { @if let Some((time, error)) = task.last_failure.zip(task.last_error.as_ref()) { (minute(time)) ": " (error) } }
        } }
    };
    let run = |run: &RunReply| {
        html! { tr {
            th scope="row" { a href={ "/v1/runs/" (run.id) } { (run.id) } }
            td.state {
                (run.state)
                @if let Some(folds) = run.folds.filter(|_| run.finished_at.is_none()) {
                    " " progress max=(folds) value=(run.fitted) {} " " small { (run.progress()) }
                }
                @if let Some(error) = &run.error { ": " (error) }
            }
            td { (run.purpose) @if run.predictand != Default::default() { " of " (run.predictand) } }
            td { (run.method) " (" (run.protocol) ")" (parts::tag(run.protocol.in_sample(), "in sample")) }
            td { (run.init.map_or_else(|| words::months(&run.inits), words::month)) }
            td { (minute(run.finished_at.unwrap_or(run.created_at))) }
        } }
    };
    let body = html! {
        section.lead { h1 { "Sources and runs" } p { "Where the data come from, and what is being computed. Times are in UTC." } }
        @if !sources.database_reachable {
            p.note role="alert" { "The database does not answer. What was last read from it is still served." }
        }
        @for row in &sources.unreadable_rows { p.note { "A row of the database is skipped: " (row) } }
        h2 { "Sources" }
        (parts::table(&["Source", "State", "Product", "Newest month", "Last attempt"], sources.sources.iter().map(source)))
        (parts::downloads("/v1/sources", parts::TABLE_FORMATS))
        h2 { "Background tasks" }
        (parts::table(&["Task", "State", "#Failures", "Last failure"], sources.tasks.iter().map(task)))
        h2 { "Recent runs" }
        (parts::table(&["Run", "State", "Purpose", "Method", "From", "Planned or ended"], runs.iter().take(RUNS_SHOWN).map(run)))
        (parts::downloads("/v1/runs", parts::TABLE_FORMATS))
    };
    let page = Page::new(Section::STATUS, "Status", "/status").with_body(body);
    catalogue.into_iter().fold(page, Page::about)
}

/// Says why there is nothing else to show.
pub fn notice(title: &str, text: &str) -> Page {
    Page::new(Section::NONE, title, "/").with_body(html! {
        section.lead {
            h1 { (title) }
            p { (text) }
            p { a href="/status" { "The state of the sources and runs" } }
        }
    })
}
