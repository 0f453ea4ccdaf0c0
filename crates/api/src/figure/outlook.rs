use charts::Plume;
use pipeline::{TargetOutlook, Verdict};
use verify::{Phases, Quantiles};

use super::{Caption, Figure};
use crate::reply::OutlookReply;
use crate::reply::summary::reach;
use crate::row;
use crate::write::{Cell, Table};

const OBSERVED_MONTHS: usize = 15;

/// The months, or the seasons.
pub fn targets<'a>(
    reply: &OutlookReply<'a>,
    seasons: bool,
) -> impl Iterator<Item = &'a TargetOutlook> + use<'a> {
    reply
        .outlook
        .targets
        .iter()
        .filter(move |target| target.target.calendar().is_season() == seasons)
}

pub fn plume(reply: &OutlookReply) -> Figure {
    let (outlook, caption) = (reply.outlook, Caption::of(reply));
    let recent = &outlook.recent[outlook.recent.len().saturating_sub(OBSERVED_MONTHS)..];
    let observed: Vec<_> = recent.iter().map(|value| (value.month, value.dmi)).collect();
    let forecast: Vec<_> = targets(reply, false).map(|t| (t.target.first(), t.quantiles)).collect();
    let heading = caption
        .heading("The index so far, and its forecast", &reply.summary)
        .with_footnote(reach(outlook));
    let plume = Plume { observed: &observed, forecast: &forecast, threshold: outlook.threshold };

    let past = observed
        .iter()
        .map(|(month, dmi)| [row![Cell::text(month), *dmi], vec![Cell::Empty; 5]].concat());
    let ahead = forecast.iter().map(|&(month, Quantiles { q05, q25, q50, q75, q95 })| {
        row![Cell::text(month), Cell::Empty, q05, q25, q50, q75, q95]
    });
    let data = Table::new("month,observed,q05,q25,q50,q75,q95", past.chain(ahead));
    caption.figure(charts::plume(&heading, &plume), data)
}

pub fn phases(reply: &OutlookReply, seasons: bool) -> Figure {
    let caption = Caption::of(reply);
    let is_unskilled = |target: &TargetOutlook| target.verdict == Verdict::NoUsefulSkill;
    let bar = |target: &TargetOutlook| {
        let mark = if is_unskilled(target) { "*" } else { "" };
        (target.target.calendar().label() + mark, target.probabilities)
    };
    let title = format!("Chance of each phase, by {}", if seasons { "season" } else { "month" });
    let mut heading =
        caption.heading(title, "Stacked bars of the negative, neutral and positive phases.");
    if targets(reply, seasons).any(is_unskilled) {
        heading = heading.with_footnote("* No useful skill");
    }
    let row = |target: &TargetOutlook| {
        let Phases { negative, neutral, positive } = target.probabilities;
        row![Cell::text(target.target), negative, neutral, positive, Cell::text(target.verdict)]
    };
    let data = Table::new(
        "target,p_negative,p_neutral,p_positive,verdict",
        targets(reply, seasons).map(row),
    );
    caption.figure(
        charts::phase_bars(&heading, &targets(reply, seasons).map(bar).collect::<Vec<_>>()),
        data,
    )
}
