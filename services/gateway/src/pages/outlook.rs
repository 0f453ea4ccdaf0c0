//! The outlook, which prints as a one-page bulletin.

use api::figure::{
    self,
    outlook::{overview, phases},
};
use api::reply::{OutlookReply, TargetReply, summary};
use api::words::number;
use api::{address, words};
use climate::{Predictand, Target};
use evaluation::Threshold;
use maud::{Html, html};
use pipeline::{Alert, AlertLevel, AlertRecord, Outlook, TargetOutlook};
use verify::{Contingency, Phase};

use super::{Page, Section, parts};

pub fn outlook(reply: &OutlookReply) -> Page {
    let (outlook, address) = (reply.outlook, address::of_page(reply.issue).unwrap_or_default());
    let title = format!("Outlook from {}", words::month(outlook.init));
    let section = if reply.superseded { Section::ARCHIVE } else { Section::OUTLOOK };
    let mut page = Page::new(section, title, &address).about_outlook(reply);
    let formats = [("json", "JSON"), ("csv", "CSV"), ("netcdf", "NetCDF"), ("cpt", "CPT")];
    let kinds = [(true, "seasons"), (false, "months")]
        .into_iter()
        .filter(|(seasons, _)| figure::outlook::targets(reply, *seasons).next().is_some());
    let body = html! {
        section.lead {
            p.eyebrow {
                "Issued " (words::day(reply.issued_at.date_naive())) " from data to " (words::month(outlook.init))
                @if let Some(revision @ 2..) = reply.revision { " · revision " (revision) }
                @if let Some(due) = reply.next_due.filter(|_| !reply.superseded) { " · next due by " (words::day(due)) }
                (parts::tag(reply.retrospective, "retrospective")) (parts::tag(outlook.in_sample, "in sample"))
            }
            h1 { (reply.headline) }
            p { (summary::details(outlook).join(" ")) }
            @if let Some(note) = &reply.stand_in_note { p.note { (note) } }
        }
        .columns {
            (page.show("plume", overview(reply)))
            .beside { @if let Some(own) = &outlook.alert { (alert(outlook, own)) } (meaning(page.predictand, outlook.threshold)) }
        }
        .columns {
            @for (seasons, name) in kinds {
                section { (page.show(name, phases(reply, seasons))) (targets(reply, seasons)) }
            }
        }
        section.small-print {
            p {
                "Trust is how well forecasts from " (outlook.init.calendar()) " did in past years. "
                "Good skill removes at least 30% of the squared error of climatology, and some skill at least 5%. "
                "Both need the correlation's 90% interval, in brackets, to lie above zero. "
                a.screen-only href=(page.link("/skill")) { "More on skill" }
            }
            p { (method(reply)) }
            @if let Some(api) = &reply.address { (parts::downloads(api, &formats)) }
            p.downloads { a href=(address) { "Permanent link to this outlook" } }
        }
    };
    page.with_body(body)
}

fn alert(outlook: &Outlook, alert: &Alert) -> Html {
    let predictand = outlook.index.predictand;
    let [low, _, high] = predictand.classes();
    let class = |phase| match phase {
        Some(Phase::Negative) => "negative",
        Some(Phase::Positive) => "positive",
        _ => "neither",
    };
    use AlertLevel::{Event, Neutral, Warning, Watch};
    let side = |phase| [Watch, Warning, Event].map(|level| (Some(phase), level));
    let negative = side(Phase::Negative).into_iter().rev();
    let steps = negative.chain([(None, Neutral)]).chain(side(Phase::Positive));
    html! {
        section.card.alert {
            h2 { "Alert: " (words::alert(outlook).unwrap_or_default()) }
            ol.gauge aria-hidden="true" {
                @for (phase, level) in steps {
                    li.(class(phase)).(level.name()).now[(phase, level) == (alert.phase, alert.level)] {
                        (level.name())
                    }
                }
            }
            p.ends aria-hidden="true" { span { "← " (low) } span { (high) " →" } }
            p { (words::alert_record(alert)) }
            details { summary { "The rule" } p { (alert.rule) } }
            @if !alert.record.is_empty() {
                details {
                    summary { "Every level's record" }
                    p { "The rule, tried from this month of each past year without that year's outcome. A level counts whenever it or a higher one was reached." }
                    (parts::table(&["Alert", "#Right", "#False", "#Missed"], alert.record.iter().map(|own| record(own, predictand))))
                }
            }
        }
    }
}

fn record(record: &AlertRecord, predictand: Predictand) -> Html {
    let Contingency { hits, misses, false_alarms, .. } = record.outcomes;
    html! { tr {
        th scope="row" { (words::phase(record.phase, predictand)) " " (record.level.name()) }
        @for count in [hits, false_alarms, misses] { td.number { (count) } }
    } }
}

fn meaning(predictand: Predictand, threshold: Option<f64>) -> Html {
    let [low, _, high] = predictand.classes();
    let phases =
        threshold.map(|own| [own, -own].map(|at| words::event(Threshold::from(at), predictand)));
    html! {
        section.card {
            h2 { "What the " (predictand.noun()) " means" }
            p {
                (predictand.explanation())
                @if let Some([positive, negative]) = phases { " It is " b { (high) } " at " (positive) ", and " b { (low) } " at " (negative) "." }
                @else { " Below, near and above normal are the three ranges that past years make equally likely." }
            }
            p.screen-only { a href=(address::for_predictand("/rain", predictand)) { b { "What it means for rain" } } }
        }
    }
}

fn targets(reply: &OutlookReply, seasons: bool) -> Html {
    let predictand = reply.outlook.index.predictand;
    let bound = |value| {
        predictand.index().map_or_else(|| words::value(value, predictand), |_| number(value, 1))
    };
    let row = |&TargetReply { forecast, elapsed, .. }: &TargetReply| {
        let TargetOutlook { target, mean, quantiles, verdict, observed_months, .. } = forecast;
        let (first, last) =
            (target.first().calendar().abbreviation(), target.last().calendar().abbreviation());
        html! {
            tr.elapsed[elapsed] {
                th scope="row" {
                    span { @if seasons { (first) "–" } (last) " " (years(*target)) }
                    @if elapsed { " " small { "ended" } }
                    @else if *observed_months > 0 { " " small { (observed_months) "/3 observed" } }
                }
                td.number {
                    (words::value(*mean, predictand)) " "
                    small { "(" (bound(quantiles.q05)) " to " (bound(quantiles.q95)) ")" }
                }
                td { (parts::trust(*verdict)) }
                (parts::score(&forecast.skill.estimates().acc))
            }
        }
    };
    let rows = reply.targets.iter().filter(|t| t.forecast.target.calendar().is_season() == seasons);
    let range = format!(
        "#{} (90% range)",
        Some(predictand.units()).filter(|units| !units.is_empty()).unwrap_or("Mean")
    );
    let headings = [if seasons { "Season" } else { "Month" }, &range, "Trust", "#Correlation"];
    html! { .targets { (parts::table(&headings, rows.map(row))) } }
}

/// "2026", or "2026/27" for a season across the new year.
fn years(target: Target) -> String {
    match (target.first().year(), target.last().year()) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}/{:02}", last % 100),
    }
}

fn method(reply: &OutlookReply) -> String {
    let Outlook { method, method_version, .. } = reply.outlook;
    let (index, networks) =
        (reply.provenance().index.to_string(), reply.networks().unwrap_or_default());
    let inputs = reply.inputs();
    format!("Data: {index}. Method {method}, version {method_version}. {inputs} {networks}")
}
