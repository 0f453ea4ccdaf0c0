//! Forecasts from December and January, which the paper tried and gave up.

use maud::{Html, html};

use super::hindcasts::ComparedSystems;
use super::layout::{ACC, Figure, estimate, period, table};
use super::published::WINTER_INITS;

pub fn section(systems: &ComparedSystems) -> Html {
    let mut figure = Figure::new(
        "5",
        "Correlation by target month, from December and January. Years are those of the init. A \
         gap before the last target means that no region was found, so the forecast was constant.",
    );
    let mut rows = Vec::new();
    for years in [systems.recent, systems.whole] {
        let [_, tried @ ..] = systems.main(years);
        for init in WINTER_INITS {
            let title = format!("From {init}, {}", period(years));
            figure.score_panel(&title, &tried, init, &ACC, None);
            let [screened, nested, persistence] = tried.each_ref().map(|s| s.mean_skill(&[init]));
            let row = [screened.acc, nested.acc, persistence.acc, nested.msss];
            rows.push((title, row.map(estimate).to_vec()));
        }
    }
    let columns =
        ["", "ACC, screened (in sample)", "ACC, nested", "ACC, persistence", "MSSS, nested"];
    html! {
        p {
            "The paper found no useful predictors in December or January, and has no tables for \
             them, so only the automated procedure is shown. Forecasts reach leads of 1 to 9 \
             months: from December as far as September, and from January as far as October."
        }
        (figure)
        (table("I", "Means over the targets of Figure 5. A constant forecast counts as an ACC of \
            0.", columns, rows))
    }
}
