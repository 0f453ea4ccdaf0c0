use charts::Plume;
use pipeline::{TargetOutlook, Verdict};

use super::{Caption, Figure};
use crate::reply::OutlookReply;
use crate::reply::summary::skill_limits;
use crate::table::Table;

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

/// The outlook in one chart.
pub fn overview(reply: &OutlookReply) -> Figure {
    if reply.outlook.place.is_some() { super::rain::totals(reply) } else { plume(reply) }
}

fn plume(reply: &OutlookReply) -> Figure {
    let (outlook, caption) = (reply.outlook, Caption::of(reply));
    let recent = &outlook.recent[outlook.recent.len().saturating_sub(OBSERVED_MONTHS)..];
    let observed: Vec<_> = recent.iter().map(|value| (value.month, value.value)).collect();
    let forecast: Vec<_> = targets(reply, false).map(|t| (t.target.first(), t.quantiles)).collect();
    let heading = caption
        .heading(
            format!("The {} so far, and its forecast", caption.predictand().noun()),
            &reply.summary,
        )
        .with_footnote(skill_limits(outlook));
    let plume = Plume {
        observed: &observed,
        forecast: &forecast,
        threshold: outlook.threshold,
        predictand: caption.predictand(),
    };

    let past = observed.iter().map(|&(month, value)| (month, Some(value), None));
    let ahead = forecast.iter().map(|&(month, quantiles)| (month, None, Some(quantiles)));
    let data = Table::of(past.chain(ahead))
        .column("month", |(month, ..)| month)
        .column("observed", |(_, observed, _)| observed)
        .columns(["q05", "q25", "q50", "q75", "q95"], |(.., quantiles)| {
            quantiles.map_or([None; 5], |q| [q.q05, q.q25, q.q50, q.q75, q.q95].map(Some))
        });
    caption.figure(charts::plume(&heading, &plume), data)
}

pub fn phases(reply: &OutlookReply, seasons: bool) -> Figure {
    let caption = Caption::of(reply);
    let is_unskilled = |target: &TargetOutlook| target.verdict == Verdict::NoUsefulSkill;
    let bar = |target: &TargetOutlook| {
        let mark = if is_unskilled(target) { "*" } else { "" };
        (target.target.calendar().label() + mark, target.classes())
    };
    let predictand = caption.predictand();
    let class = if predictand.phases().is_some() { "phase" } else { "tercile" };
    let title = format!("Chance of each {class}, by {}", if seasons { "season" } else { "month" });
    let mut heading = caption.heading(
        title,
        format!("Stacked bars of the chances: {}.", predictand.classes().join(", ")),
    );
    if targets(reply, seasons).any(is_unskilled) {
        heading = heading.with_footnote("* No useful skill");
    }
    let data = Table::of(targets(reply, seasons)).column("target", |target| target.target);
    let data = match predictand.phases() {
        Some(_) => data.phases(|target| target.probabilities),
        None => data.terciles(|target| target.terciles),
    };
    let data = data.column("verdict", |target| target.verdict);
    caption.figure(
        charts::phase_bars(
            &heading,
            predictand,
            &targets(reply, seasons).map(bar).collect::<Vec<_>>(),
        ),
        data,
    )
}
