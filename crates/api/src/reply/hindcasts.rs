use pipeline::{Forecast, NetworkCount};
use serde::Serialize;
use utoipa::ToSchema;
use verify::{Phases, Quantiles};

use super::{Portion, System, mark_incomplete};
use crate::row;
use crate::write::{Cell, ForecastFile, Provenance, Table, hindcast_table};
use crate::{Format, Reply, words};

/// A little over the usual, so that the buffer need not be copied as it grows.
const CSV_ROW_BYTES: usize = 400;

/// Forecasts of past years: by system, then by init, with months before seasons.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Hindcasts {
    #[serde(flatten)]
    pub provenance: Provenance,
    /// False while a backfill is still adding hindcasts.
    pub complete: bool,
    /// Every system that has hindcasts, whatever the filters.
    pub available: Vec<System>,
    #[serde(flatten)]
    pub page: Portion,
    pub hindcasts: Vec<Hindcast>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Hindcast {
    #[serde(flatten)]
    pub of: Forecast,
    /// Months from the init to the target's last month.
    pub lead: i32,
    /// The forecast mean, in °C.
    pub forecast: f64,
    pub quantiles: Quantiles,
    pub probabilities: Phases,
}

impl From<&Forecast> for Hindcast {
    fn from(forecast: &Forecast) -> Self {
        Self {
            lead: forecast.lead(),
            forecast: forecast.distribution.mean,
            quantiles: forecast.distribution.quantiles(),
            probabilities: forecast.distribution.phases(forecast.threshold),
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
        mark_incomplete(hindcast_table(forecasts, &self.provenance), self.complete)
    }
}

/// A season repeats the networks of its months, so it counts only where no month stands beside it.
pub(super) fn networks_behind(forecasts: &[&Forecast]) -> NetworkCount {
    let is_season = |forecast: &Forecast| forecast.target.calendar().is_season();
    let only_seasons = forecasts.iter().all(|forecast| is_season(forecast));
    let mut total = NetworkCount::default();
    forecasts.iter().filter(|f| only_seasons || !is_season(f)).for_each(|f| total += f.networks);
    total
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
        let row = |Hindcast { of, forecast, quantiles, probabilities, .. }: &Hindcast| {
            let (init, target) = (Cell::text(of.init), Cell::text(of.target));
            let mut row =
                row![Cell::text(&of.method), of.protocol.name(), of.in_sample, init, target];
            row.extend(row![*forecast, of.observed, quantiles.q05, quantiles.q95]);
            row.extend(row![probabilities.negative, probabilities.neutral, probabilities.positive]);
            row
        };
        let columns = "method,protocol,in_sample,init,target,forecast,observed,q05,q95,\
                       p_negative,p_neutral,p_positive";
        let in_sample = self.forecasts().any(|forecast| forecast.in_sample);
        let incomplete = (!self.complete).then(|| words::INCOMPLETE.to_owned());
        let networks = networks_behind(&self.forecasts().collect::<Vec<_>>());
        words::heading("Hindcasts of the Dipole Mode Index", &self.provenance, in_sample)
            + &Table::new(columns, self.hindcasts.iter().map(row)).text()
            + &words::lines(words::networks(networks).into_iter().chain(incomplete))
    }

    fn forecast_file(&self) -> Option<ForecastFile> {
        let title = ("title", "Hindcasts of the Indian Ocean Dipole".to_owned());
        Some(ForecastFile {
            provenance: self.provenance.clone(),
            forecasts: self.forecasts().cloned().collect(),
            attributes: vec![title, ("complete", self.complete.to_string())],
            variables: Vec::new(),
        })
    }
}
