//! The means over the paper's 21 forecasts.

use maud::{Html, html};
use pipeline::{PaperNetwork, paper_networks};
use verify::Estimate;

use super::hindcasts::{ComparedSystems, SystemHindcasts};
use super::layout::{estimate, exactly, p_value, period, table};
use super::published::{INITS, MEMBERS};

pub fn section(systems: &ComparedSystems, members: usize) -> Html {
    let (recent, whole) = (period(systems.recent), period(systems.whole));
    let [tables, screened, nested, persistence] = systems.main(systems.recent);
    let (leak, gain) =
        (screened.against(&nested, &INITS).acc, nested.against(&persistence, &INITS).acc);
    let caption = format!(
        "Means over the 21 pairs of init and target. The RMSE, in °C, and the skill scores are \
         for {recent}. MSSS and CRPSS measure the forecast mean and the whole distribution \
         against climatology: below zero is worse than no forecast. Published values are for \
         1949–2018."
    );
    let columns = ["", &format!("ACC {whole}"), &format!("ACC {recent}"), "RMSE", "MSSS", "CRPSS"];
    html! {
        p {
            "The paper forecasts the Dipole Mode Index of May to November from February, March \
             and April. It chooses its predictor regions on all years, and only then leaves one \
             year out to test. So each outcome has helped to choose the predictors that forecast \
             it. Such a result is "
            b { "in sample" } ", and overstates what a real forecast can do. The report follows \
                three versions:"
        }
        ul {
            li { b { "Paper’s tables" } " (in sample): the published regions and networks." }
            li { b { "Screened" } " (in sample): the paper’s procedure, automated, with regions \
                chosen on all years." }
            li {
                b { "Nested" } " (out of sample): the same procedure, with the twelve months \
                    after each init withheld from every choice. Of the three, only this says what \
                    to expect of a forecast."
            }
        }
        p {
            "Over " (recent) ", the mean anomaly correlation (ACC) is "
            (estimate(tables.mean_skill(&INITS).acc))
            " with the paper’s tables, " (estimate(leak.first)) " when screened, and "
            b { (estimate(leak.second)) " when nested" } ". Screened minus nested is "
            (estimate(leak.difference)) ", " (p_value(leak.p_value))
            ". Nested minus persistence is "
            (estimate(gain.difference)) ", " (p_value(gain.p_value)) "."
            @if members < MEMBERS {
                " These ensembles have only " (members) " of the paper’s " (MEMBERS)
                " members, so they are noisier."
            }
        }
        p {
            "Throughout, an init is the last observed month, and brackets and upright lines are \
             90% intervals from resampling years. A value beyond its axis is drawn at the edge \
             and labelled, and an interval is cut there."
        }
        (table("A", &caption, columns, rows(systems)))
    }
}

fn rows(systems: &ComparedSystems) -> Vec<(String, Vec<Html>)> {
    let published = |name: &str, acc: fn(&PaperNetwork) -> f64| {
        let mean = paper_networks().iter().map(acc).sum::<f64>() / paper_networks().len() as f64;
        let row = [exactly(mean)].into_iter().chain([Estimate::default(); 4]);
        (name.to_owned(), row.map(estimate).collect())
    };
    let ours = |system: &SystemHindcasts| {
        let [whole, recent] =
            [systems.whole, systems.recent].map(|y| system.within(y).mean_skill(&INITS));
        let row = [whole.acc, recent.acc, recent.rmse, recent.msss, recent.crpss];
        (system.label(), row.map(estimate).to_vec())
    };
    vec![
        published("Published networks (in sample)", |network| network.published_acc),
        ours(&systems.tables),
        ours(&systems.subsampled[0]),
        ours(&systems.subsampled[1]),
        ours(&systems.screened),
        ours(&systems.nested),
        published("Published persistence", |network| network.published_persistence_acc),
        ours(&systems.persistence),
    ]
}
