use pipeline::{RainBasis, TargetOutlook};

use super::{Caption, Figure};
use crate::reply::OutlookReply;
use crate::table::Table;
use crate::words;

/// The range of each season's total, against what is normal.
pub fn totals(reply: &OutlookReply) -> Figure {
    let (targets, caption) = (&reply.outlook.targets, Caption::of(reply));
    let is_climatology =
        |t: &TargetOutlook| t.rain.as_ref().is_some_and(|rain| rain.basis != RainBasis::Forecast);
    let season = |t: &TargetOutlook| {
        (
            t.target.calendar().label() + if is_climatology(t) { "*" } else { "" },
            t.quantiles,
            t.terciles,
        )
    };
    let mut heading =
        caption.heading(format!("{} by season", caption.predictand().phenomenon()), &reply.summary);
    if targets.iter().any(is_climatology) {
        heading = heading.with_footnote("* Climatology: no useful skill, or normally dry");
    }
    let data = Table::of(targets)
        .column("target", |t| t.target)
        .quantiles(|t| t.quantiles)
        .columns(["lower_tercile", "upper_tercile"], |t| [t.terciles.lower, t.terciles.upper])
        .column("basis", |t| Some(t.rain.as_ref()?.basis.name()));
    let heading = heading.with_footnote(words::OFFICIAL_FORECASTS);
    caption.figure(
        charts::seasonal_totals(&heading, &Vec::from_iter(targets.iter().map(season))),
        data,
    )
}
