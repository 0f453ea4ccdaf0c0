use pipeline::{Forecast, Terciles};

use crate::Provenance;
use crate::table::{Table, TableBuilder};

/// One row per forecast, with everything that scoring it needs.
pub fn hindcast_table<'a>(
    forecasts: impl IntoIterator<Item = &'a Forecast>,
    provenance: &Provenance,
) -> Table {
    let table = forecasts_and_outcomes(forecasts)
        .columns(["reference", "departure"], |f| [f.reference, f.departure])
        .phases(Forecast::phases)
        .quantiles(|f| f.distribution.quantiles())
        .columns(["spread", "climate_spread"], |f| [f.distribution.spread, f.climate_spread])
        .column("threshold", |f| f.threshold)
        .networks(|f| f.networks)
        .column("skew", |f| f.distribution.skew)
        .columns(["q01", "q99"], |f| [0.01, 0.99].map(|level| f.distribution.quantile(level)))
        .columns(["p_below", "p_normal", "p_above", "lower_tercile", "upper_tercile"], |f| {
            let Terciles { below, normal, above, lower, upper } = f.terciles();
            [below, normal, above, lower, upper]
        });
    provenance.label(table.build())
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
