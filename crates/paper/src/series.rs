//! Forecasts against outcomes, year by year: the paper's Figures 1, 4 and S8.

use std::collections::BTreeMap;

use charts::{LineStyle, YearlySeries, time_series};
use climate::{CalendarMonth, Years};
use maud::{Html, html};
use verify::Case;

use super::hindcasts::{ComparedSystems, SystemHindcasts};
use super::layout::{Figure, period};
use super::published::{INITS, TARGETS};

pub const DEPARTURE: &str = "DMI departure (°C)";
/// For forecasts from February, March and April.
pub const INIT_STYLES: [LineStyle; 3] = [LineStyle::SKY, LineStyle::PURPLE, LineStyle::GREEN];

pub fn section(systems: &ComparedSystems) -> Html {
    html! { (networks("1", systems, systems.recent)) }
}

pub fn supplement(systems: &ComparedSystems) -> Html {
    html! { (networks("A2", systems, systems.whole)) }
}

fn networks(name: &str, systems: &ComparedSystems, years: Years) -> Figure {
    let caption = format!(
        "The observed index and the ensemble-mean forecasts for May to November, {}: with the \
         paper’s tables, in sample, and nested, out of sample.",
        period(years)
    );
    let [tables, _, nested, _] = systems.main(years);
    let column = |name, system| Column { name, system, from: "From" };
    figure(
        Figure::new(name, caption),
        &[column("paper’s tables", &tables), column("nested", &nested)],
    )
}

pub struct Column<'a> {
    pub name: &'a str,
    pub system: &'a SystemHindcasts,
    /// The words before an init month in the legend.
    pub from: &'a str,
}

/// A row of panels for each target that any of the columns forecasts.
pub fn figure(mut figure: Figure, columns: &[Column]) -> Figure {
    let range = observed_range(columns.iter().map(|column| column.system));
    for target in TARGETS {
        let mut of_any = columns.iter().map(|column| outcomes(column.system, target));
        let Some(of_any) = of_any.find(|outcomes| !outcomes.is_empty()) else { continue };
        for Column { name, system, from } in columns {
            let own = outcomes(system, target);
            let (observed, lack) =
                if own.is_empty() { (&of_any, ": no forecast") } else { (&own, "") };
            let points =
                observed.values().map(|case| (case.year, case.observed_departure())).collect();
            let mut tracks =
                vec![YearlySeries { name: "Observed".to_owned(), style: LineStyle::BLACK, points }];
            tracks.extend(INITS.into_iter().zip(INIT_STYLES).map(|(init, style)| {
                YearlySeries {
                    name: format!("{from} {}", init.abbreviation()),
                    style,
                    points: (system.cases(init, target).iter())
                        .map(|case| (case.year, case.forecast_departure()))
                        .collect(),
                }
            }));
            tracks.retain(|track| !track.points.is_empty());
            figure.panel(&format!("{target}, {name}{lack}"), [*system], |heading| {
                time_series(heading, DEPARTURE, Some(range), &tracks)
            });
        }
    }
    figure
}

/// An axis set by the outcomes, so that one wild network does not flatten every panel.
pub fn observed_range<'a>(systems: impl IntoIterator<Item = &'a SystemHindcasts>) -> [f64; 2] {
    let cases = systems.into_iter().flat_map(|system| system.cells(&INITS).concat());
    let reach = cases.map(|case| case.observed_departure().abs()).fold(0.0, f64::max);
    [-reach, reach]
}

/// One case a year. The inits' references differ very slightly, so the earliest's is taken.
pub fn outcomes(system: &SystemHindcasts, target: CalendarMonth) -> BTreeMap<i32, Case> {
    let cases = INITS.iter().rev().flat_map(|init| system.cases(*init, target));
    cases.map(|case| (case.year, *case)).collect()
}
