//! The scores of one or more systems, on the forecasts that all of them made.

mod csv;
mod text;

use charts::Chart;
use climate::Years;
use evaluation::{Filter, ForecastSystem, PairedTest, Scorecard, SystemScores};
use pipeline::Forecast;
use serde::Serialize;
use utoipa::ToSchema;

use crate::table::Table;
use crate::{Format, Provenance, Reply, figure, schema, words};

/// Every system is scored on the same forecasts: those that all of them made. Intervals cover 90%.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Verification {
    #[serde(flatten)]
    pub provenance: Provenance,
    /// False while a backfill is still adding hindcasts.
    pub complete: bool,
    /// Every system that has hindcasts, whatever the filters.
    #[schema(value_type = Vec<schema::ForecastSystem>)]
    pub available: Vec<ForecastSystem>,
    /// The span of the inits that are scored. Null where the systems share none.
    #[schema(value_type = Option<String>, example = "1982-2018")]
    pub years: Option<Years>,
    /// The systems asked for, then persistence and climatology.
    #[schema(value_type = Vec<schema::SystemScores>)]
    pub systems: Vec<SystemScores>,
    /// The first system against each of the others.
    #[schema(value_type = Vec<schema::PairedTest>)]
    pub comparisons: Vec<PairedTest>,
}

impl Verification {
    pub fn new(
        forecasts: &[Forecast],
        filter: &Filter,
        provenance: Provenance,
        complete: bool,
    ) -> Self {
        let available = ForecastSystem::all_in(forecasts);
        let Scorecard { years, systems, comparisons } =
            Scorecard::new(forecasts, &available, filter);
        Self { provenance, complete, available, years, systems, comparisons }
    }

    fn notes(&self) -> Vec<String> {
        let years = self.years.map(|years| format!("Inits of {years}; 90% intervals in brackets."));
        let incomplete = (!self.complete).then(|| words::INCOMPLETE.to_owned());
        let own = self.systems.iter().flat_map(|system| {
            let unshared = (system.unshared > 0).then(|| {
                format!(
                    "{} left out, which another system lacks.",
                    words::count(system.unshared, "forecast")
                )
            });
            let notes = unshared.into_iter().chain(words::networks(system.networks));
            notes.map(|note| format!("{}: {note}", system.system))
        });
        years.into_iter().chain(incomplete).chain(own).collect()
    }
}

impl Reply for Verification {
    const FORMATS: &[Format] = Format::WITH_CHART;

    fn chart(&self) -> Option<Chart> {
        Some(figure::skill::sheet(self))
    }

    fn table(&self) -> Table {
        let table = csv::table(&self.systems, &self.comparisons);
        self.provenance.label(table).mark_incomplete(self.complete)
    }

    fn text_of_several(replies: &[Self]) -> String {
        let sample = replies
            .iter()
            .any(|own| own.provenance.sample)
            .then(|| format!("SAMPLE. {}", words::SAMPLE));
        let title =
            "Skill by predictand, as means over cells. --predictand NAME gives one in full."
                .to_owned();
        let each = replies.iter().map(|own| (own.provenance.predictand(), &own.systems[..]));
        words::lines([title].into_iter().chain(sample)) + "\n" + &text::overview(each)
    }

    fn text(&self) -> String {
        let in_sample = self.systems.iter().any(|system| system.in_sample);
        let mut sections = text::tables(&self.systems, &self.comparisons);
        sections.push(words::lines(self.notes()));
        words::heading(
            &format!("Skill for the {}", self.provenance.predictand().label()),
            &self.provenance,
            in_sample,
        ) + &sections.join("\n")
    }
}
