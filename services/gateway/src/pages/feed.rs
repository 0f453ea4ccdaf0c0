use std::cmp::Reverse;

use api::reply::summary;
use api::{address, words};
use chrono::DateTime;
use climate::Predictand;
use evaluation::IssuedOutlook;
use maud::{Html, html};

use crate::catalogue::Catalogue;

const ENTRIES: usize = 50;

/// The default method's newest issues, as Atom (RFC 4287). Its links are relative, so it needs no
/// knowledge of the service's public address.
pub fn feed(catalogue: &Catalogue) -> String {
    let announced = |issue: &&IssuedOutlook| !issue.retrospective || issue.withdrawal.is_some();
    let mut issues: Vec<&IssuedOutlook> =
        catalogue.archive.of(&catalogue.method).filter(announced).collect();
    let changed = |issue: &IssuedOutlook| {
        issue.withdrawal.as_ref().map_or(issue.issued_at, |own| own.withdrawn_at)
    };
    issues.sort_by_key(|issue| Reverse(changed(issue)));
    issues.truncate(ENTRIES);
    let updated = issues.first().map(|issue| changed(issue)).unwrap_or(DateTime::UNIX_EPOCH);
    let id = format!("urn:iod:outlooks:{}", address::escaped(&catalogue.index.index.product));
    let predictand = catalogue.predictand();
    let id = if predictand == Predictand::default() {
        id
    } else {
        format!("{id}:{}", address::escaped(predictand))
    };
    let sample = if catalogue.sample { "[sample] " } else { "" };
    let feed = html! {
        (Html::from_already_escaped(r#"<?xml version="1.0" encoding="utf-8"?>"#.to_owned()))
        feed xmlns="http://www.w3.org/2005/Atom" {
            id { (id) }
            title { (sample) (predictand.phenomenon()) " outlooks" }
            subtitle { (catalogue.index.index) }
            updated { (words::instant(updated)) }
            author { name { "iod" } }
            link rel="self" href=(address::for_predictand("/feed.atom", predictand)) {}
            link href=(address::for_predictand("/", predictand)) {}
            @for issue in issues {
                @let (outlook, revision) = (&issue.outlook, issue.revision.unwrap_or(1));
                @let withdrawn = issue.withdrawal.is_some();
                // Most readers announce only a new id, so a withdrawal has an entry of its own too.
                @for suffix in withdrawn.then_some(":withdrawal").into_iter().chain([""]) { entry {
                    id { (id) ":" (address::escaped(&outlook.method)) ":" (outlook.init) ":" (revision) (suffix) }
                    title {
                        @if withdrawn { "[withdrawn] " } (sample) "From " (words::month(outlook.init))
                        @if revision > 1 { ", revision " (revision) } ": " (summary::headline(issue))
                    }
                    updated { (words::instant(changed(issue))) }
                    @if withdrawn { category term="withdrawn" {} }
                    @else if let Some(alert) = words::alert(outlook) { category term=(alert) {} }
                    link href=[address::of_page(issue)] {}
                    link rel="related" type="application/json" href=[address::of_outlook(issue)] {}
                    summary { (catalogue.reply(issue).summary) }
                } }
            }
        }
    };
    feed.into_string()
}
