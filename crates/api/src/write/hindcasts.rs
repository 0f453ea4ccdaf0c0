use pipeline::Forecast;
use verify::{Phases, Quantiles};

use super::{Cell, Provenance, Table};
use crate::row;

const COLUMNS: &str = "method,protocol,in_sample,init,target,forecast,observed,reference,departure,\
    p_negative,p_neutral,p_positive,q05,q25,q50,q75,q95,\
    spread,climate_spread,threshold,networks_trained,networks_failed";

/// One row per forecast, with everything that scoring it needs.
pub fn hindcast_table<'a>(
    forecasts: impl IntoIterator<Item = &'a Forecast>,
    provenance: &Provenance,
) -> Table {
    let row = |forecast: &Forecast| {
        let Phases { negative, neutral, positive } =
            forecast.distribution.phases(forecast.threshold);
        let Quantiles { q05, q25, q50, q75, q95 } = forecast.distribution.quantiles();
        let mut row = row![
            Cell::text(&forecast.method),
            forecast.protocol.name(),
            forecast.in_sample,
            Cell::text(forecast.init),
            Cell::text(forecast.target),
            forecast.distribution.mean,
            forecast.observed,
            forecast.reference,
            forecast.departure,
        ];
        row.extend(row![negative, neutral, positive, q05, q25, q50, q75, q95]);
        row.extend(row![forecast.distribution.spread, forecast.climate_spread, forecast.threshold]);
        row.extend(row![forecast.networks.trained, forecast.networks.failed]);
        row
    };
    provenance.label(Table::new(COLUMNS, forecasts.into_iter().map(row)))
}
