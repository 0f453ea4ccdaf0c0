//! What it means for rain: one season at every place.

mod tables;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use api::figure::places::{PlaceSeason, map};
use api::reply::OutlookReply;
use api::reply::rain::sentences;
use api::{address, words};
use charts::RainSignal;
use climate::{Predictand, Target};
use evaluation::Status;
use maud::{Html, html};
use serde::Deserialize;

use super::{Page, Section, parts};
use crate::catalogue::Catalogue;

const TITLE: &str = "What it means for rain";
const PLACES_PER_PAGE: usize = 50;
/// Up to so many places are also described in sentences.
const MOST_DESCRIBED: usize = 2;

#[derive(Deserialize)]
pub struct RainQuery {
    target: Option<Target>,
    /// Part of a place's name.
    #[serde(default)]
    place: String,
    #[serde(default)]
    offset: usize,
}

/// `catalogue` is the one that the reader came from, and `all` are those of every predictand.
pub fn rain(catalogue: &Catalogue, all: &[Catalogue], query: &RainQuery) -> Page {
    let is_rain = |own: &&Catalogue| own.planned && own.predictand().place().is_some();
    let (known, outlooks) =
        (all.iter().filter(is_rain).count(), current(all.iter().filter(is_rain)));
    let seasons = seasons(&outlooks);
    let asked = query.target.filter(|target| seasons.contains_key(target));
    let (Some(target), Some(first)) =
        (asked.or_else(|| featured(&outlooks, &seasons)), outlooks.first())
    else {
        return Page::new(Section::RAIN, TITLE, "/rain").about(catalogue).with_body(nothing(known));
    };
    let mut places: Vec<PlaceSeason> =
        outlooks.iter().filter_map(|reply| PlaceSeason::of(reply, target)).collect();
    places.sort_by_cached_key(|own| (!own.signal().is_forecast(), own.place.name.to_lowercase()));
    let search = query.place.trim().to_lowercase();
    let is_sought = |own: &&PlaceSeason| own.place.name.to_lowercase().contains(&search);
    let found: Vec<PlaceSeason> = places.iter().filter(is_sought).copied().collect();
    let offset = Some(query.offset).filter(|offset| *offset < found.len()).unwrap_or(0);
    let shown = &found[offset..found.len().min(offset + PLACES_PER_PAGE)];

    let page = Page::new(Section::RAIN, TITLE, address::with("/rain", "target", target));
    let mut page = Page { predictand: Predictand::default(), ..page.about_outlook(first) };
    let pages = page_links(
        &address::with(&page.address, "place", address::escaped(query.place.trim())),
        offset,
        found.len(),
    );
    let unplaced = places.iter().filter(|own| own.place.location.is_none()).count();
    let choice = |season: &Target| (*season, season.to_string(), words::target(*season));
    let body = html! {
        section.lead {
            p.eyebrow { "From data to " (words::month(first.outlook.init)) (parts::tag(first.retrospective, "retrospective")) }
            h1 { (TITLE) }
            p #summary { (summary(&places, target)) }
            p.note { (words::OFFICIAL_FORECASTS) " Please follow them." }
        }
        form action="/rain" {
            (parts::select("Season", "target", &target, seasons.keys().map(choice)))
            @if known > MOST_DESCRIBED {
                .field { label for="place" { "Find a place" } input #place name="place" type="search" value=(query.place); }
            }
            button { "Show" }
        }
        .columns.broad {
            div {
                @if let Some(figure) = map(&places) { (page.show("map", figure)) }
                @if unplaced == places.len() { p { "There is no map, because the records do not say where the places are." } }
                @else if unplaced > 0 { p.small-print { "Not on the map, because the position is not known: " (words::count(unplaced, "place")) "." } }
                @if known > places.len() { p.small-print { "No outlook for this season, for example because the record is too short: " (words::count(known - places.len(), "place")) "." } }
            }
            .beside {
                @if found.len() <= MOST_DESCRIBED { @for own in &found { (description(own)) } }
                (how_to_read())
            }
        }
        @if shown.is_empty() {
            p.note { "No place with an outlook for this season has “" (query.place) "” in its name." }
        } @else {
            (tables::outlook(shown, target)) (pages)
            (tables::record(shown))
            (tables::past_events(shown, target))
        }
    };
    page.with_body(body)
}

/// The outlooks of the newest init, so that the map never mixes two.
fn current<'a>(catalogues: impl Iterator<Item = &'a Catalogue>) -> Vec<OutlookReply<'a>> {
    let mut outlooks: Vec<OutlookReply> = catalogues.filter_map(Catalogue::outlook).collect();
    outlooks.retain(|reply| reply.status != Status::Withdrawn);
    let newest = outlooks.iter().map(|reply| reply.outlook.init).max();
    outlooks.retain(|reply| Some(reply.outlook.init) == newest);
    outlooks
}

/// Every season, with the number of places that have a forecast for it.
fn seasons(outlooks: &[OutlookReply]) -> BTreeMap<Target, usize> {
    let mut seasons = BTreeMap::new();
    for reply in outlooks {
        for own in
            reply.outlook.targets.iter().filter_map(|season| PlaceSeason::of(reply, season.target))
        {
            *seasons.entry(own.season.target).or_default() +=
                usize::from(own.signal().is_forecast());
        }
    }
    seasons
}

/// Of the seasons wholly to come, the first of those that have a forecast at the most places.
fn featured(outlooks: &[OutlookReply], seasons: &BTreeMap<Target, usize>) -> Option<Target> {
    let init = outlooks.first()?.outlook.init;
    let best =
        seasons.iter().min_by_key(|(season, count)| (season.first() <= init, Reverse(**count)));
    best.map(|(season, _)| *season)
}

fn summary(places: &[PlaceSeason], target: Target) -> String {
    let mut groups = BTreeMap::<_, Vec<String>>::new();
    for own in places {
        let rank_and_words = match own.signal() {
            _ if own.is_close() => (3, "There is no clear sign of more or less rain"),
            RainSignal::Wetter(_) => (0, "More rain than normal is most likely"),
            RainSignal::Drier(_) => (1, "Less rain than normal is most likely"),
            RainSignal::NearNormal => (2, "Near-normal rain is most likely"),
            RainSignal::NoSkill => (4, "We have no useful forecast"),
            RainSignal::DrySeason => (5, "It is the dry season"),
        };
        groups.entry(rank_and_words).or_default().push(own.place.name.clone());
    }
    let sentence = |((_, start), names): ((u8, &str), Vec<String>)| match names.len() {
        ..=4 => format!("{start} for {}.", words::list(names)),
        count => format!("{start} for {count} places."),
    };
    let sentences = Vec::from_iter(groups.into_iter().map(sentence));
    format!("{}: {}", words::target(target), sentences.join(" "))
}

fn description(own: &PlaceSeason) -> Html {
    html! {
        section.card {
            h2 { (own.place.name) }
            p { (sentences::expectation(own.place, own.season)) " " (sentences::drivers(own.season).unwrap_or_default()) }
        }
    }
}

fn how_to_read() -> Html {
    html! {
        section.card {
            h2 { "How to read this" }
            p {
                "We sort a place's past years into three equal groups: " b { "drier" } " than normal, " b { "near" }
                " normal and " b { "wetter" } " than normal. Without a forecast, each group has a chance of 33%."
            }
            p { "The colour shows the group with the highest chance. The other two groups can still happen." }
            p { "Grey means " b { "no useful skill" } ": our past forecasts there were not clearly better than a guess. It does not mean normal rain." }
            p { "The numbers are totals for three months. They do not tell you about single storms or floods." }
        }
    }
}

fn page_links(address: &str, offset: usize, all: usize) -> Html {
    let (link, next) =
        (|offset| address::with(address, "offset", offset), offset + PLACES_PER_PAGE);
    html! {
        @if all > PLACES_PER_PAGE {
            p.downloads {
                span { "Places " (offset + 1) " to " (next.min(all)) " of " (all) }
                @if offset > 0 { a href={ (link(offset.saturating_sub(PLACES_PER_PAGE))) "#chances" } { "Previous places" } }
                @if next < all { a href={ (link(next)) "#chances" } { "Next places" } }
            }
        }
    }
}

fn nothing(places: usize) -> Html {
    html! {
        section.lead {
            h1 { (TITLE) }
            p {
                @if places == 0 { "This service has no records of rain, so it makes no forecast of rain." }
                @else { "There is no outlook for rain now." }
                " " a href="/status" { "Status" } " shows its sources and its work."
            }
            p.note { (words::OFFICIAL_FORECASTS) }
        }
    }
}
