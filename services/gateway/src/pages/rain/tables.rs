//! The rain page's tables, with a row for each place.

use api::figure::places::PlaceSeason;
use api::{address, words};
use climate::Target;
use maud::{Html, html};
use pipeline::{AfterEvents, TargetOutlook};

use crate::pages::parts;

/// Up to so many years of events are listed.
const MOST_YEARS: usize = 6;

fn link(own: &PlaceSeason, page: &str) -> Html {
    html! { th scope="row" { a href=(address::for_predictand(page, own.reply.outlook.index.predictand)) { (own.place.name) } } }
}

pub fn outlook(places: &[PlaceSeason], target: Target) -> Html {
    let row = |own: &PlaceSeason| {
        let (TargetOutlook { terciles, mean, quantiles, reference, observed_months, .. }, signal) =
            (own.season, own.signal());
        html! { tr.elapsed[!signal.is_forecast()] {
            (link(own, "/"))
            td {
                svg.swatch viewBox="0 0 1 1" aria-hidden="true" { rect width="1" height="1" fill=(signal.colour()) {} }
                (signal.words())
                @if own.is_close() { " " small { "by very little" } }
                @if *observed_months > 0 { " " small { (observed_months) " of 3 months known" } }
            }
            @for chance in [terciles.below, terciles.normal, terciles.above] {
                td.number { @if own.season.is_dry() { "–" } @else { (words::chance(chance)) } }
            }
            td.number {
                (words::number(*mean, 0)) " "
                small { "(" (words::number(quantiles.q05, 0)) " to " (words::number(quantiles.q95, 0)) ")" }
            }
            td.number { (words::number(*reference, 0)) }
        } }
    };
    let headings = [
        "Place",
        "Most likely",
        "#Drier",
        "#Near normal",
        "#Wetter",
        "#Expected rain, mm (90% range)",
        "#Normal, mm",
    ];
    html! {
        section.places #chances {
            h2 { "Chances for " (words::target(target)) }
            p { "Choose a place's name to see all of its seasons. Where there is no useful skill, the numbers are those of past years." }
            (parts::table(&headings, places.iter().map(row)))
        }
    }
}

pub fn record(places: &[PlaceSeason]) -> Html {
    let row = |own: &PlaceSeason| {
        let (skill, outlook) = (&own.season.skill, own.reply.outlook);
        let page = format!(
            "/skill?init={}&target={}",
            outlook.init.calendar().number(),
            own.season.target.calendar()
        );
        html! { tr {
            (link(own, &page))
            td { @if own.season.is_dry() { "dry season" } @else { (parts::trust(own.season.verdict)) } }
            td.number { (skill.n) }
            (parts::score(&skill.estimates().rank_correlation))
            (parts::score(&skill.estimates().tercile_rpss))
            td { (outlook.index.product) " " small { (own.place.first) " to " (own.place.newest) } }
        } }
    };
    let headings =
        ["Place", "Trust", "#Years tested", "#Correlation", "#Score (RPSS)", "Record of rain"];
    html! {
        section.places #record {
            h2 { "How well we did at each place" }
            p {
                "We made the same forecast for each past year, without using that year's rain. For both numbers, 1 is "
                "perfect and 0 is no better than a guess. Their 90% ranges are in brackets. Choose a name to see each year."
            }
            (parts::table(&headings, places.iter().map(row)))
        }
    }
}

pub fn past_events(places: &[PlaceSeason], target: Target) -> Html {
    let events = |AfterEvents { years, below, normal, above, .. }: &AfterEvents| {
        let latest = years[years.len().saturating_sub(MOST_YEARS)..].iter().map(i32::to_string);
        html! { td.wraps {
            @if years.is_empty() { "None in the record" } @else {
                b { (below) } " drier, " b { (normal) } " near normal, " b { (above) } " wetter" br;
                small { @if years.len() > MOST_YEARS { "Latest: " } (Vec::from_iter(latest).join(", ")) }
            }
        } }
    };
    let row = |own: &PlaceSeason| {
        html! { tr {
            th scope="row" { (own.place.name) }
            @if own.season.is_dry() { td colspan="2" { "Dry season" } }
            @else { (events(&own.rain.after_positive_dipole)) (events(&own.rain.after_negative_dipole)) }
        } }
    };
    html! {
        section.places #events {
            h2 { "What past dipole events brought" }
            p {
                "These are the years with a positive or a negative dipole in " (words::calendar_target(target.calendar()))
                ", counted by their rain. This is history, not a forecast."
            }
            (parts::table(&["Place", "Years with a positive dipole", "Years with a negative dipole"], places.iter().map(row)))
        }
    }
}
