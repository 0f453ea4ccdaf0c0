//! Outcomes of a standard deviation or more: the paper's Figure 3.

use charts::{CategoryChart, CategorySeries, Chart, Heading, LineStyle, grouped_bars};
use climate::CalendarMonth;
use maud::{Html, html};
use verify::Case;

use super::hindcasts::{ComparedSystems, SystemHindcasts};
use super::layout::{Figure, HIT_RATE, estimate, exactly, period, table};
use super::published::{EXTREME_EVENTS, INITS, NETWORK_HIT_RATES, NMME_HIT_RATES, TARGETS};
use super::series::{DEPARTURE, INIT_STYLES, observed_range, outcomes};

pub fn section(systems: &ComparedSystems) -> Html {
    let years = period(systems.recent);
    let main = systems.main(systems.recent);
    let caption = format!(
        "The outcomes of {years} that lay at least one standard deviation from normal, with their \
         forecasts. Nested, the normal is fitted without the year itself, so a few more years can \
         qualify. The last three panels show the paper’s hit rate: the share of these whose sign \
         was forecast. Guessing scores 0.5, the dashed line."
    );
    let (mut figure, range) = (Figure::new("3", caption), observed_range(&main));
    for target in TARGETS {
        for (name, system) in [("paper’s tables", &main[0]), ("nested", &main[2])] {
            figure.panel(&format!("{target}, {name}"), [system], |heading| {
                events(heading, system, target, range)
            });
        }
    }
    for init in INITS {
        let published = (init == INITS[0]).then_some(NETWORK_HIT_RATES);
        figure.score_panel(&format!("Hit rate from {init}"), &main, init, &HIT_RATE, published);
    }
    html! {
        (figure)
        (from_february(&main, &years))
        p {
            "The paper’s hit rate asks only for the right sign, and counts no false alarms. The \
             usual hit rate asks the forecast to reach the phase that came."
        }
        (usual_scores(&main, &years))
    }
}

fn events(
    heading: &Heading,
    system: &SystemHindcasts,
    target: CalendarMonth,
    range: [f64; 2],
) -> Chart {
    let events: Vec<Case> =
        outcomes(system, target).into_values().filter(Case::is_extreme).collect();
    let estimates = events.iter().map(|event| exactly(event.observed_departure())).collect();
    let mut series =
        vec![CategorySeries { name: "Observed".to_owned(), style: LineStyle::BLACK, estimates }];
    series.extend(INITS.into_iter().zip(INIT_STYLES).map(|(init, style)| {
        let forecast = |event: &Case| {
            let case = system.cases(init, target).iter().find(|case| case.year == event.year);
            case.map(|case| exactly(case.forecast_departure())).unwrap_or_default()
        };
        let name = format!("From {}", init.abbreviation());
        CategorySeries { name, style, estimates: events.iter().map(forecast).collect() }
    }));
    let years: Vec<String> =
        events.iter().map(|event| format!("’{:02}", event.year % 100)).collect();
    let groups = CategoryChart {
        categories: &years,
        series: &series,
        quantity: DEPARTURE,
        range: Some(range),
        benchmark: None,
    };
    grouped_bars(heading, &groups)
}

fn from_february(main: &[SystemHindcasts; 4], years: &str) -> Html {
    let by_target = |name: &str, cells: [Html; 7]| (name.to_owned(), cells.to_vec());
    let published = |name, rates: [f64; 7]| by_target(name, rates.map(exactly).map(estimate));
    let events =
        TARGETS.map(|t| main[0].cases(INITS[0], t).iter().filter(|c| c.is_extreme()).count());
    let mut rows = vec![
        by_target("Published events", EXTREME_EVENTS.map(|count| html! { (count) })),
        by_target("Events here", events.map(|count| html! { (count) })),
        published("Published networks (in sample)", NETWORK_HIT_RATES),
        published("Published NMME", NMME_HIT_RATES),
    ];
    rows.extend(main.iter().map(|system| {
        let rate = |target| system.scores(INITS[0], target).sign_hit_rate.value;
        by_target(
            &system.label(),
            TARGETS.map(|t| estimate(rate(t).map(exactly).unwrap_or_default())),
        )
    }));
    let caption = format!(
        "The paper’s hit rate from February, over {years} here and 1982–2018 as published. Our \
         standard deviation is that of all the training years, so the events can differ."
    );
    table("D", &caption, [""].into_iter().chain(TARGETS.map(CalendarMonth::abbreviation)), rows)
}

fn usual_scores(main: &[SystemHindcasts; 4], years: &str) -> Html {
    let row = |system: &SystemHindcasts| {
        let s = system.pooled_scores(&INITS);
        let row = [
            s.sign_hit_rate,
            s.hit_rate,
            s.false_alarm_ratio,
            s.positive.roc_area,
            s.negative.roc_area,
        ];
        (system.label(), row.map(estimate).to_vec())
    };
    let caption = format!(
        "Scores of events, with the 21 pairs of init and target pooled, {years}. A ROC area of \
         0.5 is chance."
    );
    let columns = [
        "",
        "Paper’s hit rate",
        "Usual hit rate",
        "False-alarm ratio",
        "ROC area, positive",
        "ROC area, negative",
    ];
    table("E", &caption, columns, main.iter().map(row))
}
