//! What surrounds every page.

use api::{address, words};
use climate::Predictand;
use evaluation::Status;
use maud::{DOCTYPE, Html, html};

use super::Page;

/// A name in the menu, and its address.
#[derive(Clone, Copy, PartialEq)]
pub struct Section(&'static str, &'static str);

impl Section {
    pub const OUTLOOK: Self = Self("Outlook", "/");
    pub const RAIN: Self = Self("Rain", "/rain");
    pub const WHY: Self = Self("Why", "/why");
    pub const SKILL: Self = Self("Skill", "/skill");
    pub const TRIGGERS: Self = Self("Triggers", "/triggers");
    pub const ARCHIVE: Self = Self("Archive", "/archive");
    pub const STATUS: Self = Self("Status", "/status");
    pub const API: Self = Self("API", "/docs");
    /// For a page that is in no section.
    pub const NONE: Self = Self("", "/");
    const MENU: [Self; 8] = [
        Self::OUTLOOK,
        Self::RAIN,
        Self::WHY,
        Self::SKILL,
        Self::TRIGGERS,
        Self::ARCHIVE,
        Self::STATUS,
        Self::API,
    ];
}

pub fn document(page: &Page, predictands: &[Predictand]) -> Html {
    let phenomenon = page.predictand.phenomenon();
    let status = page.caution.as_ref().map(|(status, _)| *status);
    // There may be hundreds of places, so they are chosen on the page of rain.
    let is_offered = |own: &&Predictand| {
        page.section != Section::RAIN && (own.place().is_none() || **own == page.predictand)
    };
    let predictands: Vec<Predictand> = predictands.iter().filter(is_offered).copied().collect();
    html! {
        (DOCTYPE)
        html lang="en-GB" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { @if let Some(status) = status { "[" (status) "] " } (page.title) " · " (phenomenon) }
                link rel="stylesheet" href="/style.css";
                link rel="icon" href="/icon.svg" type="image/svg+xml";
                link rel="alternate" href=(page.link("/feed.atom")) type="application/atom+xml" title="New outlooks";
            }
            body {
                header {
                    .wide {
                        a.brand href=(page.link("/")) { img src="/icon.svg" alt="" width="30" height="30"; (phenomenon) " outlook" }
                        nav aria-label="Sections" {
                            @for section @ Section(name, address) in Section::MENU {
                                a href=(page.link(address)) aria-current=[(section == page.section).then_some("page")] { (name) }
                            }
                        }
                    }
                }
                @if let Some((status, text)) = &page.caution {
                    aside.caution.(status) role="alert" { p.wide { strong { (status) } " " (text) } }
                }
                @if predictands.len() > 1 {
                    nav.predictands.wide aria-label="What is forecast" {
                        @for &other in &predictands {
                            a href=(address::for_predictand(page.section.1, other)) aria-current=[(other == page.predictand).then_some("true")] { (words::capitalised(&other.label())) }
                        }
                    }
                }
                main.wide { (page.body) }
                footer.wide {
                    p {
                        "An automated forecast. " (words::OFFICIAL_FORECASTS) " "
                        a.screen-only href="/rain" { "What it means for rain" }
                        @if status == Some(Status::Sample) { " The sample is HadISST1, © British Crown Copyright, Met Office." }
                    }
                    p.downloads { a href=(page.link("/feed.atom")) { "Atom feed" } a href="/openapi.json" { "OpenAPI" } }
                }
            }
        }
    }
}
