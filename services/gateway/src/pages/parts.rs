//! Pieces that several pages use.

use api::{address, words};
use climate::{CalendarMonth, CalendarTarget, Predictand};
use maud::{Html, html};
use pipeline::Verdict;
use verify::Estimate;

/// A column whose heading starts with `#` holds numbers. Wide tables scroll on a phone.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Html>) -> Html {
    html! {
        .scrolls tabindex="0" {
            table {
                thead { tr {
                    @for heading in headings {
                        th.number[heading.starts_with('#')] scope="col" { (heading.trim_start_matches('#')) }
                    }
                } }
                tbody { @for row in rows { (row) } }
            }
        }
    }
}

/// A cell with a score, and its interval in small print.
pub fn score(estimate: &Estimate) -> Html {
    html! { td.number { (words::marked_up(estimate)) } }
}

/// In words and in pips, so that colour is never needed.
pub fn trust(verdict: Verdict) -> Html {
    let (class, pips) = match verdict {
        Verdict::NoUsefulSkill => ("none", "○○"),
        Verdict::SomeSkill => ("some", "●○"),
        Verdict::GoodSkill => ("good", "●●"),
    };
    html! { span.trust.(class) { span aria-hidden="true" { (pips) } " " (verdict) } }
}

pub fn tag(shown: bool, text: &str) -> Html {
    html! { @if shown { " " span.tag { (text) } } }
}

/// Links to a reply of the API in some formats.
pub fn downloads(address: &str, formats: &[(&str, &str)]) -> Html {
    html! {
        p.downloads { @for (format, name) in formats { a href=(address::with(address, "format", format)) { (name) } } }
    }
}

pub const TABLE_FORMATS: &[(&str, &str)] = &[("json", "JSON"), ("csv", "CSV")];

pub fn select<T: PartialEq>(
    label: &str,
    name: &str,
    chosen: &T,
    choices: impl IntoIterator<Item = (T, String, String)>,
) -> Html {
    html! {
        .field {
            label for=(name) { (label) }
            select #(name) name=(name) {
                @for (choice, value, text) in choices { option value=(value) selected[choice == *chosen] { (text) } }
            }
        }
    }
}

/// Keeps a form on the page's predictand.
pub fn predictand_field(predictand: Predictand) -> Html {
    html! { @if predictand != Predictand::default() { input type="hidden" name="predictand" value=(predictand); } }
}

/// The fields that choose an init month and a target.
pub fn cell_fields(predictand: Predictand, init: CalendarMonth, target: CalendarTarget) -> Html {
    let month = |month: CalendarMonth| (month, month.number().to_string(), month.to_string());
    let choice =
        |target: CalendarTarget| (target, target.to_string(), api::words::calendar_target(target));
    html! {
        (predictand_field(predictand))
        (select("Last observed month", "init", &init, CalendarMonth::all().map(month)))
        (select("Forecast for", "target", &target, CalendarTarget::all().map(choice)))
    }
}
