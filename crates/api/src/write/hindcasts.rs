use evaluation::Threshold;
use pipeline::Forecast;
use verify::RainTotal;

use crate::Provenance;
use crate::table::{Table, TableBuilder};

/// One row per forecast, with everything that scoring it needs.
pub fn hindcast_table<'a>(
    forecasts: impl IntoIterator<Item = &'a Forecast>,
    provenance: &Provenance,
    event: Option<Threshold>,
) -> Table {
    let table = forecasts_and_outcomes(forecasts)
        .columns(["reference", "departure"], |f| [f.reference, f.departure])
        .phases(Forecast::phases)
        .quantiles(|f| f.distribution.quantiles())
        .columns(["spread", "climate_spread"], |f| [f.distribution.spread, f.climate_spread])
        .column("threshold", |f| f.threshold)
        .networks(|f| f.networks)
        .column("skew", |f| f.distribution.rain.is_none().then_some(f.distribution.skew))
        .columns(["q01", "q99"], |f| [0.01, 0.99].map(|level| f.distribution.quantile(level)))
        .terciles(Forecast::terciles);
    let is_rain = provenance.predictand().place().is_some();
    provenance.label(with_exceedance(if is_rain { with_rain(table) } else { table }, event).build())
}

/// With the terciles, these are the numbers of a `verify::RainTotal`.
fn with_rain(table: TableBuilder<&Forecast>) -> TableBuilder<&Forecast> {
    let table = table.column("share_of_normal", |f| f.distribution.mean / f.reference);
    table.columns(RainTotal::COLUMNS, |f| {
        f.distribution.rain.map_or([None; _], |rain| rain.to_columns().map(Some))
    })
}

pub(crate) fn with_exceedance(
    table: TableBuilder<&Forecast>,
    event: Option<Threshold>,
) -> TableBuilder<&Forecast> {
    match event {
        Some(event) => table.column("p_exceedance", |f| event.probability(&f.distribution)),
        None => table,
    }
}

/// The columns that the CSV and the text share.
pub(crate) fn forecasts_and_outcomes<'a>(
    forecasts: impl IntoIterator<Item = &'a Forecast>,
) -> TableBuilder<&'a Forecast> {
    Table::of(forecasts)
        .column("method", |f| &f.method)
        .column("protocol", |f| f.protocol)
        .column("in_sample", |f| f.in_sample)
        .column("init", |f| f.init)
        .column("target", |f| f.target)
        .columns(["forecast", "observed"], |f| [Some(f.distribution.mean), f.observed])
}
