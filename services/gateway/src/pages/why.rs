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
    let predictand = catalogue.predictand();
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
            "Climatology and trend alone give " (words::amount(chosen.reference, predictand)) ". The forecast is "
            b { (words::amount(chosen.mean, predictand)) } ", with " (parts::trust(chosen.verdict)) "."
        }
        .columns { (drivers(chosen, predictand)) (shares(chosen, predictand)) }

        @if let Some(survey) = survey {
            h2 { "Predictor regions" }
            p {
                "Where the ocean and air of " (survey.init) " have gone with the " (predictand.noun()) " of " (survey.target) ". "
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
                    p { "These years were most like this one in the " (predictand.noun()) " and in ENSO, the nearest first. They illustrate; the forecast does not use them." }
                    (analogues(&outlook.context.analogues, chosen.target, outlook.init, predictand))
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
                h2 { "The " (predictand.noun()) " now" }
                p {
                    "The " (predictand.noun()) " was " b { (words::amount(now.value, predictand)) } " in " (words::month(now.month)) "."
                    @for own in predictand.boxes().iter().filter(|_| predictand.boxes().len() > 1) {
                        @if let Some(anomaly) = now.get(own.name) { " The " (own.label) " was " (words::signed(anomaly)) " °C from normal." }
                    }
                }
            }
        }
    }
}

fn pacific(enso: Enso, predictand: Predictand) -> Html {
    let favoured = match enso.state {
        EnsoState::ElNino => Some(("El Niño", Phase::Positive)),
        EnsoState::Neutral => None,
        EnsoState::LaNina => Some(("La Niña", Phase::Negative)),
    };
    let follows = predictand.index().is_some_and(|index| index.wording.follows_enso);
    html! {
        section.card {
            h2 { "The Pacific" }
            p {
                (words::enso(enso))
                @if let Some((state, phase)) = favoured.filter(|_| follows) {
                    " " (state) " tends to favour " (words::named_phase(phase, predictand)) "."
                }
            }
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

fn drivers(target: &TargetOutlook, predictand: Predictand) -> Html {
    let largest = target
        .drivers
        .iter()
        .map(|driver| driver.value.abs())
        .fold(0.02 * target.climate_spread, f64::max);
    let rows = target.drivers.iter().map(|driver| {
        html! { tr { th.wraps scope="row" { (driver.name) } td.number { (words::value(driver.value, predictand)) } (bar(driver.value / largest)) } }
    });
    html! {
        section {
            h3 { "The strongest drivers" }
            @if target.drivers.is_empty() { p { "This method names none." } }
            @else { (parts::table(&["Region or index", &words::with_units("#Push", predictand), "Direction"], rows)) }
        }
    }
}

fn shares(target: &TargetOutlook, predictand: Predictand) -> Html {
    let rest = 1.0 - target.shares.iter().map(|share| share.weight).sum::<f64>();
    let families =
        target.shares.iter().map(|share| (share.family.clone(), share.weight, share.departure));
    let rows = families.chain((rest > 0.005).then_some((Method::CLIMATOLOGY, rest, 0.0))).map(
        |(name, weight, departure)| {
            html! { tr {
                th scope="row" { (name) }
                td.number { (number(100.0 * weight, 0)) "%" }
                td.number { (words::value(target.reference + departure, predictand)) }
            } }
        },
    );
    html! {
        @if !target.shares.is_empty() {
            section { h3 { "The models in the blend" } (parts::table(&["Model", "#Share", &words::with_units("#Its forecast", predictand)], rows)) }
        }
    }
}

fn analogues(
    years: &[Analogue],
    target: Target,
    init: climate::Month,
    predictand: Predictand,
) -> Html {
    let written =
        |value: Option<f64>| value.map_or("–".to_owned(), |own| words::value(own, predictand));
    let row = |year: &Analogue| {
        let observed = |month| {
            Some(year.followed.iter().find(|v| v.month == year.init + (month - init))?.value)
        };
        html! { tr {
            th scope="row" { (words::month(year.init)) }
            td.number { (written(observed(init))) }
            td.number { (year.nino34.map_or("–".to_owned(), words::signed)) }
            td.number { (number(year.similarity, 2)) }
            td.number { (written(target.mean(observed))) }
        } }
    };
    let followed =
        words::with_units(&format!("#{} that followed", target.calendar().label()), predictand);
    let index =
        words::with_units(&format!("#{}", words::capitalised(predictand.noun())), predictand);
    parts::table(
        &["Analogue", &index, "#Plain Niño 3.4 (°C)", "#Pattern similarity", &followed],
        years.iter().map(row),
    )
}
