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

pub fn plume(reply: &OutlookReply) -> Figure {
    let (outlook, caption) = (reply.outlook, Caption::of(reply));
    let recent = &outlook.recent[outlook.recent.len().saturating_sub(OBSERVED_MONTHS)..];
    let observed: Vec<_> = recent.iter().map(|value| (value.month, value.value)).collect();
    let forecast: Vec<_> = targets(reply, false).map(|t| (t.target.first(), t.quantiles)).collect();
    let heading = caption
        .heading("The index so far, and its forecast", &reply.summary)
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
        Some((target.target.calendar().label() + mark, target.probabilities?))
    };
    let title = format!("Chance of each phase, by {}", if seasons { "season" } else { "month" });
    let mut heading =
        caption.heading(title, "Stacked bars of the negative, neutral and positive phases.");
    if targets(reply, seasons).any(is_unskilled) {
        heading = heading.with_footnote("* No useful skill");
    }
    let data = Table::of(targets(reply, seasons))
        .column("target", |target| target.target)
        .phases(|target| target.probabilities)
        .column("verdict", |target| target.verdict);
    caption.figure(
        charts::phase_bars(&heading, &targets(reply, seasons).filter_map(bar).collect::<Vec<_>>()),
        data,
    )
}
