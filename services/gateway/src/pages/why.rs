//! What lies behind the newest outlook.

use api::figure::{Caption, why as figures};
use api::reply::{OutlookReply, summary};
use api::words::number;
use api::{address, words};
use climate::{Predictand, Target};
use maud::{Html, html};
use pipeline::{Analogue, Enso, EnsoState, Method, TargetOutlook};
use verify::Phase;

use super::{Page, Section, parts};
use crate::catalogue::Catalogue;

/// Without a `target` of the outlook, it explains the one in the headline.
pub fn why(catalogue: &Catalogue, reply: &OutlookReply, target: Option<Target>) -> Page {
    let outlook = reply.outlook;
    let asked = outlook.targets.iter().find(|own| Some(own.target) == target);
    let Some(chosen) = asked.or_else(|| summary::featured(reply.issue)) else {
        return super::notice("Nothing to explain", "The outlook has no target.");
    };
    let (when, caption) = (words::target(chosen.target), Caption::of(reply));
    let (predictand, units) = (catalogue.predictand(), catalogue.predictand().units());
    let own = address::for_predictand(&format!("/why?target={}", chosen.target), predictand);
    let mut page = Page::new(Section::WHY, "Why", own).about_outlook(reply);
    let choice =
        |own: &TargetOutlook| (own.target, own.target.to_string(), words::target(own.target));
    // A season is shown by its middle month, or by its first that is still to come.
    let middle = (chosen.target.first() + (chosen.target.last() - chosen.target.first()) / 2)
        .max(outlook.init + 1);
    let survey = catalogue
        .surveys
        .iter()
        .find(|s| (s.init, s.target) == (outlook.init.calendar(), middle.calendar()));
    let body = html! {
        section.lead {
            h1 { "Why the outlook says what it does" }
            p { (reply.headline) }
        }
        .columns.broad {
            @if let Some(map) = &catalogue.ocean { (page.show("ocean", figures::ocean(&caption, map))) }
            .beside { (observed(reply, predictand)) @if let Some(enso) = outlook.context.enso { (pacific(enso, predictand)) } }
        }

        h2 #drivers { "What pushes the forecast for " (when) }
        form action="/why#drivers" {
            (parts::predictand_field(predictand))
            (parts::select("Explain", "target", &chosen.target, outlook.targets.iter().map(choice)))
            button { "Show" }
        }
        p {
            "Climatology and trend alone give " (words::signed(chosen.reference)) " " (units) ". The forecast is "
            b { (words::signed(chosen.mean)) " " (units) } ", with " (parts::trust(chosen.verdict)) "."
        }
        .columns { (drivers(chosen, units)) (shares(chosen, units)) }

        @if let Some(survey) = survey {
            h2 { "Predictor regions" }
            p {
                "Where the ocean and air of " (survey.init) " have gone with the index of " (survey.target) ". "
                "Correlations over all years flatter a region; one that most folds find again, with their own "
                "year withheld, is more likely to be real."
            }
            @for (number, field) in (1..).zip(&survey.fields) {
                @let [correlation, frequency] = figures::screening(&caption, survey, field);
                .columns {
                    (page.show(&format!("regions-{number}"), correlation))
                    (page.show(&format!("folds-{number}"), frequency))
                }
            }
            @let address = format!("/v1/predictors?init={}&targets={}", survey.init.number(), survey.target.number());
            (parts::downloads(&page.link(&address), &[("json", "GeoJSON"), ("csv", "CSV")]))
        }

        @if !outlook.context.analogues.is_empty() {
            h2 { "Analogue years" }
            .columns {
                (page.show("analogues", figures::analogues(reply)))
                section {
                    p { "These years were most like this one in the index and in ENSO, the nearest first. They illustrate; the forecast does not use them." }
                    (analogues(&outlook.context.analogues, chosen.target, outlook.init, units))
                }
            }
        }
    };
    page.with_body(body)
}

fn observed(reply: &OutlookReply, predictand: Predictand) -> Html {
    let now = reply.outlook.recent.last();
    html! {
        @if let Some(now) = now {
            section.card {
                h2 { "The index now" }
                p {
                    "The index was " b { (words::signed(now.value)) " " (predictand.units()) } " in " (words::month(now.month)) "."
                    @for own in predictand.boxes().iter().filter(|_| predictand.boxes().len() > 1) {
                        @if let Some(anomaly) = now.get(own.name) { " The " (own.label) " was " (words::signed(anomaly)) " °C from normal." }
                    }
                }
            }
        }
    }
}

fn pacific(enso: Enso, predictand: Predictand) -> Html {
    let favouring = |name: &str, phase| match predictand
        .index()
        .is_some_and(|index| index.wording.follows_enso)
    {
        true => format!(
            "{name} conditions, which tend to favour {}.",
            words::named_phase(phase, predictand)
        ),
        false => format!("{name} conditions."),
    };
    let state = match enso.state {
        EnsoState::ElNino => favouring("El Niño", Phase::Positive),
        EnsoState::Neutral => "Neither El Niño nor La Niña.".to_owned(),
        EnsoState::LaNina => favouring("La Niña", Phase::Negative),
    };
    html! {
        section.card {
            h2 { "The Pacific" }
            p { (state) " Niño 3.4 averaged " b { (words::signed(enso.nino34)) " °C" } " over the last three months." }
        }
    }
}

/// A bar from the middle of its cell, where `share` runs from −1 to 1.
fn bar(share: f64) -> Html {
    let class = if share < 0.0 { "negative" } else { "positive" };
    html! {
        td { svg.bar viewBox="-1 0 2 1" preserveAspectRatio="none" aria-hidden="true" {
            rect.(class) x=(format!("{:.3}", share.min(0.0))) width=(format!("{:.3}", share.abs())) height="1" {}
            rect x="-0.008" width="0.016" height="1" {}
        } }
    }
}

fn drivers(target: &TargetOutlook, units: &str) -> Html {
    let largest = target.drivers.iter().map(|driver| driver.value.abs()).fold(0.01, f64::max);
    let rows = target.drivers.iter().map(|driver| {
        html! { tr { th.wraps scope="row" { (driver.name) } td.number { (words::signed(driver.value)) } (bar(driver.value / largest)) } }
    });
    html! {
        section {
            h3 { "The strongest drivers" }
            @if target.drivers.is_empty() { p { "This method names none." } }
            @else { (parts::table(&["Region or index", &format!("#Push ({units})"), "Direction"], rows)) }
        }
    }
}

fn shares(target: &TargetOutlook, units: &str) -> Html {
    let rest = 1.0 - target.shares.iter().map(|share| share.weight).sum::<f64>();
    let families =
        target.shares.iter().map(|share| (share.family.clone(), share.weight, share.departure));
    let rows = families.chain((rest > 0.005).then_some((Method::CLIMATOLOGY, rest, 0.0))).map(
        |(name, weight, departure)| {
            html! { tr {
                th scope="row" { (name) }
                td.number { (number(100.0 * weight, 0)) "%" }
                td.number { (words::signed(target.reference + departure)) }
            } }
        },
    );
    html! {
        @if !target.shares.is_empty() {
            section { h3 { "The models in the blend" } (parts::table(&["Model", "#Share", &format!("#Its forecast ({units})")], rows)) }
        }
    }
}

fn analogues(years: &[Analogue], target: Target, init: climate::Month, units: &str) -> Html {
    let row = |year: &Analogue| {
        let observed = |month| {
            Some(year.followed.iter().find(|v| v.month == year.init + (month - init))?.value)
        };
        html! { tr {
            th scope="row" { (words::month(year.init)) }
            @for value in [observed(init), year.nino34] { td.number { (value.map_or("–".to_owned(), words::signed)) } }
            td.number { (number(year.similarity, 2)) }
            td.number { (target.mean(observed).map_or("–".to_owned(), words::signed)) }
        } }
    };
    let followed = format!("#{} that followed ({units})", target.calendar().label());
    let index = format!("#Index ({units})");
    parts::table(
        &["Analogue", &index, "#Niño 3.4 (°C)", "#Pattern similarity", &followed],
        years.iter().map(row),
    )
}
