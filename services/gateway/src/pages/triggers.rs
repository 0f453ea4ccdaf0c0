//! The back-test of a trigger, as a form.

use api::reply::TriggerTest;
use api::{address, words};
use evaluation::{Rule, Side, Threshold, TriggerYear};
use maud::{Html, html};
use verify::{Contingency, Estimate};

use super::{Page, Section, parts};
use crate::catalogue::Catalogue;

pub fn triggers(catalogue: &Catalogue, rule: Rule) -> Page {
    let Rule {
        init,
        target,
        threshold: Threshold { value: threshold, side },
        probability,
        ref method,
    } = rule;
    let query = format!(
        "init={}&target={target}&threshold={threshold}&side={}&probability={probability}&method={}",
        init.number(),
        side.name(),
        address::escaped(method),
    );
    let page = Page::new(Section::TRIGGERS, "Triggers", "/triggers").about(catalogue);
    let (units, [lowest, highest]) = (page.predictand.units(), Threshold::range(page.predictand));
    let body = html! {
        section.lead {
            h1 { "Test a trigger" }
            p { "Before you tie money or action to the outlook, see what your rule would have done in past years." }
        }
        form.card action="/triggers" {
            (parts::cell_fields(page.predictand, init, target))
            .field {
                label for="threshold" { "Threshold" @if !units.is_empty() { " (" (units) @if lowest < 0.0 { ", may be negative" } ")" } }
                input #threshold name="threshold" type="number" min=(lowest) max=(highest) step="any" required value=(threshold);
            }
            // An index's threshold tells its side by its sign.
            @if page.predictand.index().is_none() {
                .field {
                    label for="side" { "The event is a value at or" }
                    select #side name="side" {
                        @for choice in Side::BOTH { option selected[choice == side] { (choice.name()) } }
                    }
                }
            }
            .field {
                label for="probability" { "Act above a chance of (0 to 1)" }
                input #probability name="probability" type="number" min="0" max="1" step="any" required value=(probability);
            }
            @if *method != catalogue.method { input type="hidden" name="method" value=(method); }
            button { "Test the rule" }
        }
        @match catalogue.test_trigger(rule.clone()) {
            Ok(test) => (result(&page, &test, &query)),
            Err(error) => p.note role="alert" { (words::sentence(error)) },
        }
    };
    page.with_body(body)
}

fn result(page: &Page, test: &TriggerTest, query: &str) -> Html {
    html! {
        h2 { (test.describe_rule()) }
        p #record { (test.past()) }
        @for caution in test.cautions() { p.note { (caution) } }
        p #now { (now(test)) }
        @if !test.years.is_empty() {
            .columns {
                section { h3 { "The record" } (counts(&test.record)) }
                section { h3 { "The rates, with exact 90% intervals" } (rates(&test.record)) }
            }
            .columns {
                section {
                    h3 { "Years with an action or an event" }
                    (years(test))
                    (parts::downloads(&page.link(&format!("/v1/triggers?{query}")), parts::TABLE_FORMATS))
                }
                section {
                    h3 { "At other chances" }
                    (sweep(test))
                    p.small-print { "The row that looks best here was partly lucky, and will do worse in future years." }
                    (parts::downloads(&page.link(&format!("/v1/triggers/sweep?{query}")), parts::TABLE_FORMATS))
                }
            }
        }
    }
}

fn now(test: &TriggerTest) -> Html {
    html! {
        b { @if test.fires_now { "The rule fires now." } @else { "The rule does not fire now." } } " "
        @if let Some(latest) = &test.latest {
            "Revision " (latest.revision.unwrap_or(1)) " of the outlook from " (words::month(latest.init)) " gives "
            (words::target(latest.target)) " a " (words::chance(latest.probability)) " chance, with "
            (parts::trust(latest.verdict)) "."
            @if latest.elapsed { " That time has passed." }
        } @else {
            "No outlook has been issued from " (test.rule.init) " yet."
        }
    }
}

fn counts(record: &Contingency) -> Html {
    let row = |name, cells: [(usize, &str); 2]| {
        html! { tr { th scope="row" { (name) } @for (count, kind) in cells { td.number { b { (count) } " " small { (kind) } } } } }
    };
    let rows = [
        row("Acted", [(record.hits, "hit"), (record.false_alarms, "in vain")]),
        row("Did not act", [(record.misses, "missed"), (record.correct_negatives, "quiet")]),
    ];
    parts::table(&["Years", "#Event", "#No event"], rows)
}

fn rate(estimate: &Estimate) -> Html {
    let percent = |share: f64| format!("{:.0}", 100.0 * share);
    html! {
        td.number {
            (estimate.value.map_or("–".to_owned(), |share| percent(share) + "%"))
            @if let Some(ends) = estimate.interval() { " " small { "(" (percent(ends.low)) " to " (percent(ends.high)) ")" } }
        }
    }
}

fn rates(record: &Contingency) -> Html {
    let rates = [
        ("Events caught", &record.hit_rate),
        ("Actions in vain", &record.false_alarm_ratio),
        ("Years with an event", &record.event_rate),
    ];
    let rows =
        rates.map(|(name, estimate)| html! { tr { th scope="row" { (name) } (rate(estimate)) } });
    parts::table(&["Share of", "#Rate"], rows)
}

fn years(test: &TriggerTest) -> Html {
    let row = |year: &TriggerYear| {
        html! { tr {
            th scope="row" { (year.init.year()) }
            td.number { (words::chance(year.probability)) }
            td.number { (words::value(year.observed, test.provenance.predictand())) }
            td { span.trust.good[year.fired && year.event].none[year.fired != year.event] { (year.outcome()) } }
        } }
    };
    let notable = test.years.iter().filter(|year| year.fired || year.event);
    parts::table(
        &[
            "Year",
            "#Chance",
            &words::with_units("#Observed", test.provenance.predictand()),
            "Outcome",
        ],
        notable.map(row),
    )
}

fn sweep(test: &TriggerTest) -> Html {
    let rows = test.sweep.iter().skip(1).step_by(2).map(|step| {
        html! { tr.chosen[step.probability == test.rule.probability] {
            th scope="row" { (words::chance(step.probability)) }
            td.number { (step.record.hits) } td.number { (step.record.misses) } td.number { (step.record.false_alarms) }
            (rate(&step.record.hit_rate))
        } }
    });
    parts::table(&["Act above", "#Hits", "#Misses", "#In vain", "#Events caught"], rows)
}
