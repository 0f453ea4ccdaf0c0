//! The experiments of Ratnam, Dijkstra and Behera (2020), and the report that sets them beside the
//! published numbers and beside the same procedure out of sample.

mod coupled;
mod experiments;
mod extremes;
mod hindcasts;
mod layout;
mod predictors;
mod published;
mod series;
mod setup;
mod skill;
mod summary;
mod winter;

use api::Provenance;
use charts::SAMPLE_STAMP;
use hindcasts::ComparedSystems;
use maud::{DOCTYPE, Html, html};
use pipeline::{Forecast, InputUse, Settings, Survey};

pub use experiments::{Experiment, experiments, survey_plan};

/// All that the report is made from.
pub struct Reproduction<'a> {
    pub settings: Settings,
    pub provenance: Provenance,
    /// The inputs and surveys of the run of [`survey_plan`].
    pub inputs: &'a [InputUse],
    pub surveys: &'a [Survey],
    /// Each of the [`experiments`], with its forecasts.
    pub hindcasts: &'a [(Experiment, Vec<Forecast>)],
}

const TITLE: &str = "Neural-network forecasts of the Indian Ocean Dipole, repeated and tested";

impl Reproduction<'_> {
    /// One HTML file that needs no other.
    pub fn page(&self) -> Html {
        let stamp = self.provenance.sample.then_some(SAMPLE_STAMP);
        let systems = ComparedSystems::new(self.forecasts(), stamp);
        let sections = [
            ("Summary", summary::section(&systems, self.settings.members)),
            ("Differences from the paper", setup::section(self, &systems)),
            ("Forecasts", series::section(&systems)),
            ("Skill", skill::section(&systems)),
            ("Extreme events", extremes::section(&systems)),
            ("Coupled systems", coupled::section(&systems)),
            ("December and January", winter::section(&systems)),
            ("Networks and predictors", predictors::section(self.surveys, stamp)),
            (
                "Appendix",
                html! {
                    (skill::supplement(&systems))
                    (series::supplement(&systems))
                    (predictors::supplement(self.surveys, stamp))
                },
            ),
            ("Files", self.files()),
        ];
        let anchor = |title: &str| title.to_lowercase().replace(' ', "-");
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (TITLE) }
                    style { (Html::from_already_escaped(include_str!("style.css").to_owned())) }
                }
                body {
                    h1 { (TITLE) }
                    @if self.provenance.sample { p { b { (api::words::SAMPLE) } } }
                    p {
                        "This report repeats J. V. Ratnam, H. A. Dijkstra and S. K. Behera \
                         (2020), “A machine learning based prediction system for the Indian Ocean \
                         Dipole”, "
                        i { "Scientific Reports" } " 10, 284. Figures 1–4 and Tables 1–4 are \
                            numbered as in the paper. Values marked “published” are the paper’s; \
                            all others were computed by iod "
                        (env!("CARGO_PKG_VERSION")) "."
                    }
                    nav {
                        @for (title, _) in &sections {
                            a href={ "#" (anchor(title)) } { (title) } " "
                        }
                    }
                    main {
                        @for (title, body) in &sections {
                            section id=(anchor(title)) { h2 { (title) } (body) }
                        }
                    }
                }
            }
        }
    }

    fn forecasts(&self) -> impl Iterator<Item = &Forecast> + Clone {
        self.hindcasts.iter().flat_map(|(_, forecasts)| forecasts)
    }

    fn files(&self) -> Html {
        html! {
            p {
                "Every forecast is in a file beside this report. " code { "iod verify FILE" }
                " gives all its scores."
            }
            ul {
                @for (Experiment { file, about, .. }, _) in self.hindcasts {
                    li { a href=(file) { (file) } ": " (about) "." }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use pipeline::{Method, Run};
    use simulation::Ocean;

    use super::*;

    #[test]
    fn what_a_run_lacks_is_said() {
        let (inputs, settings) = (Ocean::default().sst_only(), Settings::default());
        let baselines = experiments(&inputs, settings).remove(0);
        assert_eq!(baselines.plan.method, Method::PERSISTENCE);
        let run = Run::new(&inputs, baselines.plan.clone()).unwrap();
        let forecasts = run.execute(|| ()).unwrap().into_iter().flat_map(|fold| fold.forecasts);
        let reproduction = Reproduction {
            settings,
            provenance: Provenance { index: run.index().index.clone(), sample: true },
            inputs: run.input_uses(),
            surveys: &[],
            hindcasts: &[(baselines, forecasts.collect())],
        };
        let page = reproduction.page().into_string();
        assert!(page.contains("Figure 4 and the comparison with coupled systems are missing"));
        assert!(page.contains("850 hPa height. This run had no such field"));
        assert_eq!(page.matches("<svg").count(), page.matches("sample data</text>").count());
        assert!(!page.contains("NaN"));
    }
}
