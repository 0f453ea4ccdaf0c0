//! The comparison with coupled models: the paper's Figure 4.

use maud::{Html, html};
use verify::Difference;

use super::hindcasts::{ComparedSystems, SystemHindcasts};
use super::layout::{ACC, Figure, RMSE, estimate, p_value, period, table};
use super::published::{INITS, TARGETS, WINTER_INITS};
use super::series::{self, Column};

pub fn section(systems: &ComparedSystems) -> Html {
    let coupled = systems.coupled.within(systems.recent);
    let as_published = coupled.by_start_month();
    let alignments = [
        Column { name: "same data", system: &coupled, from: "Seen" },
        Column { name: "as in the paper", system: &as_published, from: "Started" },
    ];
    if alignments.iter().all(|alignment| alignment.system.years(&INITS).is_none()) {
        return html! {
            p {
                b { "Figure 4 and the comparison with coupled systems are missing. " }
                "They need hindcasts from inits in January to April for May to November, on at \
                 least sixteen years, through " code { "--external" } ". This run had none."
            }
        };
    }
    let caption = "The observed index and the mean of the coupled systems of Table F, by the last \
        month that they have seen and by the month in which they start. A target that no system \
        reaches has no panels.";
    let forecasts = series::figure(Figure::new("4", caption), &alignments);
    html! {
        p {
            "A coupled model that starts in February has seen data only up to January. The paper \
             sets that start against its own forecast from February’s data, which gives the \
             networks a month more. That alignment is marked " b { "as in the paper" }
            ". In the one marked " b { "same data" } ", both have seen February."
        }
        p {
            "The coupled mean holds whichever systems have a forecast, so the alignments can \
             differ in their systems as well as in lead. It is freed of drift and scaled by its \
             skill within each fold, whereas the paper scores plain anomalies. Leads end at nine \
             months, so a February start cannot reach November."
        }
        (members(systems))
        (forecasts)
        (scores(systems, &alignments))
        (tests("G", systems, &alignments[0]))
        (tests("H", systems, &alignments[1]))
    }
}

fn members(systems: &ComparedSystems) -> Html {
    let inits = || [WINTER_INITS[1]].into_iter().chain(INITS);
    let row = |member: &SystemHindcasts| {
        let member = member.within(systems.recent);
        let reach = |init| {
            let last =
                TARGETS.into_iter().rfind(|target| !member.cases(init, *target).is_empty())?;
            Some(format!("{}, to {}", period(member.years(&[init])?), last.abbreviation()))
        };
        let cells = inits().map(|init| html! { (reach(init).as_deref().unwrap_or("–")) });
        (member.label(), cells.collect())
    };
    let caption = "The systems that stand in Figure 4, with their years and their last target. \
        The paper’s were CanCM3, CanCM4, CCSM3, CCSM4, CM2.1, FLOR-A06 and FLOR-B01.";
    let columns = inits().map(|init| format!("Has seen {init}"));
    table(
        "F",
        caption,
        [String::new()].into_iter().chain(columns),
        systems.coupled_members.iter().map(row),
    )
}

/// The coupled mean, then its rivals, each cut to the forecasts that all of them made.
fn with_rivals(systems: &ComparedSystems, coupled: &SystemHindcasts) -> [SystemHindcasts; 4] {
    let all = [coupled, &systems.tables, &systems.nested, &systems.persistence];
    let common = all.iter().fold(coupled.clone(), |common, system| common.shared_with(system));
    all.map(|system| system.shared_with(&common))
}

fn scores(systems: &ComparedSystems, alignments: &[Column]) -> Figure {
    let caption = "Correlation and error of the coupled mean and of the other forecasts, on the \
        years and targets that they share.";
    let mut figure = Figure::new("4B", caption);
    for Column { name: alignment, system, .. } in alignments {
        let rivals = with_rivals(systems, system);
        for init in INITS {
            let Some(years) = rivals[0].years(&[init]).map(period) else { continue };
            for score in [&ACC, &RMSE] {
                let title = format!("{}, {alignment}, {years}", init.abbreviation());
                figure.score_panel(&title, &rivals, init, score, None);
            }
        }
    }
    figure
}

fn tests(name: &str, systems: &ComparedSystems, alignment: &Column) -> Html {
    let rivals = with_rivals(systems, alignment.system);
    let row = |(place, system): (usize, &SystemHindcasts)| {
        let test = system.against(&rivals[0], &INITS);
        let hit_rate = system.pooled_scores(&INITS).sign_hit_rate;
        let gap = |gap: Difference| {
            html! {
                @if place > 0 { (estimate(gap.difference)) br; small { (p_value(gap.p_value)) } }
            }
        };
        let own = [test.acc.first, test.rmse.first, hit_rate].map(estimate);
        (system.label(), own.into_iter().chain([test.acc, test.rmse].map(gap)).collect())
    };
    let caption = format!(
        "Alignment “{}”: means over the {} shared forecasts, and paired tests against the coupled \
         mean. The RMSE is in °C.",
        alignment.name,
        rivals[0].cells(&INITS).concat().len()
    );
    let columns =
        ["", "ACC", "RMSE", "Paper’s hit rate", "ACC minus coupled", "RMSE minus coupled"];
    table(name, &caption, columns, rivals.iter().enumerate().map(row))
}
