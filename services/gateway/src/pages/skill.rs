//! How well the default method has done.

use api::figure::Caption;
use api::figure::skill::{self as figures};
use api::reply::{IssuedScores, Verification, summary};
use api::{address, words};
use charts::{CategorySeries, LineStyle, SkillCell};
use climate::{CalendarMonth, CalendarTarget, LEADS, Predictand, Years};
use evaluation::{Cell, Cells, Filter, ForecastSystem, SystemScores, TargetKind, keep_shared};
use maud::{Html, html};
use pipeline::{Forecast, Method, Protocol};
use rayon::prelude::*;
use verify::{Bootstrap, Case, Scores};

use super::{Page, Section, parts};
use crate::catalogue::Catalogue;

/// Without an init month and a target, it looks closer at those of the headline.
pub fn skill(catalogue: &Catalogue, cell: Option<(CalendarMonth, CalendarTarget)>) -> Page {
    let headline = catalogue.archive.current().and_then(|issue| {
        Some((issue.outlook.init.calendar(), summary::featured(issue)?.target.calendar()))
    });
    let main = ForecastSystem { method: catalogue.method.clone(), protocol: Protocol::Nested };
    let forecasts = Filter::default().of(&main, &catalogue.hindcasts);
    let years = Years::spanning(forecasts.iter().filter(|f| f.observed.is_some()).map(|f| f.init));
    let Some(((init, target), years)) = cell.or(headline).zip(years) else {
        return super::notice("No hindcasts yet", "The first run is still under way.")
            .about(catalogue);
    };
    let address = format!("/skill?init={}&target={target}", init.number());
    let address = address::for_predictand(&address, catalogue.predictand());
    let mut page = Page::new(Section::SKILL, "Skill", address).about(catalogue);
    let in_sample = forecasts.iter().any(|forecast| forecast.in_sample);
    let caption = Caption::new(catalogue.provenance(), format!("{main}, {years}"), in_sample);
    let months = Cells::new(&forecasts, TargetKind::Months);
    let pooled = months.cases().map(|cells| verify::scores(&cells.concat(), &Bootstrap::default()));
    let maps = |kind: TargetKind| {
        let [acc, msss] = figures::maps(&caption, &map_cells(&Cells::new(&forecasts, kind)), kind);
        let kind = kind.name();
        html! { .columns { (page.show(&format!("acc-{kind}"), acc)) (page.show(&format!("msss-{kind}"), msss)) } }
    };
    let [months, seasons] = TargetKind::BOTH.map(maps);
    let body = html! {
        section.lead {
            h1 { "How far to trust the outlook" }
            p {
                "The method was run again for each year of " (years) ", with the twelve months after each start "
                "withheld from everything that it learns. A correlation of 1 is perfect, and 0 is no better than "
                "guessing. Skill against climatology is the share of its squared error that the forecast removes."
            }
            @if in_sample { p.note { (words::IN_SAMPLE) } }
            @if !catalogue.is_complete(&Filter::default()) { p.note { (words::INCOMPLETE) } }
        }
        (months)
        details { summary { "The same for three-month seasons" } (seasons) }

        h2 #years { "Year by year" }
        form action="/skill#years" { (parts::cell_fields(page.predictand, init, target)) button { "Show" } }
        (one_cell(&mut page, catalogue, &caption, init, target))

        h2 { "Reliability, and the peers" }
        .columns {
            @if let Some(pooled) = &pooled {
                section {
                    (page.show("reliability", figures::reliability(&caption, pooled)))
                    @if let Some(covered) = pooled.coverage_90.value {
                        p { "The 90% range held " (words::chance(covered)) " of the " (pooled.n) " monthly outcomes." }
                    }
                }
            }
            (page.show("leads", figures::by_lead(&caption, &by_lead(catalogue, &main, &forecasts))))
        }
        (peers(catalogue, &main, &forecasts))
        (parts::downloads(&page.link("/v1/verification"), parts::TABLE_FORMATS))

        @if let Some(pooled) = &pooled { h2 { "Strong events" } (tails(pooled, page.predictand)) }

        h2 { "The outlooks as issued" }
        (as_issued(&page, &catalogue.issued_scores(main.method.clone())))
    };
    page.with_body(body)
}

fn tails(scores: &Scores, predictand: Predictand) -> Html {
    let [low, _, high] = predictand.classes().map(words::capitalised);
    let leans = [
        (high.as_str(), &scores.leaning_positive),
        ("Neither way", &scores.leaning_neither),
        (low.as_str(), &scores.leaning_negative),
    ];
    let rows = leans.map(|(lean, tails)| {
        html! { tr {
            th scope="row" { (lean) }
            td.number { (tails.n) }
            (parts::score(&tails.below_q05)) (parts::score(&tails.above_q95))
        } }
    });
    html! {
        p {
            "One monthly outcome in twenty, 0.05, should fall on each side of the 90% range, whichever way the "
            "forecast leans. A larger share means that events on that side are underestimated."
        }
        (parts::table(&["The forecast leaned", "#Forecasts", "#Share below the range", "#Share above it"], rows))
        p {
            @if predictand.phases().is_some() {
                "Strong outcomes, of twice the threshold or more: " (scores.positive.strong_events) " positive ones came where "
                (format!("{:.0}", scores.positive.strong_events_expected)) " were expected, and "
                (scores.negative.strong_events) " negative ones where "
                (format!("{:.0}", scores.negative.strong_events_expected)) " were. "
            }
            "The skill of the outermost quantiles against climatology is " (words::estimate(&scores.tail_skill)) "."
        }
    }
}

fn map_cells(cells: &Cells) -> Vec<[SkillCell; 2]> {
    let score = |(&Cell { init, lead, .. }, cases): (&_, &Vec<Case>)| {
        let skill = verify::skill(cases, &Bootstrap::default()).estimates();
        [skill.acc, skill.msss].map(|score| SkillCell { init, lead, score })
    };
    cells.0.par_iter().map(score).collect()
}

fn one_cell(
    page: &mut Page,
    catalogue: &Catalogue,
    caption: &Caption,
    init: CalendarMonth,
    target: CalendarTarget,
) -> Html {
    if target.lead(init).is_none() {
        return html! { p.note { (words::sentence(evaluation::Error::OutOfReach { init, target })) } };
    }
    let (inits, targets) = ([init].into_iter().collect(), [target].into_iter().collect());
    let filter = catalogue.with_defaults(Filter { inits, targets, ..Filter::default() });
    let scored = Verification::new(&catalogue.hindcasts, &filter, catalogue.provenance(), true);
    if scored.years.is_none() {
        return html! { p.note { "There are no hindcasts for this choice." } };
    }
    let title = format!("{} from {init}", words::calendar_target(target));
    let row = |system: &SystemScores| {
        let scores = &system.cells[0].scores;
        html! { tr {
            th scope="row" { (system.system.method) (parts::tag(system.in_sample, "in sample")) }
            (parts::score(&scores.acc)) (parts::score(&scores.msss))
        } }
    };
    html! {
        .columns {
            (page.show("hindcast", figures::hindcast(caption, &title, &filter.select(&catalogue.hindcasts))))
            section {
                (parts::table(&["Method", "#Correlation", "#Skill (MSSS)"], scored.systems.iter().map(row)))
                p.small-print { "Over the same " (words::count(scored.systems[0].cells[0].scores.n, "year")) ", with 90% intervals." }
                (parts::downloads(&page.link(&format!("/v1/verification?init={}&targets={target}", init.number())), parts::TABLE_FORMATS))
            }
        }
    }
}

/// The main method and the two kinds of persistence, on the forecasts that all of them made.
fn by_lead(
    catalogue: &Catalogue,
    main: &ForecastSystem,
    forecasts: &[&Forecast],
) -> Vec<CategorySeries> {
    let peers =
        [Method::DAMPED_PERSISTENCE, Method::PERSISTENCE].into_iter().filter(|m| *m != main.method);
    let of = |method| {
        Filter::default().of(&ForecastSystem { method, ..main.clone() }, &catalogue.hindcasts)
    };
    let mut sets: Vec<_> = [forecasts.to_vec()]
        .into_iter()
        .chain(peers.map(of))
        .filter(|set| !set.is_empty())
        .collect();
    keep_shared(&mut sets);
    let group = |(set, style): (&Vec<&Forecast>, LineStyle)| {
        let cells = Cells::new(set, TargetKind::Months);
        let mean_acc = |lead| {
            let at_lead = cells.0.iter().filter(|(cell, _)| cell.lead == lead);
            verify::mean_skill(
                &at_lead.map(|(_, cases)| cases).collect::<Vec<_>>(),
                &Bootstrap::default(),
            )
            .acc
        };
        let estimates = (1..=LEADS as i32).into_par_iter().map(mean_acc).collect();
        Some(CategorySeries { name: set.first()?.method.to_string(), style, estimates })
    };
    sets.iter().zip(LineStyle::sequence()).filter_map(group).collect()
}

fn peers(catalogue: &Catalogue, main: &ForecastSystem, forecasts: &[&Forecast]) -> Html {
    let row = |peer: &ForecastSystem| {
        let mut sets = [forecasts.to_vec(), Filter::default().of(peer, &catalogue.hindcasts)];
        keep_shared(&mut sets);
        let [ours, theirs] = sets.each_ref().map(|set| Cells::new(set, TargetKind::Months));
        let test = ours.compare(&theirs)?;
        let in_sample = sets[1].iter().any(|forecast| forecast.in_sample);
        Some(html! { tr {
            th scope="row" { (peer) (parts::tag(in_sample, "in sample")) }
            td.number { (test.cells) }
            (parts::score(&test.acc.second)) (parts::score(&test.acc.first))
            (parts::score(&test.msss.second)) (parts::score(&test.msss.difference))
        } })
    };
    let mut others = ForecastSystem::all_in(&*catalogue.hindcasts);
    let is_baseline =
        |peer: &ForecastSystem| [Method::PERSISTENCE, Method::CLIMATOLOGY].contains(&peer.method);
    others.retain(|peer| peer != main && !(is_baseline(peer) && peer.protocol.in_sample()));
    others.sort_by_key(|peer| peer.protocol.in_sample());
    let rows: Vec<Html> = others.par_iter().filter_map(row).collect();
    let (ours, gain) =
        (format!("#That of {}", main.method), format!("#MSSS gain of {}", main.method));
    html! {
        p {
            "Each peer meets " (main.method) " on the monthly forecasts that both made, as a mean over those cells of "
            "init month and lead. A gain whose interval includes zero may be luck. What is marked in sample chose "
            "its predictors on the years that it is scored on, and looks better than it is."
        }
        (parts::table(&["Peer", "#Cells", "#Its correlation", &ours, "#Its skill (MSSS)", &gain], rows))
    }
}

fn as_issued(page: &Page, scores: &IssuedScores) -> Html {
    let [first, last] = ["first issue", "last revision"]
        .map(|of| words::with_units(&format!("#RMSE of the {of}"), page.predictand));
    let pairs = scores.first_issue.leads.iter().zip(&scores.last_revision.leads);
    let rows = pairs.filter(|(first, _)| first.targets == "months").map(|(first, last)| {
        html! { tr {
            th scope="row" { (words::count(first.lead as usize, "month")) }
            td.number { (first.skill.n) }
            @for issue in [first, last] { (parts::score(&issue.skill.estimates().rmse)) }
        } }
    });
    html! {
        @if scores.first_issue.leads.is_empty() {
            p { "No outlook that was issued in real time has been followed by observations yet." }
        } @else {
            p { "What this service really published, against what was then observed. No hindcast enters here." }
            (parts::table(&["Lead", "#Forecasts", &first, &last], rows))
            (parts::downloads(&page.link("/v1/verification/issued"), parts::TABLE_FORMATS))
        }
        @if scores.withdrawn > 0 {
            p { "Withdrawn as wrong, and not scored: " a href=(page.link("/archive")) { (words::count(scores.withdrawn, "revision")) } "." }
        }
    }
}
