use api::{address, words};
use evaluation::IssuedOutlook;
use maud::html;

use super::{Page, Section, parts};
use crate::catalogue::Catalogue;

const PAGE: usize = 60;

/// Every method's issues, newest first, after skipping `offset` of them.
pub fn archive(catalogue: &Catalogue, offset: usize) -> Page {
    let row = |issue: &IssuedOutlook| {
        let (reply, outlook) = (catalogue.reply(issue), &issue.outlook);
        html! { tr {
            th.state scope="row" {
                a href=[address::of_page(issue)] { (words::month(outlook.init)) }
                (parts::tag(issue.sample, "sample")) (parts::tag(issue.retrospective, "retrospective"))
                (parts::tag(reply.withdrawal.is_some(), "withdrawn"))
            }
            td.wraps {
                @if let Some(withdrawal) = reply.withdrawal { s { (reply.headline) } " " (withdrawal.reason) } @else { (reply.headline) }
            }
            td.number { (issue.revision.unwrap_or(1)) }
            td { (words::day(issue.issued_at.date_naive())) }
            td { (outlook.method) (parts::tag(outlook.in_sample, "in sample")) }
            td { (words::alert(outlook).unwrap_or("–".to_owned())) }
        } }
    };
    let issues = || catalogue.archive.all().skip(offset);
    let page = Page::new(Section::ARCHIVE, "Archive", "/archive").about(catalogue);
    let body = html! {
        section.lead {
            h1 { "Archive" }
            p {
                "Every outlook stays at its address for good. Late or revised data give a new revision. "
                "A retrospective outlook was computed when newer data were already there."
            }
        }
        (parts::table(&["From data to", "Headline", "#Revision", "Issued", "Method", "Alert"], issues().take(PAGE).map(row)))
        @if issues().nth(PAGE).is_some() { p { a href=(address::with(&page.link("/archive"), "offset", offset + PAGE)) { "Older outlooks" } } }
        (parts::downloads(&page.link("/v1/outlooks"), parts::TABLE_FORMATS))
    };
    page.with_body(body)
}
