use climate::Position;
use evaluation::{ForecastSystem, Threshold, networks_behind};
use pipeline::Forecast;
use serde::Serialize;
use utoipa::ToSchema;
use verify::{Phases, Quantiles, Terciles};

use super::{Exceedance, Pagination};
use crate::table::Table;
use crate::write::{
    ForecastFile, Variable, forecasts_and_outcomes, hindcast_table, with_exceedance,
};
use crate::{Format, Provenance, Reply, schema, words};

/// A little over the usual, so that the buffer need not be copied as it grows.
const CSV_ROW_BYTES: usize = 560;

/// Forecasts of past years: by system, then by init, with months before seasons.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Hindcasts {
    #[serde(flatten)]
    pub provenance: Provenance,
    /// False while a backfill is still adding hindcasts.
    pub complete: bool,
    /// Every system that has hindcasts, whatever the filters.
    #[schema(value_type = Vec<schema::ForecastSystem>)]
    pub available: Vec<ForecastSystem>,
    #[serde(flatten)]
    pub page: Pagination,
    pub hindcasts: Vec<Hindcast>,
    /// Where a place of rainfall is, for CPT's files.
    #[serde(skip)]
    pub position: Option<Position>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Hindcast {
    #[serde(flatten)]
    #[schema(value_type = schema::Forecast)]
    pub of: Forecast,
    /// Months from the init to the target's last month.
    pub lead: i32,
    /// The forecast mean.
    pub forecast: f64,
    #[schema(value_type = schema::Quantiles)]
    pub quantiles: Quantiles,
    #[schema(value_type = Option<schema::Phases>)]
    pub probabilities: Option<Phases>,
    #[schema(value_type = schema::Terciles)]
    pub terciles: Terciles,
    /// Only the command line gives it, with `--exceedance`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(ignore)]
    pub exceedance: Option<Exceedance>,
}

impl From<&Forecast> for Hindcast {
    fn from(forecast: &Forecast) -> Self {
        Self {
            lead: forecast.lead(),
            forecast: forecast.distribution.mean,
            quantiles: forecast.distribution.quantiles(),
            probabilities: forecast.phases(),
            terciles: forecast.terciles(),
            exceedance: None,
            of: forecast.clone(),
        }
    }
}

impl Hindcasts {
    pub fn forecasts(&self) -> impl Iterator<Item = &Forecast> {
        self.hindcasts.iter().map(|hindcast| &hindcast.of)
    }

    fn table_of(&self, hindcasts: &[Hindcast]) -> Table {
        let forecasts = hindcasts.iter().map(|hindcast| &hindcast.of);
        hindcast_table(forecasts, &self.provenance, self.event()).mark_incomplete(self.complete)
    }

    pub fn with_threshold(mut self, threshold: Option<Threshold>) -> Self {
        for own in &mut self.hindcasts {
            own.exceedance = threshold.map(|event| Exceedance::new(event, &own.of.distribution));
        }
        self
    }

    fn event(&self) -> Option<Threshold> {
        Some(self.hindcasts.first()?.exceedance?.event())
    }
}

impl Reply for Hindcasts {
    const FORMATS: &[Format] = Format::FORECASTS;

    fn table(&self) -> Table {
        self.table_of(&self.hindcasts)
    }

    fn csv(&self) -> Vec<u8> {
        let parts = self.hindcasts.chunks(1000).map(|part| self.table_of(part));
        self.table_of(&[]).csv_continued_by(parts, CSV_ROW_BYTES * self.hindcasts.len())
    }

    fn text(&self) -> String {
        let table = forecasts_and_outcomes(self.forecasts())
            .columns(["q05", "q95"], |f| [0.05, 0.95].map(|level| f.distribution.quantile(level)));
        let table = match self.provenance.predictand().phases() {
            Some(_) => table.phases(Forecast::phases),
            None => table.terciles(Forecast::terciles),
        };
        let table = with_exceedance(table, self.event());
        let in_sample = self.forecasts().any(|forecast| forecast.in_sample);
        let incomplete = (!self.complete).then(|| words::INCOMPLETE.to_owned());
        let networks = networks_behind(&self.forecasts().collect::<Vec<_>>());
        words::heading(
            &format!("Hindcasts of the {}", self.provenance.predictand().label()),
            &self.provenance,
            in_sample,
        ) + &table.build().text()
            + &words::lines(words::networks(networks).into_iter().chain(incomplete))
    }

    fn forecast_file(&self) -> Option<ForecastFile> {
        let title = ("title", format!("Hindcasts of the {}", self.provenance.predictand().label()));
        let event = self
            .event()
            .map(|own| ("exceedance_event", words::event(own, self.provenance.predictand())));
        Some(ForecastFile {
            provenance: self.provenance.clone(),
            forecasts: self.forecasts().cloned().collect(),
            attributes: [title, ("complete", self.complete.to_string())]
                .into_iter()
                .chain(event)
                .collect(),
            variables: Vec::from_iter(self.event().map(|_| Variable {
                name: "exceedance",
                long_name: "probability of the exceedance_event",
                units: "1",
                values:
                    self.hindcasts.iter().map(|own| Some(own.exceedance?.probability)).collect(),
            })),
            position: self.position,
            dry_seasons: Vec::new(),
        })
    }
}
