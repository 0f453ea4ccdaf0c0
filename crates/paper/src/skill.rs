//! Scores by init and target: the paper's Figure 2.

use api::words::number;
use charts::{LineStyle, reliability};
use climate::Years;
use maud::{Html, html};
use pipeline::paper_networks;

use super::hindcasts::{ComparedSystems, SystemHindcasts};
use super::layout::{ACC, Figure, RMSE, estimate, exactly, period, table};
use super::published::{INITS, TARGETS, network};

pub fn section(systems: &ComparedSystems) -> Html {
    html! {
        (by_target("2", systems, systems.recent, false))
        (february(systems))
        (correlations(systems))
        (probabilities(systems))
    }
}

pub fn supplement(systems: &ComparedSystems) -> Html {
    html! { (by_target("A1", systems, systems.whole, true)) }
}

fn by_target(name: &str, systems: &ComparedSystems, years: Years, with_published: bool) -> Figure {
    let aside = if with_published {
        "The published correlations are for 1949–2018."
    } else {
        "Coupled systems are in Figure 4B, on the years that they share with these."
    };
    let caption = format!("Correlation and error by target month, {}. {aside}", period(years));
    let (mut figure, main) = (Figure::new(name, caption), systems.main(years));
    for init in INITS {
        let published = with_published.then(|| TARGETS.map(|t| network(init, t).published_acc));
        figure.score_panel(&format!("ACC from {init}"), &main, init, &ACC, published);
        figure.score_panel(&format!("RMSE from {init}"), &main, init, &RMSE, None);
    }
    figure
}

fn february(systems: &ComparedSystems) -> Html {
    let ranges = |system: &SystemHindcasts| {
        let scores = TARGETS.map(|target| system.within(systems.recent).scores(INITS[0], target));
        let range = |mut values: Vec<f64>| {
            values.sort_by(f64::total_cmp);
            let ends = values.first().zip(values.last());
            ends.map_or("–".to_owned(), |(low, high)| {
                format!("{} to {}", number(*low, 2), number(*high, 2))
            })
        };
        let acc = range(scores.iter().filter_map(|s| s.acc.value).collect());
        (acc, range(scores.iter().filter_map(|s| s.rmse.value).collect()))
    };
    let ((tables_acc, tables_rmse), (nested_acc, nested_rmse)) =
        (ranges(&systems.tables), ranges(&systems.nested));
    html! {
        p {
            "For 1982–2018 the paper’s text gives only the range from February: an ACC of 0.44 to \
             0.76 and an RMSE of 0.19 to 0.35 °C, in sample. Here, over "
            (period(systems.recent)) ", its tables give "
            (tables_acc) " and " (tables_rmse) " °C, in sample. Nested, the ranges are "
            (nested_acc) " and "
            (nested_rmse) " °C."
        }
    }
}

fn correlations(systems: &ComparedSystems) -> Html {
    let main = systems.main(systems.whole);
    let [tables, screened, nested, persistence] = main.each_ref().map(SystemHindcasts::label);
    let rows = paper_networks().iter().map(|net| {
        let [tables, screened, nested, persistence] =
            main.each_ref().map(|s| s.scores(net.init, net.target).acc);
        let published = [net.published_acc, net.published_persistence_acc].map(exactly);
        let row = [published[0], tables, screened, nested, published[1], persistence];
        (
            format!("{} to {}", net.init.abbreviation(), net.target.abbreviation()),
            row.map(estimate).to_vec(),
        )
    });
    let caption = format!(
        "Anomaly correlations over {}, beside those published for 1949–2018. Figure A1 draws them.",
        period(systems.whole)
    );
    let columns = [
        "",
        "Published (in sample)",
        &tables,
        &screened,
        &nested,
        "Published persistence",
        &persistence,
    ];
    table("C", &caption, columns, rows)
}

fn probabilities(systems: &ComparedSystems) -> Figure {
    let caption = format!(
        "Reliability of the phase probabilities, with the 21 pairs of init and target pooled, {}. \
         The paper gives no probabilities. Ours take their spread from errors on blocks of \
         training years.",
        period(systems.whole)
    );
    let mut figure = Figure::new("2B", caption);
    let [_, screened, nested, _] = systems.main(systems.whole);
    for system in [&screened, &nested] {
        let scores = system.pooled_scores(&INITS);
        let events = [
            ("Positive phase", LineStyle::ORANGE, scores.positive.reliability.as_slice()),
            ("Negative phase", LineStyle::BLUE, &scores.negative.reliability),
        ];
        figure.panel(system.name(), [system], |heading| reliability(heading, &events));
    }
    figure
}
